"""Steps through a buffer that is shared with the private server. docs/protocol.md has the layout."""

import contextlib
import json
import os
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from sidestep import _info, _memory, _wire
from sidestep._connection import Connection
from sidestep._errors import RefusedError, ServerError
from sidestep._waiter import Waiter
from sidestep._wire import Array, Arrays, Outcome

_CACHE_LINE = 64
_WORD = 4
# Observations of fewer bytes are copied, which costs less than lending a page.
_LEAST_LENT = 8 << 10
_MOST_LAYOUTS = 256
_FLOAT32 = np.dtype(np.float32)


class SharedBuffer:
    """One session's shared memory, for steps that take `actions` and return `observations`' shape."""

    def __init__(self, connection: Connection, actions: Array, observations: tuple[int, int]) -> None:
        layout, _ = connection.call("share")
        with open(layout["path"], "r+b", buffering=0) as file:
            buffer = _memory.mapped(file.fileno())
        offsets = layout["offsets"]
        self._connection = connection
        # The client posts the first semaphore to start a step, and the server the second when it is over.
        self._started = _memory.Semaphore(buffer, offsets["bell"])
        self._finished = _memory.Semaphore(buffer, offsets["answered"])
        self._waiter = Waiter(self._finished, connection.check)
        memory = memoryview(buffer).cast("B")

        def word(name: str) -> memoryview:
            return memory[offsets[name] :][:_WORD].cast("I")

        def column(name: str, dtype: type) -> Array:
            return np.ndarray(len(actions), dtype, buffer, offsets[name])

        self._asked = word("asked")
        self._rounds = word("rounds")
        self._wants_frames = word("wants_frames")
        self._header_length = word("header_length")
        self._reply = memory[offsets["reply"] :]
        self._actions: Array = np.ndarray(actions.shape, actions.dtype, buffer, offsets["actions"])
        self._observations: Array = np.ndarray(observations, np.float32, buffer, offsets["observations"])
        self._rewards = column("rewards", np.float64)
        self._terminated = column("terminated", bool)
        self._truncated = column("truncated", bool)
        #: The ``info`` of the rounds that have ended, masks and all.
        self._counts = [(name, column(name, dtype)) for name, dtype in _info.COUNTS.items()]
        self._counts += [(f"_{name}", column("round_ended", bool)) for name in _info.COUNTS]
        #: Where each array of a reply lies, by the reply's header. Few headers differ.
        self._layouts: dict[bytes, list[tuple[str, Array]]] = {}
        self._most_pages = layout["pages"] if self._observations.nbytes >= _LEAST_LENT else 0
        self._pages: list[_Page] = []
        self._page: _Page | None = None
        self._is_under_way = False
        #: The pictures that came with the last step, until they are taken or out of date.
        self.frames: Array | None = None
        #: Whether this is a forked child's copy, which must not be used.
        self.is_inherited = False
        _buffers.add(self)

    def start(self, actions: Array) -> None:
        """Starts a step. Any earlier one must be over, as it is once a later request has its reply."""
        if self._is_under_way:
            self._finished.try_wait()
        self.frames = None
        self._page = page = self._free_page() if self._most_pages else None
        self._actions[...] = actions
        self._is_under_way = True
        self._asked[0] = 1 + page.number if page else 1
        self._started.post()

    def finish(self) -> Outcome:
        """Waits for the step, and returns arrays that are the caller's own."""
        if self.is_inherited:
            self._connection.demand_usable()
        self._waiter.wait()
        self._is_under_way = False
        counts = {name: view.copy() for name, view in self._counts} if self._rounds[0] else {}
        others = self._read_reply(counts) if self._header_length[0] else {}
        observations = self._page.lend() if self._page else self._observations.copy()
        step = observations, self._rewards.copy(), self._terminated.copy(), self._truncated.copy(), counts
        return step, others

    def take_frames(self) -> Array | None:
        """The pictures that came with the last step. Whoever looks at each step gets them with the next."""
        if self._is_under_way or self.is_inherited:
            return None
        self._wants_frames[0] = 1
        frames, self.frames = self.frames, None
        return frames

    def give_up_lent_pages(self) -> None:
        for page in self._pages:
            if page.loan() is not None:
                page.give_up()

    def _read_reply(self, counts: Arrays) -> Arrays:
        """Returns the reply's arrays, and adds those that its header lists to `counts`."""
        text = self._reply[: self._header_length[0]].tobytes()
        layout = self._layouts.get(text)
        if layout is None:
            header = json.loads(text)
            _wire.raise_refusal(header)
            layout = self._layout(header, len(text))
            if listed := _info.of_counts(header, len(self._rewards)):
                counts |= listed
            elif len(self._layouts) < _MOST_LAYOUTS:
                self._layouts[text] = layout
        arrays = {name: view.copy() for name, view in layout}
        self.frames = arrays.pop("frames", None)
        return arrays

    def _layout(self, header: dict[str, Any], end: int) -> list[tuple[str, Array]]:
        """Each array of the reply whose header stops at `end`."""
        layout: list[tuple[str, Array]] = []
        for entry in header["arrays"]:
            start = end + -end % _CACHE_LINE
            view: Array = np.ndarray(entry["shape"], entry["dtype"], self._reply, start)
            layout.append((entry["name"], view))
            end = start + view.nbytes
        return layout

    def _free_page(self) -> "_Page | None":
        """A page that no array refers to. Without one, the observations are copied."""
        for page in self._pages:
            if page.is_shared and page.loan() is None:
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
        #: Returns the array that it is lent to, or None.
        self.loan: Callable[[], Array | None] = lambda: None
        self.is_shared = True

    def lend(self) -> Array:
        # Every view of this array has it as its base, and so keeps it alive.
        array: Array = np.ndarray(self._shape, _FLOAT32, self._buffer)
        self.loan = weakref.ref(array)
        return array

    def give_up(self) -> None:
        """Leaves the page to its array for good, as dropping it does."""
        self.is_shared = False
        self._give_up()


def _make_private(buffer: Any, descriptor: int) -> None:
    _memory.make_private(buffer, descriptor)
    os.close(descriptor)


_buffers: weakref.WeakSet[SharedBuffer] = weakref.WeakSet()


def _before_fork() -> None:
    """Or the child's arrays would change with the parent's later steps, and its writes reach the parent."""
    for buffer in list(_buffers):
        buffer.give_up_lent_pages()


def _after_fork_in_child() -> None:
    for buffer in _buffers:
        buffer.is_inherited = True


os.register_at_fork(before=_before_fork, after_in_child=_after_fork_in_child)
