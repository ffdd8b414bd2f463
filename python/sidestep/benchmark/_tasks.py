"""The benchmark's tasks. A published one never changes: a change is a new task, with the next version."""

import copy
import dataclasses
import numbers
from collections.abc import Mapping
from typing import Any

from sidestep._errors import RefusedError
from sidestep._evaluate import one_of

_TRAINING_SEEDS, _TEST_SEEDS = (0, 2**31), (2**31, 2**32)
_RUNS = 2**32


@dataclasses.dataclass(frozen=True)
class Task:
    """What a learner trains on, for how long, and how it is tested."""

    name: str
    game: str
    #: The config keys of both training and the test.
    config: Mapping[str, Any]
    #: The key that holds the seeds of the generated opponents, if it has those.
    seeds_key: str | None
    #: The figure of the league that is the score.
    measure: str
    lower_is_better: bool
    #: The budget of one training run, over all of its environments.
    turns: int
    #: What one step costs of that budget.
    turns_per_step: int

    @property
    def env_id(self) -> str:
        """The id that ``gymnasium.make`` takes, with the keywords of `training_config`."""
        return f"sidestep/{self.game.title()}-v0"

    @property
    def steps(self) -> int:
        """The budget in steps."""
        return self.turns // self.turns_per_step

    def training_config(self, run: int) -> dict[str, Any]:
        """The config keys of the training run of this number."""
        if isinstance(run, bool) or not isinstance(run, numbers.Integral) or not 0 <= int(run) < _RUNS:
            raise RefusedError(f"`run` cannot be {run!r:.80}; allowed: a whole number from 0 to {_RUNS - 1}")
        # The key `run` is part of every draw, and 0 is the test's. So no seed gives its starts or maps.
        return self._config(_TRAINING_SEEDS, int(run) + 1)

    def test(self) -> dict[str, Any]:
        """The keywords with which `sidestep.evaluate` plays the test."""
        return {"game": self.game, "battles": 100, "seed": 1, **self._config(_TEST_SEEDS, 0)}

    def _config(self, seeds: tuple[int, int], run: int) -> dict[str, Any]:
        opponents = {self.seeds_key: list(seeds)} if self.seeds_key else {}
        # Any reset ends a battle that is an episode, so one with a seed makes no opponent forget sooner.
        return {**self.config, **opponents, "episode": "battle", "run": run}


def _dodging(observation: str) -> Task:
    return Task(
        name=f"dodge-{observation}-v1",
        game="duel",
        config={
            "shooter": "generated",
            "observation": observation,
            "action": "drive",
            "frame_skip": 3,
            "reward": "energy",
        },
        seeds_key="gun_seeds",
        measure="hit_rate",
        lower_is_better=True,
        turns=6_000_000,
        turns_per_step=3,
    )


_TASKS = [
    _dodging("scan"),
    _dodging("heard"),
    _dodging("surf"),
    Task(
        name="aim-v1",
        game="gun",
        config={"dodger": "generated", "frame_skip": 1, "reward": "hits"},
        seeds_key="dodger_seeds",
        measure="hit_rate",
        lower_is_better=False,
        turns=16_000_000,
        # A step is a shot, after which the gun cools for this long.
        turns_per_step=16,
    ),
    Task(
        name="arena-v1",
        game="arena",
        # Hunters learn nothing, so a battle is one round, and every episode has a new map.
        config={"map": "generated", "rounds": 1, "frame_skip": 2, "reward": "progress"},
        seeds_key=None,
        measure="goals_per_minute",
        lower_is_better=False,
        turns=4_000_000,
        turns_per_step=2,
    ),
]
BY_NAME = {task.name: task for task in _TASKS}


def spec(task: str) -> Task:
    """A copy of the definition of the task of this name."""
    return copy.deepcopy(BY_NAME[one_of("task", task, *BY_NAME)])
