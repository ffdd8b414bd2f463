"""Gymnasium's forms of seed, as the wire's arrays."""

import numbers
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np

from sidestep._errors import RefusedError
from sidestep._wire import Array

Seeds = SupportsIndex | Sequence[SupportsIndex | None] | Array | None


def whole(seed: Any) -> int:
    """One seed as a plain `int`."""
    if not isinstance(seed, numbers.Integral) or int(seed) < 0:
        raise RefusedError(f"a seed cannot be {seed!r:.80}; allowed: a whole number from 0, or None")
    return int(seed)


def per_row(seed: Seeds, rows: int) -> tuple[Array, Array]:
    """A seed for each row, and whether it was given. Those that were not are random."""
    given = seed.tolist() if isinstance(seed, np.ndarray) else seed
    seeds = np.random.default_rng().integers(2**64, size=rows, dtype=np.uint64)
    if given is None:
        return seeds, np.zeros(rows, bool)
    if not isinstance(given, Sequence) or isinstance(given, str):
        return np.uint64(whole(given) % 2**64) + np.arange(rows, dtype=np.uint64), np.ones(rows, bool)
    if len(given) != rows:
        raise RefusedError(f"there are {len(given)} seeds; expected one for each of {rows} environments")
    seeded = np.array([one is not None for one in given])
    seeds[seeded] = np.array([whole(one) % 2**64 for one in given if one is not None], np.uint64)
    return seeds, seeded
