"""The stored snapshots and pickles, and the environments that each opens in."""

import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import gymnasium as gym
import sidestep  # noqa: F401

HERE = Path(__file__).parent

Keys = dict[str, Any]
DUEL, ARENA = "sidestep/Duel-v0", "sidestep/Arena-v0"
GUN, VERSUS = "sidestep/Gun-v0", "sidestep/Versus-v0"
GUNS = "head-on linear circular random guess-factor pattern knn anti-surfer virtual-guns".split()  # noqa: SIM905
FULL_DUEL = {"shooter_movement": "orbit", "dodger_gun": "linear", "power": [0.5, 3]}
OWN_WEAPONS = {
    "weapons": [{"name": "rocket", "speed": 500}, {"name": "fan", "range": 500, "missiles": 5, "spread": 40}],
    "running_speed": 400,
    "hunters": 3,
    "teacher": "brainworks:eagerness=5:hold=8",
}


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A stored snapshot. `keys` are the keywords that a restore must match, and it brings the others."""

    file: str
    env_id: str
    envs: int
    keys: Keys = field(default_factory=dict)

    def blank(self, **keys: Any) -> Any:
        """Environments that it can be restored into. They show the truth too, which no snapshot asks for."""
        shown = {"true_bullets": 8, "percept": True}
        return gym.make_vec(self.env_id, self.envs, **self.keys | shown | keys)

    def open(self) -> Any:
        envs = self.blank()
        envs.restore((HERE / self.file).read_bytes())
        return envs


@dataclass(frozen=True)
class Pickle:
    """A stored pickle."""

    file: str

    def open(self) -> Any:
        return pickle.loads((HERE / self.file).read_bytes())


def format_1() -> dict[str, tuple[str, int, Keys]]:
    """The snapshots of states-1/ by name: the id, the steps played before it, and the keywords."""
    cases = {}
    observations, movements = ("waves", "scan", "oracle"), ("still", "orbit", "random", "ram")
    for offset, rules in enumerate(("classic", "tank-royale")):
        for turn, gun in enumerate(GUNS, offset):
            keys = {
                "rules": rules,
                "shooter": gun,
                "observation": observations[turn % 3],
                "action": ("drive", "orbit", "continuous")[turn // 3 % 3],
                "reward": ("energy", "hits", "near-miss")[turn // 2 % 3],
                "shooter_movement": movements[turn % 4],
                "power": [1, 3],
                "max_turns": 200,
            }
            cases[f"{rules}-{gun}"] = DUEL, 350, keys
        keys = FULL_DUEL | {"rules": rules, "shooter": "circular", "dodger_gun": "anti-surfer"}
        cases[f"{rules}-dodger-gun"] = DUEL, 200, keys | {"field": [400, 500], "frame_skip": 2}
    # Every memory of every gun is full, and has begun to forget.
    keys = {"shooter": "virtual-guns", "power": 0.1, "gun_cooling_rate": 0.5, "frame_skip": 10}
    cases["full-memories"] = DUEL, 650, keys | {"episode": "battle"}
    for teacher in ("still", "random", "gun-prediction", "surfer", "goto-surfer", "oracle"):
        keys = FULL_DUEL | {"teacher": teacher, "shooter": "random", "max_turns": 200}
        cases[f"teacher-{teacher}"] = DUEL, 330, keys
    aims, maps = ("direct", "leading", "anticipating", "herder"), ("open", "rooms", "generated", "ledges")
    teachers = ("straight", "greedy", "uniform", "brainworks:reaction=3")
    for aim, map_name, teacher in zip(aims, maps, teachers, strict=True):
        keys = {"shooter": aim, "map": map_name, "teacher": teacher, "hunters": 3, "max_turns": 150}
        cases[f"arena-{aim}"] = ARENA, 230, keys
    # Taken between an episode's last step and its reset.
    cases["episode-over"] = DUEL, 100, {"shooter": "linear", "max_turns": 100, "true_bullets": True}
    return cases


def each_against(key: str, *opponents: str) -> Keys:
    return {"variants": [{key: opponent} for opponent in opponents]}


def half_ahead(observations: Any) -> list[float]:
    """A callable gun. A stored pickle knows it by this name."""
    return [0.5] * len(observations)


CALLABLE_GUN = Snapshot("states-2/callable-gun.bin", DUEL, 1, {"shooter": {"mine": half_ahead}})
PLAYER_VIEW = Snapshot(
    "states-2/player-view.bin", DUEL, 1, {"render_mode": "rgb_array", "render_view": "player"}
)

#: Snapshots from well into a battle, with the steps played before each and the keywords it brings.
DEEP: dict[Snapshot, tuple[int, Keys]] = {
    Snapshot("states-2/deep-surf.bin", DUEL, 3, {"observation": "surf"}): (
        500,
        {"shooter": "generated", "frame_skip": 3},
    ),
    Snapshot("states-2/deep-waves.bin", DUEL, 4): (
        1500,
        each_against("shooter", "guess-factor", "pattern", "knn", "anti-surfer"),
    ),
    Snapshot("states-2/deep-gun.bin", GUN, 3): (
        45,
        each_against("dodger", "surfer", "goto-surfer", "neural-surfer"),
    ),
    Snapshot("states-2/deep-turns.bin", GUN, 1, {"gunsight": "turns"}): (30, {"dodger": "surfer"}),
    Snapshot("states-2/deep-versus.bin", VERSUS, 2): (
        1000,
        each_against("opponent", "surfer+knn", "champion"),
    ),
    Snapshot("states-2/deep-penumbras.bin", VERSUS, 1): (1000, {"opponent": "champion"}),
    Snapshot("states-2/deep-unaided.bin", DUEL, 1, {"observation": "unaided", "teacher": "unaided"}): (
        500,
        {"shooter": "guess-factor"},
    ),
    Snapshot("states-2/deep-direct.bin", VERSUS, 2, {"action": "direct"}): (
        300,
        each_against("opponent", "generated:kind=routine+generated", "generated:kind=surfer+generated"),
    ),
    Snapshot("states-2/deep-both-seats.bin", VERSUS, 1, {"seats": 2, "observation": "surf"}): (1000, {}),
    # These were taught by the gun that is now `learned-1`.
    Snapshot("states-2/first-gun-teacher.bin", GUN, 2, {"teacher": "learned"}): (45, {"dodger": "random"}),
    Snapshot("states-2/first-gun-robot-teacher.bin", VERSUS, 1, {"teacher": "random+learned"}): (
        500,
        {"opponent": "random+linear"},
    ),
    # These were taught by the dodger that is now `learned-2` and the robot that is now `learned-1`.
    Snapshot("states-2/second-dodger-teacher.bin", DUEL, 2, {"teacher": "learned"}): (
        300,
        {"shooter": "linear"},
    ),
    Snapshot("states-2/second-dodger-robot-teacher.bin", VERSUS, 1, {"teacher": "learned+learned"}): (
        500,
        {"opponent": "random+linear"},
    ),
    Snapshot("states-2/first-robot-teacher.bin", VERSUS, 1, {"teacher": "learned"}): (
        500,
        {"opponent": "random+linear"},
    ),
    Snapshot("states-2/own-weapons.bin", ARENA, 1, {"teacher": OWN_WEAPONS["teacher"]}): (100, OWN_WEAPONS),
    PLAYER_VIEW: (150, {"shooter": "linear", "dodger_gun": "linear"}),
    CALLABLE_GUN: (100, {}),
    Snapshot("states-2/expected-hits.bin", DUEL, 1): (
        100,
        {"shooter": HERE / "policy-1-turns.safetensors", "reward": "expected-hits"},
    ),
    Snapshot("states-2/frozen-gun.bin", DUEL, 1): (100, {"shooter": "generated:frozen=on"}),
    Snapshot("states-2/goal-and-unaided.bin", GUN, 2): (
        8,
        each_against("dodger", "generated:kind=points", "unaided"),
    ),
}
#: Pickles of those snapshots' environments, where Python holds something of its own.
PICKLED = {
    Pickle(snapshot.file.replace(".bin", ".pickle")): snapshot for snapshot in (CALLABLE_GUN, PLAYER_VIEW)
}

#: The other snapshots of states-2/ by name, each with its id and the keywords that a restore must match.
FORMAT_2: dict[str, tuple[str, Keys]] = {
    "variants": (DUEL, {}),
    "policy-teacher": (DUEL, {"teacher": HERE / "policy-1.safetensors"}),
    "paced-teacher": (DUEL, {"teacher": "goto-surfer"}),
    "heard": (DUEL, {"observation": "heard"}),
    "surf": (DUEL, {"observation": "surf"}),
    "neural-teacher": (DUEL, {"teacher": "neural-surfer"}),
    "arena": (ARENA, {"teacher": "learned-1"}),
    "policy-shooter": (DUEL, {}),
    "gun": (GUN, {"power": [1, 3]}),
    "versus": (VERSUS, {}),
    "versus-halves": (VERSUS, {"gun": "linear"}),
    "champion": (VERSUS, {}),
    "both-seats": (VERSUS, {"seats": 2}),
}

STATES: list[Snapshot | Pickle] = [
    Snapshot("duel-snapshot-1.bin", DUEL, 1, {"teacher": "surfer"}),
    Snapshot("tank-royale-snapshot-1.bin", DUEL, 1, {"observation": "scan", "teacher": "goto-surfer"}),
    Snapshot("arena-snapshot-1.bin", ARENA, 1, {"teacher": "brainworks"}),
    Snapshot(
        "teacher-with-memory-snapshot-2.bin",
        DUEL,
        2,
        {"teacher": HERE / "policy-2.safetensors", "observation": "scan", "action": "continuous"},
    ),
    *(Snapshot(f"states-1/{name}.bin", env_id, 1, keys) for name, (env_id, _, keys) in format_1().items()),
    *(Pickle(f"states-1/{name}.pickle") for name in ("duel", "duels", "arena")),
    *(Snapshot(f"states-2/{name}.bin", env_id, 2, keys) for name, (env_id, keys) in FORMAT_2.items()),
    *(Pickle(f"states-2/{name}.pickle") for name in FORMAT_2),
    *DEEP,
    *PICKLED,
]
