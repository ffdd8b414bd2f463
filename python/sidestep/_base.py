"""What one environment and a vector of them have in common."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sidestep import _spaces
from sidestep._batch import Batch
from sidestep._errors import RefusedError
from sidestep._wire import Array


class Base:
    """The methods beyond Gymnasium's. Behind wrappers, they are on ``unwrapped``."""

    metadata: dict[str, Any]
    render_mode: str | None

    def _attach(self, batch: Batch) -> None:
        self._batch = batch
        steps_per_second = batch.description["turns_per_second"] / self.config["frame_skip"]
        self.metadata = {**self.metadata, "render_fps": max(1, round(steps_per_second))}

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
        return [self._batch.config(row) for row in range(self._batch.rows)]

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
        return self._batch.snapshot()

    def configure(self, *, rows: ArrayLike | None = None, **keys: Any) -> None:
        """Changes config keys from each environment's next round. The spaces must stay as they are.

        `rows` picks whom to change, as a mask or a list of indices. By default it is all.
        """
        self._batch.configure(keys, None if rows is None else _mask(rows, self._batch.rows))


def _mask(rows: ArrayLike, count: int) -> Array:
    allowed = f"bool of shape ({count},), or indices from 0 to {count - 1}"
    array = _spaces.as_array(rows, "`rows`", allowed)
    if array.dtype == bool and array.shape == (count,):
        return array
    if array.ndim > 1 or (array.dtype.kind not in "iu" and array.size):
        raise RefusedError(f"`rows` cannot be {rows!r:.80}; allowed: {allowed}")
    if array.size and (strays := array[(array < 0) | (array >= count)]).size:
        raise RefusedError(f"`rows` cannot hold {strays[0]}; allowed: {allowed}")
    return np.isin(np.arange(count), array)
