"""A reply's arrays as Gymnasium's ``info``."""

import functools
from typing import Any

import numpy as np

from sidestep._wire import Array, Arrays

Info = dict[str, Any]

COUNTS = {"shots": np.int64, "hits": np.int64, "damage": np.float64, "goals": np.int64}
#: What the names of counts start with, for a round that ends and for a battle that ends as an episode.
_PREFIXES = {"rounds": "", "battles": "episode_"}
_CONTEXT = (
    "shooter",
    "battle",
    "round",
    "turn",
    "round_ended",
    *COUNTS,
    *(f"episode_{one}" for one in COUNTS),
)
_EXTRAS = ("teacher_action", "true_bullets", "percept", "hindsight", "hindsight_age", "points")
#: A reply that tells of every environment's state has one of these.
_STATE_SIGNS = (*_EXTRAS, "shooter")


def of_counts(header: dict[str, Any], count: int) -> Info:
    """The ``info`` of the rounds and battles that `header` lists, for `count` environments."""
    info: Info = {}
    for ended, prefix in _PREFIXES.items():
        if lists := header.get(ended):
            columns: Arrays = {prefix + name: np.array(lists[name], dtype) for name, dtype in COUNTS.items()}
            info |= _scattered(columns, np.array(lists["rows"]), count)
    return info


def of_one(arrays: Arrays, counts: Info) -> Info:
    """The ``info`` of a single environment."""
    info = {name: arrays[name][0] for name in _EXTRAS if name in arrays}
    if "shooter" in arrays:
        return info | {name: _column(arrays, name).item() for name in _CONTEXT}
    return info | {name: counts[name].item() for name in _names(counts)}


def of_state(arrays: Arrays, count: int, mask: Array | None = None) -> Info:
    """The ``info`` of `count` environments as they stand, or of those in `mask`."""
    columns = {name: _column(arrays, name) for name in _state_names(arrays)}
    if mask is not None:
        return _only(columns, mask)
    return _with_masks(columns, np.ones(count, bool))


def of_step(arrays: Arrays, counts: Info, terminated: Array, truncated: Array) -> Info:
    """The ``info`` of a vector's step."""
    info = {} if arrays.keys().isdisjoint(_STATE_SIGNS) else of_state(arrays, len(terminated))
    if "final_observations" in arrays:
        return info | _of_same_step_reset(arrays, counts, terminated | truncated)
    return info | counts


def _of_same_step_reset(arrays: Arrays, counts: Info, over: Array) -> Info:
    """The counts of a step that has reset some environments, and all that this hides of their episodes."""
    envs = np.flatnonzero(over)
    finals = {name: _column(arrays, f"final_{name}") for name in _state_names(arrays)}
    final_info = _scattered(finals, envs, len(over))
    info: Info = {}
    # Where an episode is a battle, a round can end without it.
    if counts and (going_on := counts["_shots"] & ~over).any():
        rounds = {name: counts[name] for name in COUNTS}
        info = _only(rounds, going_on)
        counts = counts | _only(rounds, over)
    observations = np.fromiter(arrays["final_observations"], object, len(envs))
    info |= _scattered({"final_obs": observations}, envs, len(over))
    return info | _with_masks({"final_info": final_info | counts}, over)


def _names(info: Info) -> list[str]:
    return [name for name in info if not name.startswith("_")]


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
    envs = np.flatnonzero(mask)
    return _scattered({name: column[envs] for name, column in columns.items()}, envs, len(mask))


def _with_masks(columns: Info, mask: Array) -> Info:
    return columns | {f"_{name}": mask.copy() for name in columns}


def _scattered(columns: Arrays, envs: Array, count: int) -> Info:
    """Arrays over `count` environments that have `columns` in `envs`, or nothing if that is empty."""
    if not len(envs):
        return {}
    mask = np.zeros(count, bool)
    mask[envs] = True
    info: Info = {}
    for name, values in columns.items():
        blank = np.empty if values.dtype.hasobject else np.zeros
        info[name] = array = blank((count, *values.shape[1:]), values.dtype)
        array[envs] = values
        info["_" + name] = mask.copy()
    return info
