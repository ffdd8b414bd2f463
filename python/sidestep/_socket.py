"""One socket to a server, which any number of sessions and threads can share."""

import collections
import contextlib
import itertools
import json
import select
import threading
import time
import weakref
from typing import Any

import zmq

from sidestep import _wire
from sidestep._errors import RefusedError, ServerError, ServerTimeout, SidestepError
from sidestep._wire import Arrays, Message

# Another thread can consume the event on the socket's file descriptor, so a waiting one polls this often.
_POLL_MS = 5
_SNDMORE, _EVENTS, _POLLIN = int(zmq.SNDMORE), zmq.EVENTS, int(zmq.POLLIN)


class Request:
    """A request that is on its way. If it is dropped, so is its reply."""

    def __init__(self, part: int | None) -> None:
        self.part = part
        self.reply: Message | None = None
        self.is_lost = False


class Socket:
    """A connected socket. `heartbeat` is how often to ping, and how long to bear silence, in ms."""

    def __init__(self, endpoint: str, seconds: float, heartbeat: tuple[int, int] | None = None) -> None:
        self._endpoint = endpoint
        self._lock = threading.Lock()
        self._ids = itertools.count()
        self._requests: weakref.WeakValueDictionary[int, Request] = weakref.WeakValueDictionary()
        self._ended: collections.deque[str] = collections.deque()
        self._half_sent = self._half_read = False
        with contextlib.ExitStack() as opened:
            context = zmq.Context()
            opened.callback(context.term)
            self._socket: zmq.Socket[bytes] = context.socket(zmq.DEALER)
            opened.callback(self._socket.close, linger=0)
            self._disconnections = self._socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
            opened.callback(self._disconnections.close, linger=0)
            opened.callback(self._socket.disable_monitor)
            self._descriptor = self._socket.fileno()
            self._connect(seconds, heartbeat)
            self._opened = opened.pop_all()

    def _connect(self, seconds: float, heartbeat: tuple[int, int] | None) -> None:
        self._socket.immediate = True
        self._socket.ipv6 = "[" in self._endpoint
        self._socket.sndtimeo = _POLL_MS
        if heartbeat:
            self._socket.heartbeat_ivl, self._socket.heartbeat_timeout = heartbeat
        try:
            self._socket.connect(self._endpoint)
        except (zmq.ZMQError, UnicodeError):
            message = f"`endpoint` cannot be {self._endpoint!r:.200}; allowed: tcp://HOST:PORT or ipc://PATH"
            raise RefusedError(message) from None
        if not self._socket.poll(int(1000 * seconds), zmq.POLLOUT):
            raise ServerTimeout(
                f"no server answered at {self._endpoint} in {seconds:g} s; start one with `sidestep serve`, "
                "or leave `endpoint` out for a private one"
            )

    def send(self, header: dict[str, Any], arrays: Arrays, part: int | None, timeout: float) -> Request:
        """Sends one request, never twice. With `part`, arrays go both ways in parts of that size."""
        number = next(self._ids)
        frames = _wire.encode({"id": number, **header}, arrays, part)
        with self._lock:
            self._recover()
            self._requests[number] = request = Request(part)
            self._close_ended(timeout)
            self._send(frames, timeout)
        return request

    def end_session(self, token: str) -> None:
        """Closes a session, now or when the socket is next used, and waits for no reply.

        It never waits for the lock, since the garbage collector can call it from under that.
        """
        self._ended.append(token)
        self._try_to_close_ended()

    def _try_to_close_ended(self) -> None:
        if self._ended and self._lock.acquire(blocking=False):
            try:
                with contextlib.suppress(SidestepError):
                    self._close_ended(0)
            finally:
                self._lock.release()

    def receive(self, request: Request, timeout: float) -> Message:
        """The reply to `request`. Those that come first are left with their own requests."""
        start = time.monotonic()
        poller = select.poll()
        poller.register(self._descriptor, select.POLLIN)
        while True:
            with self._lock:
                self._recover()
                while request.reply is None and self._socket.get(_EVENTS) & _POLLIN:  # type: ignore[operator]
                    self._read()
            self._try_to_close_ended()
            if request.reply is not None:
                return request.reply
            if request.is_lost:
                raise ServerTimeout("an interrupt in another thread has cost this call its reply")
            if not poller.poll(_POLL_MS) or time.monotonic() - start > timeout:
                self.check(start, timeout)

    def check(self, start: float, timeout: float) -> None:
        """Raises if a wait that began at `start` should be given up."""
        with self._lock:
            self._check(start, timeout)
        self._try_to_close_ended()

    def close(self) -> None:
        with self._lock:
            self._opened.close()

    def _check(self, start: float, timeout: float) -> None:
        self._demand_open()
        if self._disconnections.poll(0):
            raise ServerError(f"lost the server at {self._endpoint}, and these environments with it")
        if time.monotonic() - start > timeout:
            raise ServerTimeout(f"the server at {self._endpoint} did not answer in {timeout:g} s")

    def _demand_open(self) -> None:
        if self._socket.closed:
            raise ServerError("these environments are closed")

    def _recover(self) -> None:
        """Drops the rest of a reply that an interrupt left half read. It may have been anybody's."""
        self._demand_open()
        if self._half_read:
            while self._socket.rcvmore:
                self._socket.recv()
            for request in self._requests.values():
                request.is_lost = True
            self._half_read = False

    def _read(self) -> None:
        self._half_read = True
        header = json.loads(self._socket.recv())
        if request := self._requests.get(header["id"]):
            request.reply = header, _wire.receive_arrays(self._socket, header, request.part)
            # Only now, so that an interrupt before this marks it lost.
            del self._requests[header["id"]]
        else:
            while self._socket.rcvmore:
                self._socket.recv()
            if "session" in header:
                # Whoever asked for it was interrupted.
                self._ended.append(header["session"])
        self._half_read = False

    def _close_ended(self, timeout: float) -> None:
        self._demand_open()
        while self._ended:
            self._send(_wire.encode({"op": "close", "session": self._ended[0]}, {}, None), timeout)
            self._ended.popleft()

    def _send(self, frames: list[bytes], timeout: float) -> None:
        start = time.monotonic()

        def put(frame: bytes, flags: int = 0) -> None:
            while True:
                try:
                    self._socket.send(frame, flags)
                    return
                except zmq.Again:
                    self._check(start, timeout)

        if self._half_sent:
            # Ends what an interrupt left open, in a way that the server is sure to refuse.
            put(b"")
        self._half_sent = True
        for frame in frames[:-1]:
            put(frame, _SNDMORE)
        put(frames[-1])
        self._half_sent = False
