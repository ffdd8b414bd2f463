"""A batch of environments on a server, under every interface of this package."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sidestep import _seeds, _spaces
from sidestep._config import wire_config
from sidestep._connection import Connection
from sidestep._errors import RefusedError, ResetNeeded, ServerTimeout, SidestepError
from sidestep._wire import Array, Arrays

#: What a step or a reset can report beside its observations.
EXTRAS = ("teacher_action", "true_bullets", "percept")
#: The counts of a finished round.
COUNTS = {"shots": np.int64, "hits": np.int64, "damage": np.float64, "goals": np.int64}

_BULLETS = 16
_FRAMES_PER_REQUEST = 64


class Batch:
    """A session that `make` opened, and whether it may be stepped. A copy has a session of its own."""

    def __init__(
        self,
        game: str,
        envs: int,
        autoreset: str,
        *,
        endpoint: str | None = None,
        timeout: float | None = None,
        threads: int | None = None,
        teacher: str | None = None,
        true_bullets: bool | int = False,
        percept: bool = False,
        **config: Any,
    ) -> None:
        self._address = (endpoint, timeout)
        self._keys = {
            "game": game,
            "envs": envs,
            "autoreset": autoreset,
            "teacher": teacher,
            "true_bullets": _BULLETS if true_bullets is True else true_bullets or 0,
            "percept": percept,
            **({} if threads is None else {"threads": threads}),
        }
        self._open(wire_config(config))
        self.rows: int = self.description["envs"]
        self._never_reset = True
        self._why_reset: str | None = "call reset() before the first step()"

    def _open(self, config: Mapping[str, Any]) -> None:
        self.connection = Connection(*self._address)
        self.description, _ = self.connection.open("make", **self._keys, config=config)

    def reset(self, seed: _seeds.Seeds, mask: Array | None = None) -> Arrays:
        """Resets the rows of `mask`, or all. One that has never had a seed gets a random one."""
        seeds, seeded = _seeds.per_row(seed, self.rows)
        mask = np.ones(self.rows, bool) if mask is None else mask
        if self._why_reset and not mask.all():
            raise ResetNeeded(f"all environments must be reset, not only some: {self._why_reset}")
        arrays = {"seeds": seeds, "seeded": seeded | self._never_reset, "mask": mask}
        _, arrays = self._change("reset", arrays)
        self._never_reset = False
        return arrays

    def step(self, actions: ArrayLike) -> tuple[dict[str, list[Any]] | None, Arrays]:
        """The counts of any rounds that ended, and the reply's arrays."""
        if self._why_reset:
            raise ResetNeeded(self._why_reset)
        header, arrays = self._change("step", {"actions": _spaces.wire_actions(actions, self.description)})
        return header.get("rounds"), arrays

    def snapshot(self) -> bytes:
        return self.connection.call("snapshot")[1]["snapshot"].tobytes()

    def restore(self, snapshot: bytes) -> Arrays:
        if not isinstance(snapshot, bytes | bytearray | memoryview):
            raise RefusedError(f"a snapshot cannot be {snapshot!r:.80}; allowed: the bytes of snapshot()")
        header, arrays = self._change("restore", {"snapshot": np.frombuffer(snapshot, np.uint8)})
        self.description["config"] = header["config"]
        self._never_reset = False
        return arrays

    def configure(self, keys: Mapping[str, Any]) -> None:
        self.description["config"] = self.connection.call("configure", config=wire_config(keys))[0]["config"]

    def render(self) -> list[Array]:
        rows, frames = range(self.rows), list[Array]()
        for first in rows[::_FRAMES_PER_REQUEST]:
            _, arrays = self.connection.call("render", rows=list(rows[first : first + _FRAMES_PER_REQUEST]))
            frames.extend(arrays["frames"])
        return frames

    def _change(self, op: str, arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
        """A call after which, unless its reply is seen, nobody knows where the environments stand."""
        before = self._why_reset
        self._why_reset = f"the last {op}() was interrupted and its result is lost, so a reset() is needed"
        try:
            reply = self.connection.call(op, arrays)
        except SidestepError as error:
            # A refusal changes nothing, and no reset brings back a server that is lost.
            if not isinstance(error, ServerTimeout):
                self._why_reset = before
            raise
        self._why_reset = None
        return reply

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "connection": None, "snapshot": self.snapshot()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        snapshot = np.frombuffer(state.pop("snapshot"), np.uint8)
        vars(self).update(state)
        self._open(self.description["config"])
        self.connection.call("restore", {"snapshot": snapshot})
