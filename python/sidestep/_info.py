"""A reply's arrays as Gymnasium's ``info``."""

import functools
from typing import Any

import numpy as np

from sidestep._wire import Array, Arrays

Info = dict[str, Any]

_COUNT_TYPES = {"shots": np.int64, "hits": np.int64, "damage": np.float64, "goals": np.int64}
#: The counts that come when a round ends, and when a battle that is an episode ends, by their masks' names.
_COUNTS = {"rounds": tuple(_COUNT_TYPES), "battles": tuple(f"episode_{name}" for name in _COUNT_TYPES)}
_CONTEXT = ("shooter", "battle", "round", "turn", "round_ended", *_COUNTS["rounds"], *_COUNTS["battles"])
_EXTRAS = ("teacher_action", "true_bullets", "percept")


def counts_as_arrays(header: dict[str, Any], rows: int) -> Arrays:
    """The counts that a message lists in its header, as a board gives them: over all `rows`, with a mask."""
    arrays: Arrays = {}
    for mask, names in _COUNTS.items():
        if lists := header.get(mask):
            ended = np.array(lists["rows"])
            arrays[mask] = _spread(np.ones(len(ended), bool), ended, rows)
            for name, (count, dtype) in zip(names, _COUNT_TYPES.items(), strict=True):
                arrays[name] = _spread(np.array(lists[count], dtype), ended, rows)
    return arrays


def of_one(arrays: Arrays) -> Info:
    """The ``info`` of a single environment."""
    info = {name: arrays[name][0] for name in _EXTRAS if name in arrays}
    if "shooter" in arrays:
        return info | {name: _column(arrays, name).item() for name in _CONTEXT}
    for mask, names in _COUNTS.items():
        if mask in arrays:
            info |= {name: arrays[name].item() for name in names}
    return info


def of_state(arrays: Arrays, mask: Array | None = None) -> Info:
    """The ``info`` of a vector of environments as they stand, or of those in `mask`."""
    columns = {name: _column(arrays, name) for name in _state_names(arrays)}
    if mask is not None:
        return _only(columns, mask)
    return _with_masks(columns, np.ones(len(arrays["observations"]), bool))


def of_step(arrays: Arrays) -> Info:
    """The ``info`` of a vector's step."""
    info = {} if arrays.keys().isdisjoint((*_EXTRAS, "shooter")) else of_state(arrays)
    if "final_observations" in arrays:
        return info | _of_same_step_reset(arrays)
    for mask, names in _COUNTS.items():
        if mask in arrays:
            for name in names:
                info[name] = arrays[name]
                info["_" + name] = arrays[mask].copy()
    return info


def _of_same_step_reset(arrays: Arrays) -> Info:
    """The counts of a step that has reset some environments, and all that this hides of their episodes."""
    over = arrays["terminated"] | arrays["truncated"]
    rows = np.flatnonzero(over)
    finals = {name: _column(arrays, f"final_{name}") for name in _state_names(arrays)}
    final_info = _with_masks({name: _spread(one, rows, len(over)) for name, one in finals.items()}, over)
    info: Info = {}
    for mask, names in _COUNTS.items():
        if mask in arrays:
            counts = {name: arrays[name] for name in names}
            final_info |= _only(counts, arrays[mask] & over)
            info |= _only(counts, arrays[mask] & ~over)
    observations = _spread(np.fromiter(arrays["final_observations"], object, len(rows)), rows, len(over))
    return info | _with_masks({"final_obs": observations, "final_info": final_info}, over)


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
    """`columns`, blank outside `mask`, or nothing if that is empty."""
    rows = np.flatnonzero(mask)
    if not len(rows):
        return {}
    return _with_masks({name: _spread(one[rows], rows, len(mask)) for name, one in columns.items()}, mask)


def _with_masks(columns: Info, mask: Array) -> Info:
    return columns | {f"_{name}": mask.copy() for name in columns}


def _spread(values: Array, rows: Array, count: int) -> Array:
    """An array over `count` environments that has `values` in `rows`, and is blank elsewhere."""
    blank = np.empty if values.dtype == object else np.zeros
    array: Array = blank((count, *values.shape[1:]), values.dtype)
    array[rows] = values
    return array
