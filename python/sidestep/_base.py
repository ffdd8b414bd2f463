"""What one environment and a vector of them have in common."""

import warnings
from collections.abc import Iterable
from typing import Any

from sidestep._batch import Batch
from sidestep._errors import RefusedError


class Base:
    """The methods beyond Gymnasium's. Behind wrappers, they are on ``unwrapped``."""

    metadata: dict[str, Any]
    render_mode: str | None

    def _attach(self, batch: Batch) -> None:
        self._batch = batch
        steps_per_second = batch.description["turns_per_second"] / self.config["frame_skip"]
        self.metadata = {**self.metadata, "render_fps": max(1, round(steps_per_second))}

    def _choose_render_mode(self, mode: str | None) -> None:
        if mode not in (None, "rgb_array"):
            raise RefusedError(f"`render_mode` cannot be {mode!r}; allowed: 'rgb_array', None")
        self.render_mode = mode

    def _can_render(self) -> bool:
        if self.render_mode is None:
            warnings.warn("render() draws nothing without render_mode='rgb_array'", stacklevel=3)
        return self.render_mode is not None

    def _ignore_options(self, names: Iterable[str]) -> None:
        if names := sorted(names):
            warnings.warn(f"reset() has no options {names}; configure() changes config keys", stacklevel=3)

    @property
    def config(self) -> dict[str, Any]:
        """Every config key, as new rounds will have it."""
        return dict(self._batch.description["config"])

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
        if name in fields:
            return fields.index(name)
        group = [index for index, field in enumerate(fields) if field.startswith(f"{name}.")]
        if not group:
            roots = ", ".join(dict.fromkeys(field.split(".")[0] for field in fields))
            raise RefusedError(f"unknown field `{name}`; allowed: {roots}, and what `fields` has under them")
        return slice(group[0], group[-1] + 1)

    def snapshot(self) -> bytes:
        """All the state, the guns' memory included, for ``restore`` in any process."""
        return self._batch.snapshot()

    def configure(self, **keys: Any) -> None:
        """Changes config keys from each environment's next round. The spaces must stay as they are."""
        self._batch.configure(keys)
