"""Many environments, stepped by one request."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from sidestep import _seeds, _spaces
from sidestep._base import Base
from sidestep._batch import COUNTS, EXTRAS, Batch
from sidestep._errors import RefusedError
from sidestep._wire import Array, Arrays

Observations = NDArray[np.float32]
Info = dict[str, Any]


class VectorEnv(Base, gymnasium.vector.VectorEnv[Observations, ArrayLike, Array]):
    """What ``gymnasium.make_vec`` returns.

    Keywords are the game's config keys, and:

    - ``endpoint``: a running server to join, in place of a private one.
    - ``threads``: the most threads that the server uses for these environments.
    - ``timeout``: the seconds to wait for a reply. By default, as long as the server lives.
    - ``teacher``: a handcrafted dodger, whose action for each state is ``info["teacher_action"]``.
    - ``true_bullets``: True, or how many, for ``info["true_bullets"]``.
    - ``percept``: True for ``info["percept"]``.
    """

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: str = "duel",
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        **keywords: Any,
    ) -> None:
        self._choose_render_mode(render_mode)
        self.autoreset_mode = _mode(autoreset_mode)
        self._attach(Batch(game, num_envs, self.autoreset_mode.name, **keywords))
        self.metadata["autoreset_mode"] = self.autoreset_mode
        self.num_envs = self._batch.rows
        self.single_observation_space = _spaces.observation_space(self._batch.description)
        self.single_action_space = _spaces.action_space(self._batch.description)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: _seeds.Seeds = None, options: Info | None = None) -> tuple[Observations, Info]:
        """Starts each environment's next episode or, if it gets a seed, that seed's first battle.

        One seed s gives environment i the seed s + i. ``options["reset_mask"]`` picks whom to reset.
        """
        options = options or {}
        self._ignore_options(options.keys() - {"reset_mask"})
        mask = None if options.get("reset_mask") is None else np.asarray(options["reset_mask"])
        if mask is not None and (mask.dtype != bool or mask.shape != (self.num_envs,)):
            expected = f"bool of shape ({self.num_envs},)"
            raise RefusedError(f"`reset_mask` is {mask.dtype} of shape {mask.shape}; expected {expected}")
        arrays = self._batch.reset(seed, mask)
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        return arrays["observations"], self._extras(arrays, mask)

    def step(self, actions: ArrayLike) -> tuple[Observations, Array, Array, Array, Info]:
        """Plays each environment's action. The arrays are the caller's to keep and to change."""
        rounds, arrays = self._batch.step(actions)
        terminated, truncated = arrays["terminated"], arrays["truncated"]
        info = self._extras(arrays)
        if rounds:
            rows = np.array(rounds["rows"])
            counts = {name: np.array(rounds[name], dtype) for name, dtype in COUNTS.items()}
            if "final_observations" in arrays:
                over = terminated[rows] | truncated[rows]
                info |= self._finals(arrays, rows[over], {name: one[over] for name, one in counts.items()})
                rows, counts = rows[~over], {name: one[~over] for name, one in counts.items()}
            info |= self._scatter(rows, counts)
        return arrays["observations"], arrays["rewards"], terminated, truncated, info

    def restore(self, snapshot: bytes) -> tuple[Observations, Info]:
        """Goes back to a `snapshot`, config and all, and returns what `reset` would of that state."""
        arrays = self._batch.restore(snapshot)
        return arrays["observations"], self._extras(arrays)

    def render(self) -> Any:
        """A tuple of pictures, one for each environment and 0.9 MB each."""
        return tuple(self._batch.render()) if self._can_render() else None

    def close_extras(self, **_: Any) -> None:
        """Frees the environments, and stops their private server."""
        # Gymnasium 1.2 also closes one whose making was refused.
        if hasattr(self, "_batch"):
            self._batch.connection.close()

    def _extras(self, arrays: Arrays, mask: Array | None = None) -> Info:
        extras = {name: arrays[name] for name in EXTRAS if name in arrays}
        if mask is not None:
            return self._scatter(np.flatnonzero(mask), {name: one[mask] for name, one in extras.items()})
        return extras | {f"_{name}": np.ones(self.num_envs, bool) for name in extras}

    def _finals(self, arrays: Arrays, rows: Array, counts: Arrays) -> Info:
        """What a same-step reset hides of the episodes that ended in `rows`."""
        observations = np.fromiter(arrays["final_observations"], object, len(rows))
        extras = {name: arrays[f"final_{name}"] for name in EXTRAS if name in arrays}
        info = self._scatter(rows, {"final_obs": observations})
        return info | {
            "final_info": self._scatter(rows, extras | counts),
            "_final_info": info["_final_obs"].copy(),
        }

    def _scatter(self, rows: Array, columns: Arrays) -> Info:
        """Each column of values for `rows` as an array over all environments, beside its mask."""
        info: Info = {}
        mask = np.zeros(self.num_envs, bool)
        mask[rows] = True
        for name, values in columns.items() if len(rows) else ():
            blank = np.empty if values.dtype == object else np.zeros
            info[name] = blank((self.num_envs, *values.shape[1:]), values.dtype)
            info[name][rows] = values
            info[f"_{name}"] = mask.copy()
        return info


def _mode(name: AutoresetMode | str) -> AutoresetMode:
    """The mode of an enum, or of its name however it is written."""
    letters = "".join(filter(str.isalpha, str(getattr(name, "value", name)))).lower()
    for mode in AutoresetMode:
        if mode.value.lower() == letters:
            return mode
    allowed = ", ".join(mode.value for mode in AutoresetMode)
    raise RefusedError(f"`autoreset_mode` cannot be {name!r}; allowed: {allowed}")
