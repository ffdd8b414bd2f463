"""``Versus-v0`` with both seats outside, for PettingZoo. It needs the extra ``sidestep[pettingzoo]``."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from sidestep._env import Observation
from sidestep._errors import RefusedError, ResetNeeded
from sidestep._info import Info
from sidestep._seats import SEATS, SeatsEnv
from sidestep._two_seats import Start, Step, TwoSeats, by_agent, infos

__all__ = ["ParallelEnv", "SeatsEnv", "TurnEnv", "env", "parallel_env", "raw_env", "vector_env"]

_RED, _BLUE = SEATS
_NO_EPISODE = "there is no episode under way; call reset()"


class ParallelEnv(TwoSeats, pettingzoo.ParallelEnv[str, Observation, Any]):
    """One duel between the agents ``"red"`` and ``"blue"``. It takes the keywords of ``Versus-v0``.

    Each agent's ``info`` has its ``points`` in the round. ``duel`` has ``configure`` and the rest.
    """

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Start:
        """Starts the next episode or, with a seed, that seed's first battle. It has no options."""
        return self._reset(seed)

    def step(self, actions: Mapping[str, Any]) -> Step:
        """Plays both robots' actions. What one gains, the other loses."""
        if not self.agents:
            if self._state is not None and isinstance(actions, Mapping) and not actions:
                # SuperSuit's black_death steps the agents that are left, even when there are none.
                return {}, {}, {}, {}, {}
            raise ResetNeeded(_NO_EPISODE)
        if not isinstance(actions, Mapping) or set(actions) != set(SEATS):
            raise RefusedError(
                f"the actions cannot be {actions!r:.80}; allowed: one for 'red' and one for 'blue'"
            )
        _, _, terminations, truncations, _ = step = self._step(actions)
        if terminations[_RED] or truncations[_RED]:
            self.agents = []
        return step

    def restore(self, snapshot: bytes) -> Start:
        """Goes back to a `snapshot`, and returns what `reset` would of that state."""
        observations, info = self.duel.restore(snapshot)
        return by_agent(observations), infos(info)


class TurnEnv(TwoSeats, pettingzoo.AECEnv[str, Observation, Any]):
    """The same duel in turns. Red chooses and then blue, who is not shown red's choice. Then both move."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts the next episode or, with a seed, that seed's first battle. It has no options."""
        self._reset(seed)

    def observe(self, agent: str) -> Observation:
        return by_agent(self.state())[agent]

    def step(self, action: Any) -> None:
        """Takes the action of ``agent_selection``, which is None once the episode is over."""
        if not self.agents:
            raise ResetNeeded(_NO_EPISODE)
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise RefusedError(f"the episode is over for {agent!r}; allowed: the action None")
            self._was_dead_step(action)
        elif agent == _RED:
            self._hold(action)
        else:
            self._play(action)

    def render(self, agent: str | None = None) -> Any:
        """A picture of the duel. In the player's view, it is for `agent`, or for the one whose turn it is."""
        return super().render(getattr(self, "agent_selection", _RED) if agent is None else agent)

    def restore(self, snapshot: bytes) -> None:
        """Goes back to a `snapshot`, where it is red's turn."""
        self.duel.restore(snapshot)

    def _stand_at(self, observations: Observation, info: Info, *, is_over: bool) -> None:
        super()._stand_at(observations, info, is_over=is_over)
        self.agent_selection: str = _RED
        self._skip_agent_selection = None
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos = {} if is_over else infos(info)

    def _hold(self, action: Any) -> None:
        # The server would refuse it only in blue's turn, when red can no longer choose again.
        array = self._shaped(_RED, action)
        space = self.action_spaces[_RED]
        counts = space.nvec if isinstance(space, spaces.MultiDiscrete) else space.n  # type: ignore[attr-defined]
        if array.dtype.kind not in "biuf" or not ((array >= 0) & (array < counts) & (array % 1 == 0)).all():
            raise RefusedError(f"the action of {_RED!r} cannot be {action!r:.80}; allowed: one of {space}")
        self._reds_action = array.astype(np.int64)
        self._cumulative_rewards[_RED] = 0.0
        self._clear_rewards()
        self.agent_selection = _BLUE

    def _play(self, action: Any) -> None:
        step = self._step({_RED: self._reds_action, _BLUE: action})
        _, self.rewards, self.terminations, self.truncations, self.infos = step
        self._cumulative_rewards = dict(self.rewards)
        self.agent_selection = _RED


def env(**keywords: Any) -> Any:
    """A `TurnEnv` with PettingZoo's check on the order of calls."""
    return OrderEnforcingWrapper(TurnEnv(**keywords))


# The names by which PettingZoo's own environments are made.
parallel_env = ParallelEnv
"""Makes the parallel form."""
raw_env = TurnEnv
"""Makes the turn-based form, without the check that `env` adds."""
vector_env = SeatsEnv
"""Makes the vector form."""
