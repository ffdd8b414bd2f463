"""Requests to a server, which fail promptly when it is gone."""

import contextlib
import json
import math
import numbers
import os
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import zmq

from sidestep import _wire
from sidestep._errors import RefusedError, ResetNeeded, ServerError, ServerTimeout, SidestepError
from sidestep._server import PrivateServer
from sidestep._wire import Arrays

T = TypeVar("T")

# How often a waiting client looks whether the server is still there.
_PATIENCE_MS = 100
_CONNECT_SECONDS = 4.0
# For a server whose machine has gone silent. One that is killed is missed at once.
_HEARTBEAT_MS, _SILENCE_MS = 2_000, 30_000
_ERRORS: dict[str, type[SidestepError]] = {
    "invalid": RefusedError,
    "limit": RefusedError,
    "reset-needed": ResetNeeded,
}
_SNDMORE = int(zmq.SNDMORE)


class Connection:
    """One session on a server: the one at `endpoint`, or else a private one."""

    def __init__(self, endpoint: str | None, timeout: float | None) -> None:
        if timeout is not None and not (isinstance(timeout, numbers.Real) and timeout > 0):
            raise RefusedError(f"`timeout` cannot be {timeout!r}; allowed: seconds above 0, or None")
        self._timeout = timeout or math.inf
        self._pid = os.getpid()
        self._lock = threading.Lock()
        self._id = 0
        self._session: str | None = None
        self._half_sent = self._half_read = False
        self.server = None if endpoint is not None else PrivateServer()
        self._endpoint = self.server.endpoint if self.server else str(endpoint).strip()

        context = zmq.Context()
        self._socket: zmq.Socket[bytes] = context.socket(zmq.DEALER)
        self._socket.linger = 0
        self._socket.immediate = True
        self._socket.ipv6 = "[" in self._endpoint
        self._socket.sndtimeo = self._socket.rcvtimeo = _PATIENCE_MS
        if not self.server:
            self._socket.heartbeat_ivl, self._socket.heartbeat_timeout = _HEARTBEAT_MS, _SILENCE_MS
        self._losses = self._socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        self._free = weakref.finalize(self, _free, self._pid, self.server, self._socket, self._losses)
        try:
            self._connect(min(self._timeout, _CONNECT_SECONDS))
        except BaseException:
            self._free()
            raise

    def _connect(self, seconds: float) -> None:
        try:
            self._socket.connect(self._endpoint)
        except zmq.ZMQError:
            message = f"`endpoint` cannot be {self._endpoint!r}; allowed: tcp://HOST:PORT or ipc://PATH"
            raise RefusedError(message) from None
        if not self._socket.poll(int(1000 * seconds), zmq.POLLOUT):
            raise ServerTimeout(
                f"no server answered at {self._endpoint} in {seconds:g} s; start one with `sidestep serve`, "
                "or leave `endpoint` out for a private one"
            )
        if self.server:
            self.server.hide()

    def open(self, op: str, **keys: Any) -> tuple[dict[str, Any], Arrays]:
        """Opens the session that later calls go to."""
        try:
            header, arrays = self.call(op, **_wire.plain(keys))
        except BaseException:
            self._free()
            raise
        self._session = header["session"]
        return header, arrays

    def call(self, op: str, arrays: Arrays | None = None, **keys: Any) -> tuple[dict[str, Any], Arrays]:
        """Sends one request, never twice, and returns its reply's header and arrays."""
        if os.getpid() != self._pid:
            raise ServerError(
                "these environments belong to the process that this one was forked from; make new ones "
                "here, or pass them by pickle"
            )
        if not self._free.alive:
            raise ServerError("these environments are closed")
        with self._lock:
            deadline = time.monotonic() + self._timeout
            self._id += 1
            request = {"id": self._id, "op": op, "session": self._session, **keys}
            self._send(_wire.encode(request, arrays or {}), deadline)
            header, arrays = self._receive(deadline)
        if error := header.get("error"):
            raise _ERRORS.get(error["kind"], ServerError)(error["message"])
        return header, arrays

    def close(self) -> None:
        """Frees the session, and stops a private server."""
        if not self.server:
            # Hanging up frees it too, but a moment later.
            self._timeout = min(self._timeout, 1.0)
            with contextlib.suppress(SidestepError):
                self.call("close")
        self._free()

    def _send(self, frames: list[bytes], deadline: float) -> None:
        if self._half_sent:
            # Ends what an interrupt left open, in a way that the server is sure to refuse.
            self._patiently(deadline, self._socket.send, b"")
        self._half_sent = True
        for frame in frames[:-1]:
            self._patiently(deadline, self._socket.send, frame, _SNDMORE)
        self._patiently(deadline, self._socket.send, frames[-1])
        self._half_sent = False

    def _receive(self, deadline: float) -> tuple[dict[str, Any], Arrays]:
        # Replies to interrupted calls may come first.
        while True:
            while self._half_read and self._socket.rcvmore:
                self._socket.recv()
            self._half_read = True
            header = json.loads(self._patiently(deadline, self._socket.recv))
            # A header that is too long is refused before its id is read.
            unread = header.get("id") is None and header.get("error", {}).get("kind") != "invalid"
            if header.get("id") == self._id or unread:
                arrays = {
                    entry["name"]: _wire.receive_array(self._socket, entry) for entry in header["arrays"]
                }
                self._half_read = False
                return header, arrays

    def _patiently(self, deadline: float, attempt: Callable[..., T], *arguments: Any) -> T:
        while True:
            try:
                return attempt(*arguments)
            except zmq.Again:
                pass
            if self._losses.poll(0):
                raise ServerError(f"lost the server at {self._endpoint}, and these environments with it")
            if time.monotonic() > deadline:
                raise ServerTimeout(f"the server at {self._endpoint} did not answer in {self._timeout:g} s")


def _free(pid: int, server: PrivateServer | None, *sockets: zmq.Socket[bytes]) -> None:
    # A forked child leaves its parent's alone.
    if os.getpid() == pid:
        if server:
            server.stop()
        sockets[0].disable_monitor()
        for socket in sockets:
            socket.close(linger=0)
        sockets[0].context.term()
