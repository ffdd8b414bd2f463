"""``Versus-v0`` with both seats outside, for PettingZoo. It needs the extra ``sidestep[pettingzoo]``."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv as _ParallelEnv

from sidestep import _spaces
from sidestep._env import Env, Observation
from sidestep._errors import RefusedError, ResetNeeded
from sidestep._info import Info
from sidestep._seats import SEATS, SeatsEnv, for_both_seats, seat_spaces

__all__ = ["ParallelEnv", "SeatsEnv", "parallel_env", "vector_env"]

Step = tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]


def parallel_env(**keywords: Any) -> "ParallelEnv":
    """One duel between the agents ``"red"`` and ``"blue"``. It takes the keywords of ``Versus-v0``."""
    return ParallelEnv(**keywords)


def vector_env(duels: int = 1, **keywords: Any) -> SeatsEnv:
    """Many of them at the vector environment's speed, with a row for each robot."""
    return SeatsEnv(duels, **keywords)


class ParallelEnv(_ParallelEnv[str, Observation, Any]):
    """Each agent's ``info`` has its ``points`` in the round. ``duel`` has ``snapshot`` and the rest."""

    def __init__(self, **keywords: Any) -> None:
        self.duel = Env("versus", **for_both_seats({**keywords, "points": True}))
        self.metadata = {**self.duel.metadata, "name": "sidestep_versus_v0"}
        self.render_mode = self.duel.render_mode
        self.possible_agents = list(SEATS)
        self.agents: list[str] = []
        # Each has spaces of its own, since a space has its own seed.
        own = {seat: seat_spaces(self.duel.observation_space, self.duel.action_space) for seat in SEATS}
        self.observation_spaces = {seat: both[0] for seat, both in own.items()}
        self.action_spaces = {seat: both[1] for seat, both in own.items()}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        """Starts the next episode or, with a seed, that seed's first battle. It has no options."""
        observations, info = self.duel.reset(seed=seed)
        self.agents = list(SEATS)
        return _by_agent(observations), _infos(info)

    def step(self, actions: Mapping[str, Any]) -> Step:
        """Plays both robots' actions. What one gains, the other loses."""
        if not self.agents:
            raise ResetNeeded("there is no episode under way; call reset()")
        observations, red, terminated, truncated, info = self.duel.step(self._joined(actions))
        if terminated or truncated:
            self.agents = []
        rewards = dict(zip(SEATS, (red, 0.0 - red), strict=True))
        ends = dict.fromkeys(SEATS, terminated), dict.fromkeys(SEATS, truncated)
        return _by_agent(observations), rewards, *ends, _infos(info)

    def render(self) -> Any:
        """A picture of the truth."""
        return self.duel.render()

    def close(self) -> None:
        self.duel.close()

    def _joined(self, actions: Mapping[str, Any]) -> Any:
        if not isinstance(actions, Mapping) or set(actions) != set(SEATS):
            raise RefusedError(
                f"the actions cannot be {actions!r:.80}; allowed: one for 'red' and one for 'blue'"
            )
        parts = [_spaces.as_array(actions[seat], "an action", "one of `action_space`") for seat in SEATS]
        for seat, part in zip(SEATS, parts, strict=True):
            if part.shape != (expected := self.action_spaces[seat].shape):
                raise RefusedError(f"the action of {seat!r} has shape {part.shape}; expected {expected}")
        return np.concatenate([part.ravel() for part in parts])


def _by_agent(observations: Observation) -> dict[str, Observation]:
    return dict(zip(SEATS, np.split(observations, 2), strict=True))


def _infos(info: Info) -> dict[str, Info]:
    return {seat: {"points": float(points)} for seat, points in zip(SEATS, info["points"], strict=True)}
