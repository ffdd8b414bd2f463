"""A step's way to the server and back: the shared buffer if there is one, and a message otherwise."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sidestep import _info, _spaces
from sidestep._connection import Connection
from sidestep._shared_buffer import SharedBuffer, unless_unshareable
from sidestep._socket import Request
from sidestep._wire import Array, Arrays, Outcome

#: Waits for a step that has begun.
Pending = Callable[[], Outcome]


class Stepper:
    """Steps the session of `connection`, which `make` answered with `description`."""

    def __init__(self, connection: Connection, description: dict[str, Any]) -> None:
        self._connection = connection
        self._description = description
        self._blank = _spaces.blank_actions(description)
        self._has_parts = "parts" in description["action_space"]
        self._buffer: SharedBuffer | None = None
        self._may_share = connection.server is not None

    def checked(self, actions: ArrayLike) -> Array:
        """`actions` in the type that `start` takes."""
        if type(actions) is np.ndarray and actions.dtype is self._blank.dtype and not self._has_parts:
            return actions
        return _spaces.wire_actions(actions, self._description)

    def start(self, actions: Array) -> Pending:
        if self._may_share:
            self._share()
        buffer = self._buffer
        # Whatever is amiss, a message gets the error that says so.
        if buffer and not buffer.is_inherited and actions.shape == self._blank.shape:
            buffer.start(actions)
            return buffer.finish
        return functools.partial(self._receive, self._connection.send("step", {"actions": actions}))

    def take_frames(self) -> Array | None:
        """The first seat's pictures, if they came with the last step, which saves a message."""
        return self._buffer.take_frames() if self._buffer else None

    def drop_frames(self) -> None:
        """Call it before anything but a step changes the environments."""
        if self._buffer:
            self._buffer.frames = None

    def close(self) -> None:
        self._buffer = None

    def _share(self) -> None:
        self._may_share = False
        observations = (len(self._blank), len(self._description["fields"]))
        with unless_unshareable():
            self._buffer = SharedBuffer(self._connection, self._blank, observations)

    def _receive(self, request: Request) -> Outcome:
        return self._outcome(*self._connection.receive(request))

    def _outcome(self, header: dict[str, Any], arrays: Arrays) -> Outcome:
        take, counts = arrays.pop, _info.of_counts(header, len(self._blank))
        return (take("observations"), take("rewards"), take("terminated"), take("truncated"), counts), arrays
