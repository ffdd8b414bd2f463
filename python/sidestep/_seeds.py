"""Gymnasium's forms of seed, as the wire's arrays."""

import numbers
import secrets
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


def fresh() -> int:
    """A seed from the system's entropy, which no copy or forked child shares."""
    return secrets.randbits(63)


def is_absent(seed: Seeds) -> bool:
    """Whether no environment gets a seed."""
    return seed is None or (isinstance(seed, list | tuple) and all(one is None for one in seed))


def per_pair(seed: Seeds, count: int) -> Seeds:
    """A seed for each pair of `count` environments: the first that it has. One seed for all is kept."""
    if not isinstance(seed, Sequence | np.ndarray) or getattr(seed, "ndim", 1) == 0:
        return seed
    seeds, seeded = per_env(seed, count)
    chosen = np.arange(0, count, 2) + ~seeded[::2]
    return [int(seeds[env]) if seeded[env] else None for env in chosen]


def per_env(seed: Seeds, count: int) -> tuple[Array, Array]:
    """A seed for each of `count` environments, and whether it was given. Those that were not are random."""
    given = seed.tolist() if isinstance(seed, np.ndarray) else seed
    seeds = np.random.default_rng().integers(2**64, size=count, dtype=np.uint64)
    if given is None:
        return seeds, np.zeros(count, bool)
    if not isinstance(given, Sequence) or isinstance(given, str):
        return np.uint64(whole(given) % 2**64) + np.arange(count, dtype=np.uint64), np.ones(count, bool)
    if len(given) != count:
        raise RefusedError(f"there are {len(given)} seeds; expected one for each of {count} environments")
    seeded = np.array([one is not None for one in given])
    seeds[seeded] = np.array([whole(one) % 2**64 for one in given if one is not None], np.uint64)
    return seeds, seeded
