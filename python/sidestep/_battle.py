"""One battle and its score, whether a person or a built-in dodger plays it."""

from typing import Any

from sidestep._env import Env
from sidestep._info import COUNTS


class Battle:
    """The first battle of `seed`, at its start. `keywords` are those of `Env`."""

    def __init__(self, game: str, seed: int, **keywords: Any) -> None:
        self.game = game
        keywords |= {"episode": "round", "context": True}
        self.env = Env(game, **keywords)
        self.turns_per_second: int = self.env._batch.description["turns_per_second"]
        _, self.info = self.env.reset(seed=seed)
        self._earlier_rounds = dict.fromkeys(COUNTS, 0)

    @property
    def is_round_over(self) -> bool:
        return bool(self.info["round_ended"])

    @property
    def rounds_played(self) -> int:
        """The rounds that have ended."""
        return int(self.info["round"]) + self.is_round_over

    @property
    def is_over(self) -> bool:
        return bool(self.rounds_played == self.env.config["rounds"])

    @property
    def clock(self) -> int:
        """The turns so far. As in the league, a round that has ended counts for its full time."""
        unfinished = 0 if self.is_round_over else self.info["turn"]
        return int(self.rounds_played * self.env.config["max_turns"] + unfinished)

    def counts(self) -> dict[str, Any]:
        """The shots, hits, damage and goals so far."""
        return {name: count + self.info[f"episode_{name}"] for name, count in self._earlier_rounds.items()}

    def step(self, action: Any) -> None:
        *_, self.info = self.env.step(action)

    def start_next_round(self) -> None:
        self._earlier_rounds = self.counts()
        _, self.info = self.env.reset()

    def follow_teacher(self, clock: int) -> None:
        """Plays the teacher's actions until the `clock` of another player's battle."""
        while self.clock < clock:
            if self.is_round_over:
                self.start_next_round()
            self.step(self.info["teacher_action"])
