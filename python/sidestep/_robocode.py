"""Answering ``sidestep robocode`` for callables. It asks for one battle at a time, so they see one row."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sidestep._callables import ask_gun, by_row, checked, tell_starts
from sidestep._errors import RefusedError
from sidestep._players import Function
from sidestep._spaces import wire_actions


def answer(policy: Any, guns: Mapping[str, Function], question: dict[str, Any]) -> list[float | None]:
    """The policy's action, or a gun's aim and power."""
    rows = np.array([question["row"]], np.float32)
    starts = np.array([question["round_start"]]), np.array([question["battle_start"]])
    if name := question.get("gun"):
        aims = ask_gun(name, guns[name], rows, *starts)
        # Without a scan the enemy's columns are 0, and the gun holds still whatever it answers.
        aim, *power = checked(name, aims)[0].tolist() if question["scanned"] else [0.0]
        return [aim, power[0] if power else None]

    tell_starts(policy, *starts)
    choices = question["choices"]
    actions = wire_actions(by_row(policy(rows), 1), {"action_space": {"choices": choices}})
    shape = (1,) if choices else (1, 2)
    if actions.shape != shape:
        raise RefusedError(f"the actions cannot have the shape {actions.shape}; allowed: {shape}")
    if np.isnan(actions).any():
        raise RefusedError("the action cannot be NaN; allowed: numbers from -1 to 1")
    return list(actions.ravel().tolist())
