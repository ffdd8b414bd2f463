"""One environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from sidestep import _seeds, _spaces
from sidestep._base import Base
from sidestep._batch import COUNTS, EXTRAS, Batch
from sidestep._errors import RefusedError
from sidestep._wire import Arrays

Observation = NDArray[np.float32]


class Env(Base, gymnasium.Env[Observation, Any]):
    """What ``gymnasium.make`` returns. It takes the keywords of `VectorEnv` but ``autoreset_mode``."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 30}  # noqa: RUF012

    def __init__(self, game: str = "duel", *, render_mode: str | None = None, **keywords: Any) -> None:
        self._choose_render_mode(render_mode)
        self._attach(Batch(game, 1, "disabled", **keywords))
        self.observation_space = _spaces.observation_space(self._batch.description)
        self.action_space = _spaces.action_space(self._batch.description)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts the next episode or, with a seed, that seed's first battle."""
        self._ignore_options(options or {})
        super().reset(seed=None if seed is None else _seeds.whole(seed))
        return _present(self._batch.reset(seed))

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays `action` for ``frame_skip`` turns, or to the end of the round."""
        action = np.asarray(action)
        if action.shape != self.action_space.shape:
            raise RefusedError(f"the action has shape {action.shape}; expected {self.action_space.shape}")
        rounds, arrays = self._batch.step(action[None])
        observation, info = _present(arrays)
        if rounds:
            info.update({name: rounds[name][0] for name in COUNTS})
        terminated, truncated = arrays["terminated"].item(), arrays["truncated"].item()
        return observation, arrays["rewards"].item(), terminated, truncated, info

    def restore(self, snapshot: bytes) -> tuple[Observation, dict[str, Any]]:
        """Goes back to a `snapshot`, config and all, and returns what `reset` would of that state."""
        return _present(self._batch.restore(snapshot))

    def render(self) -> Any:
        """A picture of the truth, bullets included: 480 by 640 by 3 bytes."""
        return self._batch.render()[0] if self._can_render() else None

    def close(self) -> None:
        """Frees the environment, and stops its private server."""
        self._batch.connection.close()


def _present(arrays: Arrays) -> tuple[Observation, dict[str, Any]]:
    return arrays["observations"][0], {name: arrays[name][0] for name in EXTRAS if name in arrays}
