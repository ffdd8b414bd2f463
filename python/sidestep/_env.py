"""One environment."""

import weakref
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from sidestep import _info, _keys, _seeds, _spaces
from sidestep._base import Base
from sidestep._batch import Batch
from sidestep._errors import RefusedError
from sidestep._info import Info
from sidestep._wire import Array, Arrays, Outcome

Observation = NDArray[np.float32]
Step = tuple[Observation, float, bool, bool, Info]


class Env(Base, gymnasium.Env[Observation, Any]):
    """What ``gymnasium.make`` returns. It takes the keywords of `VectorEnv` but ``autoreset_mode``."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 30}  # noqa: RUF012
    #: Tells a PettingZoo environment that is built on this one. It is weak, so that dropping that frees both.
    _on_restore: "weakref.WeakMethod[Callable[[bytes, Observation, Info], None]] | None" = None

    def __init__(self, game: str = "duel", *, render_mode: str | None = None, **keywords: Any) -> None:
        self._choose_render_mode(render_mode)
        self._attach(Batch(game, 1, "disabled", **keywords))
        self.observation_space = _spaces.observation_space(self._batch.description)
        self.action_space = _spaces.action_space(self._batch.description)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts the next episode or, with a seed, that seed's first battle."""
        # Minari passes on its own option, which is the way to keep it from reseeding every episode.
        self._options(options, "minari_autoseed")
        return _present(self._reset(None if seed is None else _seeds.whole(seed)))

    def step(self, action: Any) -> Step:
        """Plays `action` for ``frame_skip`` turns, or to the end of the round."""
        return _result(self._batch.step(self._as_batch(action)))

    def send(self, action: Any) -> None:
        """Starts a `step`, and returns at once."""
        self._batch.send(self._as_batch(action))

    def recv(self) -> Step:
        """Waits for the step that `send` started."""
        return _result(self._batch.recv())

    def restore(self, snapshot: bytes) -> tuple[Observation, dict[str, Any]]:
        """Goes back to a `snapshot`, config and all, and returns what `reset` would of that state."""
        observation, info = _present(self._restore(snapshot))
        if self._on_restore and (tell := self._on_restore()):
            tell(snapshot, observation, info)
        return observation, info

    def render(self) -> Any:
        """A picture in RGB bytes, of ``render_view`` and ``render_size``. With two seats, it is red's."""
        return self._batch.render()[0] if self._can_render() else None

    def close(self) -> None:
        """Frees the environment. A later `reset` opens it again."""
        self._batch.close()

    def get_keys_to_action(self) -> _keys.KeysToAction:
        """The action for each combination of arrow keys and WASD, for ``gymnasium.utils.play.play``."""
        return _keys.controls(self._batch.game, self.config).keys_to_action()

    def has_wrapper_attr(self, name: str) -> bool:
        """Whether `name` is an attribute or a config key."""
        return hasattr(self, name) or name in self.config

    def get_wrapper_attr(self, name: str) -> Any:
        """The attribute `name`, or else that config key's value."""
        return self.config[name] if self._is_key(name) else getattr(self, name)

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """Sets the attribute `name`, or has `configure` change that config key."""
        if not self._is_key(name):
            return super().set_wrapper_attr(name, value, force=force)
        self.configure(**{name: value})
        return True

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_on_restore"}

    def _as_batch(self, action: Any) -> Array:
        array = _spaces.as_array(action, "the action", "one of `action_space`")
        if array.shape != self.action_space.shape:
            raise RefusedError(f"the action has shape {array.shape}; expected {self.action_space.shape}")
        return array[None]


def _present(arrays: Arrays) -> tuple[Observation, Info]:
    return arrays["observations"][0], _info.of_one(arrays, {})


def _result(outcome: Outcome) -> Step:
    (observations, rewards, terminated, truncated, counts), others = outcome
    info = _info.of_one(others, counts) if others or counts else {}
    return observations[0], rewards.item(), terminated.item(), truncated.item(), info
