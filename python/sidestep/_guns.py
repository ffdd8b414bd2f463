"""Callable guns as the shooters of environments. They are called between the turns of a step."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sidestep._callables import ask_gun, blank_aims, checked, has_memory, last_callers
from sidestep._connection import Connection
from sidestep._errors import GunError, RefusedError
from sidestep._players import Function, Guns
from sidestep._stepper import Pending, Stepper
from sidestep._wire import Array, Arrays


class Gun:
    """A callable gun with a row for each environment of a batch, whichever of them it plays."""

    def __init__(self, name: str, function: Function) -> None:
        self.name = name
        self.function = function
        #: What it was last shown.
        self._percepts: Array | None = None

    def aim(self, turn: Arrays, playing: Array, events: slice) -> Array:
        """Its answer to `turn`, in which it has the rows `playing`. `events` are the columns of those."""
        percepts = turn["percepts"].copy()
        idle = np.flatnonzero(~playing)
        if self._percepts is not None:
            percepts[idle] = self._percepts[idle]
        percepts[idle, events] = 0
        self._percepts = percepts
        aims = checked(
            self.name, ask_gun(self.name, self.function, percepts.copy(), *self._starts(turn, playing))
        )
        last_callers[id(self.function)] = self
        return aims

    def _starts(self, turn: Arrays, playing: Array) -> tuple[Array, Array]:
        """The rows in which it is told that a round starts, and those in which a battle does."""
        round_starts = turn["gun_round_starts"] & playing
        if not has_memory(self.function) or self._is_last_caller():
            return round_starts, turn["gun_battle_starts"] & playing
        # Whatever it remembers is not of these rows.
        if (round_starts != playing).any():
            raise RefusedError(
                f"the gun `{self.name}` remembers its rows, since it has a `reset`, and was called "
                "elsewhere in mid-round; give each batch, single environment and evaluate() a copy of its own"
            )
        return np.ones_like(playing), np.ones_like(playing)

    def _is_last_caller(self) -> bool:
        return last_callers.get(id(self.function)) is self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"is_last_caller": self._is_last_caller()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("is_last_caller"):
            last_callers[id(state["function"])] = self
        vars(self).update(state)


class GunStepper(Stepper):
    """Steps a session that was made with `guns`, in their order."""

    def __init__(self, connection: Connection, description: dict[str, Any], guns: Mapping[str, Gun]) -> None:
        super().__init__(connection, description)
        self._guns = list(guns.values())
        columns = description["percept_columns"]
        self._events = slice(columns.index("hit_by_power"), columns.index("scanned"))

    def start(self, actions: Array) -> Pending:
        """Plays the whole step, so that no request between ``send`` and ``recv`` finds it half played."""
        header, arrays = self._connection.call("step", {"actions": actions})
        while "observations" not in arrays:
            header, arrays = self._connection.call("step", {"aims": self._aims(arrays)})
        return lambda: self._outcome(header, arrays)

    def _aims(self, turn: Arrays) -> Array:
        aims = blank_aims(len(turn["gun"]))
        for place, gun in enumerate(self._guns):
            if (playing := turn["gun"] == place).any():
                try:
                    answer = gun.aim(turn, playing, self._events)
                except RefusedError as error:
                    raise GunError(*error.args) from error.__cause__
                np.copyto(aims[:, : answer.shape[1]], answer, where=playing[:, None])
        return aims


def demand_no_new_guns(named: Guns, guns: Mapping[str, Gun]) -> None:
    """Refuses any of the callables `named` that the batch of `guns` was not made with."""
    if new := sorted(named.keys() - guns.keys()):
        known = ", ".join(f"`{name}=own`" for name in guns) or "none"
        raise RefusedError(
            f"configure() cannot add the callable gun `{new[0]}`; allowed: those that the environments "
            f"were made with, which are {known}"
        )


def demand_no_memory(guns: Mapping[str, Gun]) -> None:
    """Refuses snapshots beside a gun that would remember another past than theirs."""
    for name, gun in guns.items():
        if has_memory(gun.function):
            raise RefusedError(
                f"a snapshot cannot hold the memory of the gun `{name}`, which has a `reset`; "
                "allowed: copy.deepcopy or pickle, which copy the gun too"
            )
