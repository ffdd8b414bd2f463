"""Waiting for a step: awake if that is likely to be brief, since a sleeper is slow to wake."""

from collections.abc import Callable
from os import sched_yield
from time import monotonic

from sidestep._memory import Semaphore

# A step that ends sooner than this is waited for awake, in seconds.
_LONGEST_SPIN = 100e-6
# A spin that ends later than this has yielded the CPU to a busy thread. The kernel would have run a
# woken sleeper ahead of that.
_CROWDED = 500e-6
# After such a spin there is none for this many times as long, so that they waste little in all.
_REST, _LONGEST_REST = 30, 1.0
# How often a sleeper looks whether the server is still there, in nanoseconds.
_CHECK_INTERVAL = 50_000_000


class Waiter:
    """Takes the posts of `semaphore`. `check` raises if a wait that began at some time should end."""

    def __init__(self, semaphore: Semaphore, check: Callable[[float], None]) -> None:
        self._semaphore = semaphore
        self._check = check
        self._was_quick = False
        self._rests_until = 0.0

    def wait(self) -> None:
        start = monotonic()
        if self._was_quick and start >= self._rests_until and self._spin(start):
            return
        while not self._semaphore.wait(_CHECK_INTERVAL):
            self._check(start)
        self._was_quick = monotonic() - start < _LONGEST_SPIN

    def _spin(self, start: float) -> bool:
        try_wait = self._semaphore.try_wait
        spent = 0.0
        while not (has_come := try_wait() == 0) and spent < _LONGEST_SPIN:
            sched_yield()
            spent = monotonic() - start
        if spent > _CROWDED:
            self._rests_until = start + min(spent * _REST, _LONGEST_REST)
        return bool(has_come)
