"""Steps through memory that is shared with the private server. docs/protocol.md has the layout."""

import contextlib
import json
import os
import time
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from sidestep import _memory, _wire
from sidestep._connection import Connection
from sidestep._errors import RefusedError, ServerError
from sidestep._wire import Array, Arrays

_LINE = 64
_WORD = 4
# Observations of fewer bytes are copied, which costs less than lending a page.
_LEAST_LENT = 8 << 10
# How often a waiting client looks whether the server is still there, in nanoseconds.
_PATIENCE = 50_000_000
# A step that ends sooner than this is waited for awake, in seconds.
_LONGEST_SPIN = 40e-6
_MOST_LAYOUTS = 256
_FLOAT32 = np.dtype(np.float32)


class Board:
    """One session's shared memory, for steps that take `actions` and return `observations`' shape."""

    def __init__(self, connection: Connection, actions: Array, observations: tuple[int, int]) -> None:
        layout, _ = connection.call("share")
        with open(layout["path"], "r+b", buffering=0) as file:
            buffer = _memory.mapped(file.fileno())
        offsets = layout["offsets"]
        self._connection = connection
        self._bell = _memory.Semaphore(buffer, offsets["bell"])
        self._answered = _memory.Semaphore(buffer, offsets["answered"])
        memory = memoryview(buffer).cast("B")
        self._asked = memory[offsets["asked"] :][:_WORD].cast("I")
        self._header_length = memory[offsets["header_length"] :][:_WORD].cast("I")
        self._reply = memory[offsets["reply"] :]
        self._actions: Array = np.ndarray(actions.shape, actions.dtype, buffer, offsets["actions"])
        self._observations: Array = np.ndarray(observations, np.float32, buffer, offsets["observations"])
        #: Where each array of a reply lies, by the reply's header. Few headers differ.
        self._layouts: dict[bytes, list[tuple[str, Array]]] = {}
        self._most_pages = layout["pages"] if self._observations.nbytes >= _LEAST_LENT else 0
        self._pages: list[_Page] = []
        self._page: _Page | None = None
        self._is_unanswered = False
        self._is_quick = False
        #: Whether this is a forked child's copy, which must not be used.
        self.is_inherited = False
        _boards.add(self)

    def ask(self, actions: Array) -> None:
        """Starts a step. Any earlier one must be over, as it is once a later request has its reply."""
        if self._is_unanswered:
            self._answered.try_wait()
        self._page = page = self._free_page() if self._most_pages else None
        self._actions[...] = actions
        self._is_unanswered = True
        self._asked[0] = 1 + page.number if page else 1
        self._bell.post()

    def answer(self) -> Arrays:
        """Waits for the step, and returns arrays that are the caller's own."""
        self._wait()
        self._is_unanswered = False
        header = self._reply[: self._header_length[0]].tobytes()
        arrays = {}
        for name, view in self._layouts.get(header) or self._learn(header):
            arrays[name] = view.copy()
        arrays["observations"] = self._page.lend() if self._page else self._observations.copy()
        return arrays

    def give_up_lent_pages(self) -> None:
        for page in self._pages:
            if page.is_lent():
                page.give_up()

    def _wait(self) -> None:
        start = time.monotonic()
        if self.is_inherited:
            self._connection.check(start)
        if self._is_quick:
            while time.monotonic() - start < _LONGEST_SPIN:
                os.sched_yield()
                if not self._answered.try_wait():
                    return
        while not self._answered.wait(_PATIENCE):
            self._connection.check(start)
        self._is_quick = time.monotonic() - start < _LONGEST_SPIN

    def _learn(self, text: bytes) -> list[tuple[str, Array]]:
        header = json.loads(text)
        _wire.raise_refusal(header)
        layout: list[tuple[str, Array]] = []
        end = len(text)
        for entry in header["arrays"]:
            start = end + -end % _LINE
            view: Array = np.ndarray(entry["shape"], entry["dtype"], self._reply, start)
            layout.append((entry["name"], view))
            end = start + view.nbytes
        if len(self._layouts) == _MOST_LAYOUTS:
            self._layouts.clear()
        self._layouts[text] = layout
        return layout

    def _free_page(self) -> "_Page | None":
        """A page that no array refers to. Without one, the observations are copied."""
        for page in self._pages:
            if page.is_shared and not page.is_lent():
                return page
        self._pages = [page for page in self._pages if page.is_shared]
        if len(self._pages) == self._most_pages:
            return None
        taken = {page.number for page in self._pages}
        number = min(set(range(1, self._most_pages + 1)) - taken)
        with unless_unshareable():
            header, _ = self._connection.call("share", page=number)
            self._pages.append(_Page(number, header["path"], self._observations.shape))
            return self._pages[-1]
        self._most_pages = len(self._pages)
        return None


@contextlib.contextmanager
def unless_unshareable() -> Iterator[None]:
    """Cuts its block short where files or memory have run out, or there is no ``/proc``."""
    try:
        yield
    except ServerError:
        raise
    except (RefusedError, OSError):
        pass


class _Page:
    """Memory that the server writes one step's observations to, and that then is the caller's array."""

    def __init__(self, number: int, path: str, shape: tuple[int, ...]) -> None:
        self.number = number
        self._shape = shape
        with open(path, "r+b", buffering=0) as file:
            self._buffer = _memory.mapped(file.fileno())
            self._give_up = weakref.finalize(self, _make_private, self._buffer, os.dup(file.fileno()))
        self._loan: Callable[[], Array | None] = lambda: None
        self.is_shared = True

    def lend(self) -> Array:
        # Every view of this array has it as its base, and so keeps it alive.
        array: Array = np.ndarray(self._shape, _FLOAT32, self._buffer)
        self._loan = weakref.ref(array)
        return array

    def is_lent(self) -> bool:
        return self._loan() is not None

    def give_up(self) -> None:
        """Leaves the page to its array for good, as dropping it does."""
        self.is_shared = False
        self._give_up()


def _make_private(buffer: Any, file: int) -> None:
    _memory.make_private(buffer, file)
    os.close(file)


_boards: weakref.WeakSet[Board] = weakref.WeakSet()


def _before_fork() -> None:
    """Or the child's arrays would change with the parent's later steps, and its writes reach the parent."""
    for board in list(_boards):
        board.give_up_lent_pages()


def _after_fork_in_child() -> None:
    for board in _boards:
        board.is_inherited = True


os.register_at_fork(before=_before_fork, after_in_child=_after_fork_in_child)
