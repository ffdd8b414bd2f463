"""A server that belongs to one client, and dies with it."""

import os
import shutil
import subprocess
import tempfile
import weakref

from sidestep._command import executable
from sidestep._errors import ServerError

# A socket's whole path holds 107 bytes.
_LONGEST_FOLDER = 70


class PrivateServer:
    """A child process that listens in a folder which only this user can enter."""

    def __init__(self) -> None:
        fits = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_FOLDER
        self._folder = tempfile.mkdtemp(prefix="sidestep-", dir=None if fits else "/tmp")
        self.endpoint = f"ipc://{self._folder}/socket"
        self.process = subprocess.Popen(
            [executable(), "serve", "--bind", self.endpoint, "--until-stdin-closes"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C in a terminal or a notebook is meant for the client alone.
            start_new_session=True,
        )
        _running.add(self)
        assert self.process.stdout
        with self.process.stdout as output:
            if not output.readline():
                self.stop()
                raise ServerError(f"the private server did not start (exit code {self.process.returncode})")

    def hide(self) -> None:
        """Removes the socket's name. Its client stays connected, and even if killed leaves no file."""
        shutil.rmtree(self._folder, ignore_errors=True)

    def release(self) -> None:
        """Closes this process's end of the pipe that keeps the server alive."""
        assert self.process.stdin
        self.process.stdin.close()

    def stop(self) -> None:
        """Ends the server, which has nothing to save."""
        self.process.kill()
        self.process.wait()
        self.release()
        self.hide()


_running: weakref.WeakSet[PrivateServer] = weakref.WeakSet()


def _release_all() -> None:
    for server in _running:
        server.release()


# Or a forked child would keep the servers of a killed parent alive.
os.register_at_fork(after_in_child=_release_all)
