"""Many environments, stepped by one request."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from sidestep import _info, _seeds, _spaces
from sidestep._base import Base
from sidestep._batch import Batch
from sidestep._errors import RefusedError
from sidestep._info import Info
from sidestep._wire import Array, Outcome

Observations = NDArray[np.float32]
Step = tuple[Observations, Array, Array, Array, Info]


class VectorEnv(Base, gymnasium.vector.VectorEnv[Observations, ArrayLike, Array]):
    """What ``gymnasium.make_vec`` returns.

    Keywords are the game's config keys, and:

    - ``shooter``: in the duel it may also be, or list, a callable gun as `sidestep.evaluate` takes it.
    - ``endpoint``: a running server to join, in place of a private one.
    - ``threads``: the most threads that the server uses for these environments.
    - ``timeout``: the seconds to wait for a reply. By default, as long as the server lives.
    - ``teacher``: a dodger's name or a policy's path, for ``info["teacher_action"]``.
    - ``true_bullets``: True, or how many, for ``info["true_bullets"]``.
    - ``percept``: True for ``info["percept"]``.
    - ``hindsight``: True for ``info["hindsight"]``, the aims that would have hit, in ``gun`` and ``versus``.
    - ``points``: True for ``info["points"]``, both robots' in the round so far, in ``versus``.
    - ``context``: True for the shooter, the round and the episode's counts in every ``info``.
    - ``variants``: a list of dictionaries of config keys. Environment i plays number i modulo their count.
    - ``render_view``: ``"player"`` for pictures of only what the learner may know, and not the ``"truth"``.
    - ``render_size``: the height and width of pictures, by default ``(480, 640)``.
    - ``render_waves``: True for pictures of the truth with the waves that the observation tracks.
    - ``max_episode_steps``: the steps after which a round is truncated.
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
        self.num_envs = self._batch.num_envs
        self.single_observation_space = _spaces.observation_space(self._batch.description)
        self.single_action_space = _spaces.action_space(self._batch.description)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: _seeds.Seeds = None, options: Info | None = None) -> tuple[Observations, Info]:
        """Starts each environment's next episode or, if it gets a seed, that seed's first battle.

        One seed s gives environment i the seed s + i. ``options["reset_mask"]`` picks whom to reset.
        """
        mask = reset_mask(self._options(options, "reset_mask"), self.num_envs)
        arrays = self._reset(seed, mask)
        self.closed = False
        return arrays["observations"], _info.of_state(arrays, self.num_envs, mask)

    def step(self, actions: ArrayLike) -> Step:
        """Plays each environment's action. The arrays are the caller's to keep and to change."""
        return _result(self._batch.step(actions))

    def send(self, actions: ArrayLike) -> None:
        """Starts a `step`, and returns at once, so that the caller can work meanwhile."""
        self._batch.send(actions)

    def recv(self) -> Step:
        """Waits for the step that `send` started, and returns or raises what `step` would."""
        return _result(self._batch.recv())

    def restore(self, snapshot: bytes) -> tuple[Observations, Info]:
        """Goes back to a `snapshot`, config and all, and returns what `reset` would of that state."""
        arrays = self._restore(snapshot)
        self.closed = False
        return arrays["observations"], _info.of_state(arrays, self.num_envs)

    def render(self) -> Any:
        """A tuple of pictures, one for each environment. At the default size, each has 0.9 MB."""
        return tuple(self._batch.render()) if self._can_render() else None

    def close_extras(self, **_: Any) -> None:
        """Frees the environments. A later `reset` opens them again."""
        # Gymnasium 1.2 also closes one whose making was refused.
        if hasattr(self, "_batch"):
            self._batch.close()

    def __len__(self) -> int:
        return self.num_envs


def reset_mask(options: Mapping[str, Any], count: int) -> Array | None:
    """The mask among a reset's options, if there is one."""
    if (given := options.get("reset_mask")) is None:
        return None
    expected = f"bool of shape ({count},)"
    mask = _spaces.as_array(given, "`reset_mask`", expected)
    if mask.dtype != bool or mask.shape != (count,):
        raise RefusedError(f"`reset_mask` is {mask.dtype} of shape {mask.shape}; expected {expected}")
    return mask


def _result(outcome: Outcome) -> Step:
    step, others = outcome
    if not others:
        return step
    observations, rewards, terminated, truncated, counts = step
    return observations, rewards, terminated, truncated, _info.of_step(others, counts, terminated, truncated)


def _mode(name: AutoresetMode | str) -> AutoresetMode:
    """The mode of an enum, or of its name however it is written."""
    letters = "".join(filter(str.isalpha, str(getattr(name, "value", name)))).lower()
    for mode in AutoresetMode:
        if mode.value.lower() == letters:
            return mode
    allowed = ", ".join(mode.value for mode in AutoresetMode)
    raise RefusedError(f"`autoreset_mode` cannot be {name!r}; allowed: {allowed}")
