"""Both seats of many duels, as the rows of one vector environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from sidestep import _seeds, _spaces
from sidestep._errors import RefusedError
from sidestep._info import Info
from sidestep._vector import Observations, Step, VectorEnv, reset_mask
from sidestep._wire import Array

SEATS = ("red", "blue")
#: These would tell of one seat alone, or choose a robot for a seat that is taken.
_ONE_SIDED = ("teacher", "true_bullets", "percept", "context", "hindsight", "opponent", "seats")


def for_both_seats(keywords: dict[str, Any]) -> dict[str, Any]:
    """`keywords` as those of ``Versus-v0`` with both seats outside."""
    if names := [name for name in keywords if name.lower() in _ONE_SIDED]:
        raise RefusedError(f"`{names[0]}` cannot be given for both seats; allowed: in sidestep/Versus-v0")
    return keywords | {"seats": 2}


def seat_spaces(observations: spaces.Space[Any], actions: spaces.Space[Any]) -> list[spaces.Space[Any]]:
    """The observation and the action space of one seat, from those of both."""
    assert isinstance(observations, spaces.Box)
    assert isinstance(actions, spaces.MultiDiscrete)
    low, high, parts = (np.split(both, 2)[0] for both in (observations.low, observations.high, actions.nvec))
    return [
        spaces.Box(low, high),
        spaces.MultiDiscrete(parts) if len(parts) > 1 else spaces.Discrete(parts[0]),
    ]


class SeatsEnv(gymnasium.vector.VectorEnv[Observations, ArrayLike, Array]):
    """Row 2i is the red robot of duel i, and row 2i + 1 the blue. A policy that plays all plays itself.

    It takes the keywords of ``Versus-v0``. ``duels`` is that environment, with ``configure`` and the rest.
    """

    def __init__(self, duels: int = 1, **keywords: Any) -> None:
        self.duels = VectorEnv("versus", duels, **for_both_seats(keywords))
        self.metadata = self.duels.metadata
        self.render_mode = self.duels.render_mode
        self.num_envs = 2 * self.duels.num_envs
        own = seat_spaces(self.duels.single_observation_space, self.duels.single_action_space)
        self.single_observation_space, self.single_action_space = own
        self.observation_space, self.action_space = (batch_space(space, self.num_envs) for space in own)

    def reset(self, *, seed: _seeds.Seeds = None, options: Info | None = None) -> tuple[Observations, Info]:
        """As ``VectorEnv.reset``. A list of seeds and a ``reset_mask`` have an entry for each row.

        A duel takes red's seed, or else blue's. One seed s gives duel i the seed s + i.
        """
        if isinstance(options, Mapping) and (mask := reset_mask(options, self.num_envs)) is not None:
            options = {**options, "reset_mask": _by_duel(mask)}
        return self._present(*self.duels.reset(seed=_seeds.per_pair(seed, self.num_envs), options=options))

    def snapshot(self) -> bytes:
        """That of the duels."""
        return self.duels.snapshot()

    def restore(self, snapshot: bytes) -> tuple[Observations, Info]:
        """Goes back to a `snapshot`, and returns what `reset` would of that state."""
        return self._present(*self.duels.restore(snapshot))

    def _present(self, observations: Observations, info: Info) -> tuple[Observations, Info]:
        self.closed = False
        return observations.reshape(self.num_envs, -1), _by_seat(info)

    def step(self, actions: ArrayLike) -> Step:
        """Plays each robot's action. What one of a duel gains, the other loses."""
        array = _spaces.as_array(actions, "the actions", "one of `action_space`")
        if array.shape != self.action_space.shape:
            raise RefusedError(f"the actions have shape {array.shape}; expected {self.action_space.shape}")
        observations, red, terminated, truncated, info = self.duels.step(array.reshape(len(self.duels), -1))
        rewards = np.stack([red, 0.0 - red], axis=1).ravel()
        rows = observations.reshape(self.num_envs, -1)
        return rows, rewards, terminated.repeat(2), truncated.repeat(2), _by_seat(info)

    def render(self) -> Any:
        """A picture for each row. In the player's view, it is what that robot knows."""
        reds = self.duels.render()
        return reds and tuple(
            own for both in zip(reds, self.duels._batch.render(1), strict=True) for own in both
        )

    def close_extras(self, **_: Any) -> None:
        """Frees the duels."""
        if hasattr(self, "duels"):
            self.duels.close()

    @property
    def autoreset_mode(self) -> AutoresetMode:
        """That of the duels."""
        return self.duels.autoreset_mode

    @property
    def np_random(self) -> np.random.Generator:
        """That of the duels."""
        return self.duels.np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self.duels.np_random = value

    @property
    def np_random_seed(self) -> int | None:
        """That of the duels."""
        return self.duels.np_random_seed

    def __len__(self) -> int:
        return self.num_envs


def _by_duel(mask: Array) -> Array:
    red, blue = mask[::2], mask[1::2]
    if (split := 2 * np.flatnonzero(red != blue)).size:
        raise RefusedError(
            f"`reset_mask` has only one of the rows {split[0]} and {split[0] + 1}, which are one duel; "
            "allowed: both or neither"
        )
    return red


def _by_seat(info: Info) -> Info:
    """What `info` has of both robots, with a row for each."""
    rows: Info = {}
    if "points" in info:
        rows["points"] = info["points"].ravel()
    if "final_obs" in info:
        halves = (
            half for both in info["final_obs"] for half in ([None] * 2 if both is None else np.split(both, 2))
        )
        rows["final_obs"] = np.fromiter(halves, object)
        rows["final_info"] = _by_seat(info["final_info"])
    return rows | {f"_{name}": info[f"_{name}"].repeat(2) for name in rows}
