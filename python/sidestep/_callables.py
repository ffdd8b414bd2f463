"""Asking a user's callables, in whichever engine they play."""

import weakref
from typing import Any, cast

import numpy as np

from sidestep._errors import RefusedError
from sidestep._players import Function
from sidestep._spaces import as_array
from sidestep._wire import Array

#: By a gun's id, the `_guns.Gun` that it last answered. Any other call removes that.
last_callers: weakref.WeakValueDictionary[int, object] = weakref.WeakValueDictionary()


def has_memory(player: Function) -> bool:
    """Whether the player has a ``reset``, and so is taken to remember each of its rows."""
    return callable(getattr(player, "reset", None))


def tell_starts(player: Function, round_starts: Array, battle_starts: Array) -> None:
    """Calls the player's ``reset``, if it has one and a round begins."""
    if has_memory(player) and round_starts.any():
        cast(Any, player).reset(round_starts, battle_starts)


def by_row(answer: Any, rows: int) -> Any:
    """`answer`, transposed if it is a tuple of columns such as ``aims, powers``.

    Where there are as many rows as columns, only the types tell: a tuple of tuples is taken for rows.
    """

    def is_column(part: Any) -> bool:
        return len(part) == rows if isinstance(part, list) else getattr(part, "shape", None) == (rows,)

    if isinstance(answer, tuple) and len(answer) > 1 and all(map(is_column, answer)):
        return list(zip(*answer, strict=True))
    return answer


def ask_gun(name: str, gun: Function, percepts: Array, round_starts: Array, battle_starts: Array) -> Array:
    """What `gun` answers, with a row for each percept: an aim, and perhaps a power."""
    last_callers.pop(id(gun), None)
    try:
        tell_starts(gun, round_starts, battle_starts)
        answer = gun(percepts)
    except Exception as error:
        raise RefusedError(f"the gun `{name}` raised {type(error).__name__}: {error}") from error

    rows = len(percepts)
    what = f"the answer of the gun `{name}`"
    allowed = f"aims of shape ({rows},), or aims and powers of shape ({rows}, 2)"
    array = as_array(by_row(answer, rows), what, allowed)
    if array.dtype.kind not in "iuf":
        raise RefusedError(f"{what} cannot be {answer!r:.80}; allowed: {allowed}")
    if array.shape not in ((rows,), (rows, 2)):
        raise RefusedError(f"{what} cannot have the shape {array.shape}; allowed: {allowed}")
    return array.astype(np.float64).reshape(rows, -1)


def blank_aims(rows: int) -> Array:
    """The `aims` of a request, all head-on. A power of NaN is the config's."""
    return np.full((rows, 2), [0.0, np.nan])


def checked(name: str, aims: Array) -> Array:
    """The answer of the gun `name`, if it is all numbers, with each aim within a full turn."""
    is_finite = np.isfinite(aims)
    if not is_finite.all():
        row, column = np.argwhere(~is_finite)[0]
        part = ("aim", "power")[column]
        raise RefusedError(
            f"the gun `{name}` gave {aims[row, column]} as the {part} of row {row}; allowed: finite numbers"
        )
    # A huge angle is too coarse for the gun ever to be on it.
    return np.column_stack([np.fmod(aims[:, 0], 2 * np.pi), aims[:, 1:]])
