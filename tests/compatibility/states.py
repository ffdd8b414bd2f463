"""Snapshots and pickles of the first release, and the futures that they had there.

Run under that release, as `make.sh` does, this writes states-1/. The tests read it with later ones.
"""

import hashlib
import json
import pickle
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import sidestep  # noqa: F401

FOLDER = Path(__file__).parent / "states-1"
FUTURE_STEPS = 400
#: What a step's `info` had in the release.
INFO = ("teacher_action", "true_bullets", "percept", "shots", "hits", "damage", "goals")

Keys = dict[str, Any]
DUEL, ARENA = "sidestep/Duel-v0", "sidestep/Arena-v0"
GUNS = "head-on linear circular random guess-factor pattern knn anti-surfer virtual-guns".split()  # noqa: SIM905
FULL_DUEL = {"shooter_movement": "orbit", "dodger_gun": "linear", "power": [0.5, 3]}


def snapshots() -> dict[str, tuple[str, int, Keys]]:
    """By name: the id, the steps played before the snapshot, and the keywords."""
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


def pickled() -> dict[str, Any]:
    """By name, environments to pickle."""
    extras = {"percept": True, "true_bullets": 4, "max_turns": 200}
    return {
        "duel": gym.make(DUEL, shooter="guess-factor", teacher="random", **extras).unwrapped,
        "duels": gym.make_vec(DUEL, 3, shooter=GUNS[:4], autoreset_mode="same-step", **extras),
        "arena": gym.make(ARENA, hunters=2, **extras).unwrapped,
    }


def play(env: Any, steps: int) -> str:
    """Plays a fixed script of actions, and returns a digest of all that came back."""
    digest = hashlib.sha256()
    space = env.action_space
    for step in range(steps):
        beat = step // 13 * 7
        if isinstance(space, gym.spaces.Box):
            action = np.broadcast_to(np.float32([beat % 5 / 2 - 1, beat % 3 - 1]), space.shape)
        else:
            choices = getattr(env, "single_action_space", space).n
            action = np.full(space.shape, beat % choices)
        *results, info = env.step(action)
        for result in [*results, *(info[key] for key in INFO if key in info)]:
            digest.update(np.asarray(result).tobytes())
        if isinstance(env, gym.Env) and any(results[2:]):
            env.reset()
    return digest.hexdigest()[:16]


def main() -> None:
    futures = {}
    for seed, (name, (env_id, steps, keys)) in enumerate(snapshots().items()):
        envs: Any = gym.make_vec(env_id, 1, **keys)
        envs.reset(seed=seed)
        play(envs, steps)
        (FOLDER / f"{name}.bin").write_bytes(envs.snapshot())
        futures[f"{name}.bin"] = play(envs, FUTURE_STEPS)
        envs.close()
    for name, env in pickled().items():
        env.reset(seed=1)
        play(env, 300)
        (FOLDER / f"{name}.pickle").write_bytes(pickle.dumps(env))
        futures[f"{name}.pickle"] = play(env, FUTURE_STEPS)
        env.close()
    (FOLDER / "futures.json").write_text(json.dumps(futures, indent=2) + "\n")


if __name__ == "__main__":
    main()
