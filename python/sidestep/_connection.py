"""One session on a server, whose requests fail promptly when that is gone."""

import contextlib
import dataclasses
import math
import numbers
import os
import weakref
from typing import Any

import zmq

from sidestep import _wire
from sidestep._errors import RefusedError, ServerError, SidestepError
from sidestep._server import PrivateServer
from sidestep._socket import Request, Socket
from sidestep._wire import Arrays, Message

_CONNECT_SECONDS = 4.0
# For a server whose machine has gone silent. One that is killed is missed at once.
_HEARTBEAT_MS, _SILENCE_MS = 2_000, 30_000


class Connection:
    """One session: on the server at `endpoint`, or else on this process's private one."""

    def __init__(self, endpoint: str | None, timeout: float | None) -> None:
        if timeout is not None and not (isinstance(timeout, numbers.Real) and timeout > 0):
            raise RefusedError(f"`timeout` cannot be {timeout!r:.80}; allowed: seconds above 0, or None")
        self._timeout = math.inf if timeout is None else float(min(timeout, 1e300))
        self._session = _Session()
        self._part: int | None = None
        try:
            self.server = PrivateServer.join(self._session) if endpoint is None else None
            self._socket = self.server.socket if self.server else self._connect(str(endpoint).strip())
        except SidestepError:
            raise
        except (OSError, zmq.ZMQError) as error:
            raise ServerError(f"cannot reach a server: {error}") from None
        self._free = weakref.finalize(self, self._session.free, self._socket, self.server)

    def _connect(self, endpoint: str) -> Socket:
        return Socket(endpoint, min(self._timeout, _CONNECT_SECONDS), (_HEARTBEAT_MS, _SILENCE_MS))

    @property
    def is_closed(self) -> bool:
        return not self._free.alive

    @property
    def is_inherited(self) -> bool:
        """Whether the session is that of a process that this one was forked from."""
        return os.getpid() != self._session.pid

    @property
    def is_usable(self) -> bool:
        return not (self.is_closed or self.is_inherited)

    def open(self, op: str, arrays: Arrays | None = None, **keys: Any) -> Message:
        """Opens the session that later calls go to."""
        try:
            header, arrays = self.call(op, arrays, **_wire.plain(keys))
            self._session.token = header["session"]
        except BaseException:
            self._free()
            raise
        # Only the heartbeat needs parts.
        self._part = None if self.server else header["part"]
        return header, arrays

    def call(self, op: str, arrays: Arrays | None = None, **keys: Any) -> Message:
        """Sends one request, and returns its reply's header and arrays."""
        return self.receive(self.send(op, arrays, **keys))

    def send(self, op: str, arrays: Arrays | None = None, **keys: Any) -> Request:
        self.demand_usable()
        header = {"op": op, "session": self._session.token, **keys}
        return self._socket.send(header, arrays or {}, self._part, self._timeout)

    def receive(self, request: Request) -> Message:
        self.demand_usable()
        header, arrays = self._socket.receive(request, self._timeout)
        _wire.raise_refusal(header)
        return header, arrays

    def check(self, start: float) -> None:
        """Raises if a wait that began at `start`, by the monotonic clock, should be given up."""
        self.demand_usable()
        self._socket.check(start, self._timeout)

    def close(self) -> None:
        """Frees the session, and stops a private server that has no other."""
        if not self.server:
            # Hanging up frees it too, but a moment later.
            self._timeout = min(self._timeout, 1.0)
            with contextlib.suppress(SidestepError):
                self.call("close")
        self._free()

    def demand_usable(self) -> None:
        """Raises if the session is closed, or is another process's."""
        if self.is_inherited:
            raise ServerError(
                "these environments belong to the process that this one was forked from; reset() or "
                "restore() opens them anew here"
            )
        if self.is_closed:
            raise ServerError("these environments are closed; reset() opens them again")


@dataclasses.dataclass(eq=False)
class _Session:
    """What it takes to free a session, once its `Connection` is gone."""

    pid: int = dataclasses.field(default_factory=os.getpid)
    token: str | None = None

    def free(self, socket: Socket, server: PrivateServer | None) -> None:
        # A forked child leaves its parent's alone.
        if os.getpid() != self.pid:
            return
        if not server:
            socket.close()
            return
        if self.token:
            socket.end_session(self.token)
        server.leave(self)
