"""One duel in PettingZoo's turn-based form."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from sidestep._env import Env, Observation
from sidestep._errors import RefusedError, ResetNeeded
from sidestep._info import Info
from sidestep._parallel import ParallelEnv
from sidestep._seats import SEATS
from sidestep._wire import Array

_RED, _BLUE = SEATS


class TurnEnv(AECEnv[str, Observation, Any]):  # type: ignore[misc]
    """Red chooses and then blue, who is not shown red's choice. Then both actions are played at once."""

    def __init__(self, **keywords: Any) -> None:
        self._parallel = ParallelEnv(**keywords)
        self.metadata = self._parallel.metadata
        self.render_mode = self._parallel.render_mode
        self.possible_agents = list(SEATS)
        self.agents: list[str] = []
        self._reds_action: Array | None = None

    @property
    def duel(self) -> Env:
        """``Versus-v0`` with both seats outside, which has ``configure`` and the rest."""
        return self._parallel.duel

    @property
    def observation_spaces(self) -> dict[str, spaces.Space[Any]]:
        return self._parallel.observation_spaces

    @property
    def action_spaces(self) -> dict[str, spaces.Space[Any]]:
        return self._parallel.action_spaces

    @property
    def state_space(self) -> spaces.Box:
        return self._parallel.state_space

    @property
    def np_random(self) -> np.random.Generator:
        return self.duel.np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self.duel.np_random = value

    @property
    def np_random_seed(self) -> int:
        return self.duel.np_random_seed

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the next episode or, with a seed, that seed's first battle. It has no options."""
        self._begin(self._parallel.reset(seed, options)[1])

    def observe(self, agent: str) -> Observation:
        return np.split(self.state(), 2)[SEATS.index(agent)]

    def state(self) -> Observation:
        """Red's observation and then blue's, for a centralised critic."""
        return self._parallel.state()

    def step(self, action: Any) -> None:
        """Takes the action of ``agent_selection``, which is None once the episode is over."""
        if not self.agents:
            raise ResetNeeded("there is no episode under way; call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise RefusedError(f"the episode is over for {agent!r}; allowed: the action None")
            self._was_dead_step(action)
        elif agent == _RED:
            self._hold(action)
        else:
            self._play(action)

    def snapshot(self) -> bytes:
        """The state before red's choice, for `restore` in any process."""
        return self._parallel.snapshot()

    def restore(self, snapshot: bytes) -> None:
        """Goes back to a `snapshot`, where it is red's turn."""
        self._begin(self._parallel.restore(snapshot)[1])

    def render(self) -> Any:
        """A picture of the truth."""
        return self._parallel.render()

    def close(self) -> None:
        self._parallel.close()

    def _begin(self, infos: dict[str, Info]) -> None:
        self.agents = list(self._parallel.agents)
        self.agent_selection: str = _RED
        self._skip_agent_selection = None
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos = {agent: infos[agent] for agent in self.agents}

    def _hold(self, action: Any) -> None:
        # The server would refuse it only in blue's turn, when red can no longer choose again.
        array = self._parallel._shaped(_RED, action)
        space = self.action_spaces[_RED]
        counts = space.nvec if isinstance(space, spaces.MultiDiscrete) else space.n  # type: ignore[attr-defined]
        if array.dtype.kind not in "biuf" or not ((array >= 0) & (array < counts) & (array % 1 == 0)).all():
            raise RefusedError(f"the action of {_RED!r} cannot be {action!r:.80}; allowed: one of {space}")
        self._reds_action = array.astype(np.int64)
        self._cumulative_rewards[_RED] = 0.0
        self._clear_rewards()
        self.agent_selection = _BLUE

    def _play(self, action: Any) -> None:
        outcome = self._parallel.step({_RED: self._reds_action, _BLUE: action})
        _, self.rewards, self.terminations, self.truncations, self.infos = outcome
        self._cumulative_rewards = dict(self.rewards)
        self.agent_selection = _RED
