"""A reply's arrays as Gymnasium's ``info``."""

import functools
from typing import Any

import numpy as np

from sidestep._wire import Array, Arrays

Info = dict[str, Any]

_COUNT_TYPES = {"shots": np.int64, "hits": np.int64, "damage": np.float64, "goals": np.int64}
#: The counts that come when a round ends, and when a battle that is an episode ends, by their rows' names.
_COUNTS = {"rounds": tuple(_COUNT_TYPES), "battles": tuple(f"episode_{name}" for name in _COUNT_TYPES)}
_CONTEXT = ("shooter", "battle", "round", "turn", "round_ended", *_COUNTS["rounds"], *_COUNTS["battles"])
_EXTRAS = ("teacher_action", "true_bullets", "percept")
#: A reply that tells of every environment's state has one of these.
_STATE_SIGNS = (*_EXTRAS, "shooter")


def counts_as_arrays(header: dict[str, Any]) -> Arrays:
    """The counts that a message lists in its header, as a board gives them."""
    arrays: Arrays = {}
    for ended, names in _COUNTS.items():
        if lists := header.get(ended):
            arrays[ended] = np.array(lists["rows"])
            for name, (count, dtype) in zip(names, _COUNT_TYPES.items(), strict=True):
                arrays[name] = np.array(lists[count], dtype)
    return arrays


def of_one(arrays: Arrays) -> Info:
    """The ``info`` of a single environment."""
    info = {name: arrays[name][0] for name in _EXTRAS if name in arrays}
    if "shooter" in arrays:
        return info | {name: _column(arrays, name).item() for name in _CONTEXT}
    for ended, names in _COUNTS.items():
        if ended in arrays:
            info |= {name: arrays[name].item() for name in names}
    return info


def of_state(arrays: Arrays, count: int, mask: Array | None = None) -> Info:
    """The ``info`` of `count` environments as they stand, or of those in `mask`."""
    columns = {name: _column(arrays, name) for name in _state_names(arrays)}
    if mask is not None:
        return _only(columns, mask)
    return _with_masks(columns, np.ones(count, bool))


def of_step(arrays: Arrays, terminated: Array, truncated: Array) -> Info:
    """The ``info`` of a vector's step."""
    count = len(terminated)
    info = {} if arrays.keys().isdisjoint(_STATE_SIGNS) else of_state(arrays, count)
    if "final_observations" in arrays:
        return info | _of_same_step_reset(arrays, terminated | truncated)
    for ended, names in _COUNTS.items():
        if ended in arrays:
            info |= _in_rows({name: arrays[name] for name in names}, arrays[ended], count)
    return info


def _of_same_step_reset(arrays: Arrays, over: Array) -> Info:
    """The counts of a step that has reset some environments, and all that this hides of their episodes."""
    rows = np.flatnonzero(over)
    finals = {name: _column(arrays, f"final_{name}") for name in _state_names(arrays)}
    final_info = _in_rows(finals, rows, len(over))
    info: Info = {}
    for ended, names in _COUNTS.items():
        if ended in arrays:
            is_final = over[arrays[ended]]
            for target, chosen in (final_info, is_final), (info, ~is_final):
                counts = {name: arrays[name][chosen] for name in names}
                target.update(_in_rows(counts, arrays[ended][chosen], len(over)))
    observations = np.fromiter(arrays["final_observations"], object, len(rows))
    info |= _in_rows({"final_obs": observations}, rows, len(over))
    return info | _with_masks({"final_info": final_info}, over)


def _state_names(arrays: Arrays) -> list[str]:
    return [name for name in _EXTRAS if name in arrays] + list(_CONTEXT if "shooter" in arrays else ())


def _column(arrays: Arrays, name: str) -> Array:
    array = arrays[name]
    return _texts(array.tobytes(), array.shape[1]).copy() if name.endswith("shooter") else array


@functools.lru_cache(maxsize=8)
def _texts(padded: bytes, width: int) -> Array:
    """The texts that fill `padded`, each of `width` bytes. They seldom change from one step to the next."""
    return np.array([text.decode() for text in np.frombuffer(padded, f"S{width}").tolist()], object)


def _only(columns: Arrays, mask: Array) -> Info:
    """`columns`, blank outside `mask`."""
    rows = np.flatnonzero(mask)
    return _in_rows({name: column[rows] for name, column in columns.items()}, rows, len(mask))


def _with_masks(columns: Info, mask: Array) -> Info:
    return columns | {f"_{name}": mask.copy() for name in columns}


def _in_rows(columns: Arrays, rows: Array, count: int) -> Info:
    """Arrays over `count` environments that have `columns` in `rows`, or nothing if there are no rows."""
    if not len(rows):
        return {}
    mask = np.zeros(count, bool)
    mask[rows] = True
    info: Info = {}
    for name, values in columns.items():
        blank = np.empty if values.dtype.hasobject else np.zeros
        info[name] = array = blank((count, *values.shape[1:]), values.dtype)
        array[rows] = values
        info["_" + name] = mask.copy()
    return info
