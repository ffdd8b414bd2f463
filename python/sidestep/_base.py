"""What one environment and a vector of them have in common."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from numpy.typing import ArrayLike

from sidestep import _guns, _seeds, _spaces
from sidestep._batch import Batch
from sidestep._errors import RefusedError
from sidestep._wire import Array, Arrays

#: Gymnasium's ``np_random_seed`` where there is none to tell.
_UNKNOWN = -1


class Base:
    """The methods beyond Gymnasium's. Behind wrappers, they are on ``unwrapped``."""

    metadata: dict[str, Any]
    render_mode: str | None
    _np_random: np.random.Generator | None
    _np_random_seed: int | None
    #: Whether no battle has been played yet, so that a generator which exists is meant for the first.
    _is_new = False

    def _attach(self, batch: Batch) -> None:
        self._batch = batch
        self._is_new = True
        steps_per_second = batch.description["turns_per_second"] / self.config["frame_skip"]
        self.metadata = {**self.metadata, "render_fps": max(1, round(steps_per_second))}

    def _reset(self, seed: _seeds.Seeds, mask: Array | None = None) -> Arrays:
        """Resets the batch, and keeps ``np_random_seed`` the seed that its battles came from."""
        if self._batch.is_unseeded and _seeds.is_absent(seed):
            # A list of the wrong length is refused all the same.
            _seeds.per_env(seed, self._batch.num_envs)
            seed = self._first_seed()
        arrays = self._batch.reset(seed, mask)
        self._is_new = False
        if isinstance(seed, int | np.integer):
            self._np_random, self._np_random_seed = seeding.np_random(int(seed))
        elif not _seeds.is_absent(seed):
            self._disown_seed()
        return arrays

    def _first_seed(self) -> int:
        """As on CartPole, a generator that was read or set before the first reset decides it."""
        if not self._is_new or self._np_random is None:
            return _seeds.fresh()
        if self._np_random_seed is None or self._np_random_seed == _UNKNOWN:
            return int(self._np_random.integers(2**63))
        return self._np_random_seed

    def _restore(self, snapshot: bytes) -> Arrays:
        _guns.demand_no_memory(self._batch.guns)
        arrays = self._batch.restore(snapshot)
        self._is_new = False
        self._disown_seed()
        return arrays

    def _disown_seed(self) -> None:
        """No one seed is known to play these battles."""
        self._np_random = self._np_random or np.random.default_rng()
        self._np_random_seed = _UNKNOWN

    def _choose_render_mode(self, mode: str | None) -> None:
        if mode is not None and str(mode) != "rgb_array":
            raise RefusedError(f"`render_mode` cannot be {mode!r}; allowed: 'rgb_array', None")
        self.render_mode = mode

    def _can_render(self) -> bool:
        if self.render_mode is None:
            warnings.warn("render() draws nothing without render_mode='rgb_array'", stacklevel=3)
        return self.render_mode is not None

    def _options(self, options: Any, *known: str) -> Mapping[str, Any]:
        """The options of a reset. Those that are not `known` are ignored, with a warning."""
        if options is None:
            return {}
        if not isinstance(options, Mapping):
            raise RefusedError(f"`options` cannot be {options!r:.80}; allowed: a dictionary, or None")
        if names := sorted(str(name) for name in options if name not in known):
            warnings.warn(f"reset() has no options {names}; configure() changes config keys", stacklevel=3)
        return options

    def _is_key(self, name: str) -> bool:
        """Whether `name`, as an attribute, stands for a config key."""
        return name in self.config and not hasattr(self, name)

    @property
    def config(self) -> dict[str, Any]:
        """Every config key, as new rounds will have it. Where environments differ, it is the first's."""
        return self._batch.config(0)

    @property
    def configs(self) -> list[dict[str, Any]]:
        """The `config` of each environment."""
        return [self._batch.config(env) for env in range(self._batch.num_envs)]

    @property
    def fields(self) -> list[str]:
        """The name of each float of an observation."""
        return [field["name"] for field in self._batch.description["fields"]]

    @property
    def percept_fields(self) -> list[str]:
        """The name of each number of ``info["percept"]``."""
        return list(self._batch.description["percept_fields"])

    def field(self, name: str) -> int | slice:
        """Where a field lies on an observation's last axis, or a group such as ``"waves.0"``."""
        fields = self.fields
        if str(name) in fields:
            return fields.index(str(name))
        group = [index for index, field in enumerate(fields) if field.startswith(f"{name}.")]
        if not group:
            roots = ", ".join(dict.fromkeys(field.split(".")[0] for field in fields))
            raise RefusedError(f"unknown field `{name}`; allowed: {roots}, and what `fields` has under them")
        return slice(group[0], group[-1] + 1)

    def snapshot(self) -> bytes:
        """All the state, the guns' memory included, for ``restore`` in any process."""
        _guns.demand_no_memory(self._batch.guns)
        return self._batch.snapshot()

    def configure(self, *, rows: ArrayLike | None = None, **keys: Any) -> None:
        """Changes config keys from each environment's next round. The spaces must stay as they are.

        `rows` picks whom to change, as a mask or a list of indices. By default it is all.
        """
        self._batch.configure(keys, None if rows is None else _mask(rows, self._batch.num_envs))


def _mask(rows: ArrayLike, count: int) -> Array:
    allowed = f"bool of shape ({count},), or indices from 0 to {count - 1}"
    array = _spaces.as_array(rows, "`rows`", allowed)
    if array.dtype == bool and array.shape == (count,):
        return array
    if array.ndim > 1 or (array.dtype.kind not in "iu" and array.size):
        raise RefusedError(f"`rows` cannot be {rows!r:.80}; allowed: {allowed}")
    if array.size and (strays := array[(array < 0) | (array >= count)]).size:
        raise RefusedError(f"`rows` cannot hold {strays[0]}; allowed: {allowed}")
    mask = np.zeros(count, bool)
    mask[array.astype(np.intp)] = True
    return mask
