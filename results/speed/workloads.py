"""What is timed: every game, observation and kind of opponent."""

from dataclasses import dataclass, field
from typing import Any

#: Turns after which the memories of the guns and the surfers are about as large as they get.
LEARNED = 5000
#: Turns after which bullets are in flight, which is all that a player without a memory needs.
UNDER_WAY = 200


@dataclass(frozen=True)
class Workload:
    """A game under some config keys."""

    title: str
    game: str
    keys: dict[str, Any] = field(default_factory=dict)
    #: The turns that are played before the clock starts.
    warm_up: int = LEARNED
    #: A large batch has a shorter warm-up if the full one would take more seconds than this.
    patience: float = 2.5

    @property
    def turns_per_step(self) -> int:
        """A step of `gun` is a shot, which `sidestep bench` too counts as sixteen turns."""
        return 16 if self.game == "gun" else int(self.keys.get("frame_skip", 1))


DEFAULT = Workload("`Duel-v0` with its defaults", "duel", patience=10)
TRAINING = Workload(
    "`surf` against `generated` at frame skip 3, which `./x train` plays",
    "duel",
    {"observation": "surf", "shooter": "generated", "frame_skip": 3, "reward": "near-miss"},
    patience=50,
)


def observing(observation: str, warm_up: int = UNDER_WAY) -> Workload:
    keys = {"observation": observation, "shooter": "linear"}
    return Workload(f"`{observation}` against `linear`", "duel", keys, warm_up)


def against(game: str, opponent: str, warm_up: int = LEARNED) -> Workload:
    key = {"duel": "shooter", "gun": "dodger", "versus": "opponent"}[game]
    subject = "`waves`" if game == "duel" else f"`{game.title()}-v0`"
    return Workload(f"{subject} against `{opponent}`", game, {key: opponent}, warm_up)


WORKLOADS = [
    DEFAULT,
    TRAINING,
    *(observing(name) for name in ("scan", "percept", "heard", "waves", "oracle")),
    observing("surf", LEARNED),
    *(against("duel", gun) for gun in ("guess-factor", "pattern", "knn", "anti-surfer", "virtual-guns")),
    against("duel", "generated"),
    against("duel", "learned", UNDER_WAY),
    Workload(
        "`waves` against `linear`, with both robots moving and firing",
        "duel",
        {"shooter": "linear", "shooter_movement": "orbit", "dodger_gun": "linear"},
        UNDER_WAY,
    ),
    Workload(
        "`waves` against `linear`, under Tank Royale's rules",
        "duel",
        {"shooter": "linear", "rules": "tank-royale"},
        UNDER_WAY,
    ),
    Workload("`Arena-v0` with its defaults", "arena", warm_up=UNDER_WAY),
    Workload("`Gun-v0` with its defaults", "gun"),
    against("gun", "random", UNDER_WAY),
    *(against("gun", dodger) for dodger in ("surfer", "learned")),
    Workload("`Versus-v0` with its defaults", "versus"),
    against("versus", "rammer", UNDER_WAY),
    *(against("versus", robot) for robot in ("surfer+knn", "champion", "learned")),
    Workload("`Versus-v0` with two seats", "versus", {"seats": 2}, UNDER_WAY),
    Workload(
        "`Versus-v0` with two seats, `direct` and `scan`",
        "versus",
        {"seats": 2, "action": "direct", "observation": "scan"},
        UNDER_WAY,
    ),
]
