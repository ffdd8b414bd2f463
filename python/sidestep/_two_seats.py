"""What PettingZoo's parallel and turn-based forms share: one duel in which the caller plays both robots."""

import copy
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from sidestep import _seeds, _spaces
from sidestep._env import Env, Observation
from sidestep._errors import RefusedError, ResetNeeded
from sidestep._info import Info
from sidestep._seats import SEATS, for_both_seats, seat_spaces
from sidestep._wire import Array

Start = tuple[dict[str, Observation], dict[str, Info]]
Step = tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]


class TwoSeats:
    """The duel, its spaces and its state. ``duel`` has ``configure`` and the rest."""

    #: Both observations, as they were last seen.
    _state: Observation | None = None
    #: Whether it is a copy that has not yet been given battles of its own.
    _is_copy = False

    def __init__(self, **keywords: Any) -> None:
        self.duel = Env("versus", **for_both_seats({**keywords, "points": True}))
        self.metadata = {**self.duel.metadata, "name": "sidestep_versus_v0", "is_parallelizable": True}
        self.render_mode = self.duel.render_mode
        self.possible_agents = list(SEATS)
        self.agents: list[str] = []
        self.duel._on_restore = weakref.WeakMethod(self._restored)
        self._make_spaces()

    def _make_spaces(self) -> None:
        # Each has spaces of its own, since a space has its own seed.
        own = {seat: seat_spaces(self.duel.observation_space, self.duel.action_space) for seat in SEATS}
        self.observation_spaces = {seat: both[0] for seat, both in own.items()}
        self.action_spaces = {seat: both[1] for seat, both in own.items()}
        both = self.duel.observation_space
        assert isinstance(both, spaces.Box)
        self.state_space = spaces.Box(both.low, both.high)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def state(self) -> Observation:
        """Red's observation and then blue's, for a centralised critic."""
        if self._state is None:
            raise ResetNeeded("call reset() before state()")
        return self._state.copy()

    def snapshot(self) -> bytes:
        """All the state, for ``restore`` in any process. An action that has not been played is left out."""
        return self.duel.snapshot()

    @property
    def np_random(self) -> np.random.Generator:
        """That of the duel."""
        return self.duel.np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self.duel.np_random = value

    @property
    def np_random_seed(self) -> int:
        """That of the duel."""
        return self.duel.np_random_seed

    def render(self, agent: str = SEATS[0]) -> Any:
        """A picture of the duel. In the player's view, it is what `agent` knows."""
        if agent not in SEATS:
            raise RefusedError(f"there is no agent {agent!r:.80}; allowed: 'red', 'blue'")
        return self.duel._batch.render(SEATS.index(agent))[0] if self.duel._can_render() else None

    def close(self) -> None:
        self.duel.close()

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Libraries make many environments by copying one, so a copy must not repeat the original's draws."""
        self.__dict__.update(state)
        self._is_copy = True
        self.duel._on_restore = weakref.WeakMethod(self._restored)
        self._make_spaces()

    def __copy__(self) -> "TwoSeats":
        """Two that shared one duel would each miss what the other did to it."""
        return copy.deepcopy(self)

    def _reset(self, seed: int | None) -> Start:
        if seed is None and self._is_copy:
            seed = _seeds.fresh()
        observations, info = self.duel.reset(seed=seed)
        self._stand_at(observations, info, is_over=False)
        return by_agent(observations), infos(info)

    def _step(self, actions: Mapping[str, Any]) -> Step:
        joined = np.concatenate([self._shaped(seat, actions[seat]).ravel() for seat in SEATS])
        observations, red, terminated, truncated, info = self.duel.step(joined)
        self._state = observations.copy()
        rewards = dict(zip(SEATS, (red, 0.0 - red), strict=True))
        ends = dict.fromkeys(SEATS, terminated), dict.fromkeys(SEATS, truncated)
        return by_agent(observations), rewards, *ends, infos(info)

    def _stand_at(self, observations: Observation, info: Info, *, is_over: bool) -> None:
        """Takes up the state that a reset or a restore has put the duel in."""
        self._state = observations.copy()
        self.agents = [] if is_over else list(SEATS)
        self._is_copy = False

    def _restored(self, snapshot: bytes, observations: Observation, info: Info) -> None:
        # The server tells that an episode is over only by refusing a step.
        try:
            self.duel.step(np.zeros(self.duel.action_space.shape or (), np.int64))
        except ResetNeeded:
            self._stand_at(observations, info, is_over=True)
        else:
            self.duel._batch.restore(snapshot)
            self._stand_at(observations, info, is_over=False)

    def _shaped(self, seat: str, action: Any) -> Array:
        part = _spaces.as_array(action, "an action", "one of `action_space`")
        if part.shape != (expected := self.action_spaces[seat].shape):
            raise RefusedError(f"the action of {seat!r} has shape {part.shape}; expected {expected}")
        return part


def by_agent(observations: Observation) -> dict[str, Observation]:
    return dict(zip(SEATS, np.split(observations, 2), strict=True))


def infos(info: Info) -> dict[str, Info]:
    return {seat: {"points": float(points)} for seat, points in zip(SEATS, info["points"], strict=True)}
