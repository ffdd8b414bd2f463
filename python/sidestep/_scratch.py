"""Temporary folders that a later process removes, if theirs is killed."""

import contextlib
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

_PREFIX = "sidestep-py-"
#: Tells such a folder from a user's own of a like name. It is made once the folder is locked.
_MARK = ".sidestep-scratch"


@contextlib.contextmanager
def folder(parent: str | None = None) -> Iterator[Path]:
    """A new folder that only this user can enter. Its lock, which dies with the process, marks it in use."""
    for mark in Path(parent or tempfile.gettempdir()).glob(f"{_PREFIX}*/{_MARK}"):
        with contextlib.suppress(OSError), _opened(mark.parent) as handle:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(mark.parent)
    with contextlib.ExitStack() as stack:
        path = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        # Where a file system has no locks, nothing is removed either.
        with contextlib.suppress(OSError):
            fcntl.flock(stack.enter_context(_opened(path)), fcntl.LOCK_EX)
        stack.callback(shutil.rmtree, path, ignore_errors=True)
        (path / _MARK).touch()
        yield path


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[int]:
    handle = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield handle
    finally:
        os.close(handle)
