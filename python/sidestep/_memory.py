"""Memory and semaphores that are shared with the private server, by way of the C library.

Python's own ``mmap`` keeps a file open for each mapping, and hundreds of environments would run out.
"""

import ctypes
import functools
import mmap
import os
import time
import weakref
from typing import Any

_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_ssize_t
_libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long]
_libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
# Calls that never wait keep the GIL: taking it back from a busy thread costs milliseconds.
_quick_libc = ctypes.PyDLL(None)
_MAP_FIXED = 0x10
_SECOND = 10**9


def mapped(descriptor: int) -> Any:
    """A whole file as a buffer. It stays mapped while anything refers to it, even if the file is closed."""
    size = os.fstat(descriptor).st_size
    address = _map(None, size, mmap.MAP_SHARED, descriptor)
    buffer = (ctypes.c_char * size).from_address(address)
    weakref.finalize(buffer, _libc.munmap, address, size).atexit = False
    return buffer


def make_private(buffer: Any, descriptor: int) -> None:
    """From now on, writes to that `buffer` of a file reach no other process, as with ordinary memory."""
    _map(ctypes.addressof(buffer), len(buffer), mmap.MAP_PRIVATE | _MAP_FIXED, descriptor)


def _map(address: int | None, size: int, flags: int, descriptor: int) -> int:
    start: int = _libc.mmap(address, size, mmap.PROT_READ | mmap.PROT_WRITE, flags, descriptor, 0)
    if start == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return start


class Semaphore:
    """The POSIX semaphore that the server has set up at `offset` of `buffer`."""

    def __init__(self, buffer: Any, offset: int) -> None:
        self._place = ctypes.byref(buffer, offset)
        self._until = (ctypes.c_long * 2)()
        self.post = functools.partial(_quick_libc.sem_post, self._place)
        #: Takes a post and returns 0, or returns -1 if there is none.
        self.try_wait = functools.partial(_quick_libc.sem_trywait, self._place)

    def wait(self, nanoseconds: int) -> bool:
        """Sleeps until it can take a post. False if the time ran out, or a signal came."""
        self._until[0], self._until[1] = divmod(time.time_ns() + nanoseconds, _SECOND)
        return not _libc.sem_timedwait(self._place, self._until)
