"""Playing callables in a server's `league` session, where each battle is a row."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from sidestep._callables import ask_gun, blank_aims, by_row, checked, tell_starts
from sidestep._connection import Connection
from sidestep._players import Function
from sidestep._spaces import wire_actions
from sidestep._wire import Array, Arrays, Message


def play(
    connection: Connection, opened: Message, policy: Function | None, guns: Mapping[str, Function]
) -> Message:
    """Plays to the end, and returns the reply to `result`. With no `policy`, the server dodges."""
    description, arrays = opened
    rows = {name: _rows_against(name, description) for name in guns}
    header = description
    seconds = 0.0
    while header["playing"]:
        answers: Arrays = {}
        if policy is not None and "observations" in arrays:
            tell_starts(policy, arrays["round_starts"], arrays["battle_starts"])
            start = time.perf_counter()
            actions = policy(arrays["observations"])
            seconds += time.perf_counter() - start
            answers["actions"] = wire_actions(by_row(actions, description["envs"]), description)
        if guns:
            answers["aims"] = _aims(guns, rows, arrays)
        header, arrays = connection.call("step", answers)
    return connection.call("result", seconds=seconds)


def _rows_against(shooter: str, description: dict[str, Any]) -> Array:
    is_against = [name == shooter for name in description["shooters"]]
    battles = description["envs"] // len(is_against)
    return np.flatnonzero(np.repeat(is_against, battles))


def _aims(guns: Mapping[str, Function], rows: Mapping[str, Array], arrays: Arrays) -> Array:
    aims = blank_aims(len(arrays["percepts"]))
    for name, gun in guns.items():
        shown = (arrays[key][rows[name]] for key in ("percepts", "gun_round_starts", "gun_battle_starts"))
        answer = checked(name, ask_gun(name, gun, *shown))
        aims[rows[name], : answer.shape[1]] = answer
    return aims
