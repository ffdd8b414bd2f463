"""The server that all of one process's environments share, and that dies with it."""

import os
import subprocess
import sys
import tempfile
import threading
import weakref
from typing import Any

from sidestep import _scratch
from sidestep._command import executable
from sidestep._errors import ServerError
from sidestep._socket import Socket

# A socket's whole path holds 107 bytes, or 103 on macOS.
_LONGEST_FOLDER = 70
# It listens already, so only a machine that is all but stuck takes long.
_CONNECT_SECONDS = 60.0
# Ctrl-C in a terminal or a notebook is meant for the client alone. A session of its own would also do, but
# Linux shares the CPU between sessions, and then neither side could yield it to the other.
_OWN_GROUP: dict[str, Any] = (
    {"process_group": 0} if sys.version_info >= (3, 11) else {"start_new_session": True}
)


class PrivateServer:
    """A child process, and the one socket to it. It runs for as long as it has users."""

    def __init__(self) -> None:
        self._users: set[object] = set()
        fits = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_FOLDER
        # The socket stays connected without its file, so the folder can go at once.
        with _scratch.folder(None if fits else "/tmp") as folder:
            self._start(f"ipc://{folder}/socket")

    def _start(self, endpoint: str) -> None:
        self.process = subprocess.Popen(
            [executable(), "serve", "--bind", endpoint, "--private", "--until-stdin-closes"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            **_OWN_GROUP,
        )
        _started.add(self)
        try:
            assert self.process.stdout
            with self.process.stdout as output:
                if not output.readline():
                    raise ServerError(f"the private server did not start (exit code {self.process.wait()})")
            self.socket = Socket(endpoint, _CONNECT_SECONDS)
        except BaseException:
            self._kill()
            raise

    @classmethod
    def join(cls, user: object) -> "PrivateServer":
        """This process's server, which is started if there is none or it has died."""
        global _current
        with _lock:
            # The garbage collector can make the last user leave at any point, so join before looking.
            server = _current
            if server:
                server._users.add(user)
            if server and server.process.poll() is None:
                return server
            if server:
                server.leave(user)
            server = cls()
            server._users.add(user)
            _current = server
            return server

    def leave(self, user: object) -> None:
        """Ends the server, which has nothing to save, if `user` was its last."""
        with _lock:
            self._users.discard(user)
            if not self._users:
                self._kill()
                self.socket.close()

    def _kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self._release()

    def _release(self) -> None:
        """Closes this process's end of the pipe that keeps the server alive."""
        assert self.process.stdin
        self.process.stdin.close()


_current: PrivateServer | None = None
_started: weakref.WeakSet[PrivateServer] = weakref.WeakSet()
_lock = threading.RLock()


def _disown() -> None:
    """A forked child starts a server of its own, and does not keep that of a killed parent alive."""
    global _current, _lock
    for server in _started:
        server._release()
    _current = None
    _lock = threading.RLock()


os.register_at_fork(after_in_child=_disown)
