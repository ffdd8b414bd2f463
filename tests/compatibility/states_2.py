"""Snapshots of format 2, and pickles that hold them. This writes those that states-2/ lacks."""

import os
import pickle
from pathlib import Path
from typing import Any

import gymnasium as gym
import sidestep  # noqa: F401

HERE = Path(__file__).parent
FOLDER = HERE / "states-2"
DUEL, ARENA = "sidestep/Duel-v0", "sidestep/Arena-v0"
GUN, VERSUS = "sidestep/Gun-v0", "sidestep/Versus-v0"
BATTLE = {"episode": "battle", "max_turns": 70}
# A pickle keeps a path as it was given, so this is a relative one.
POLICY = os.path.relpath(HERE / "policy-1.safetensors")
GUN_POLICY = os.path.relpath(HERE / "policy-1-gun.safetensors")
ROBOT_POLICY = os.path.relpath(HERE / "policy-1-robot.safetensors")
#: By name: the id, the keywords that a restore must match, and those that a snapshot brings.
CASES: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "variants": (DUEL, {}, {"variants": [{"shooter": "linear"}, {"shooter": "knn", "power": 1} | BATTLE]}),
    "policy-teacher": (DUEL, {"teacher": POLICY}, {"shooter": "linear"}),
    "paced-teacher": (DUEL, {"teacher": "goto-surfer"}, {"shooter": "circular", "frame_skip": 3}),
    "heard": (DUEL, {"observation": "heard"}, {"shooter": "generated", "frame_skip": 2} | BATTLE),
    "surf": (DUEL, {"observation": "surf"}, {"shooter": "generated", "dodger_gun": "linear", "power": 1}),
    "neural-teacher": (DUEL, {"teacher": "neural-surfer"}, {"shooter": "generated", "frame_skip": 3}),
    "arena": (ARENA, {"teacher": "learned-1"}, {"variants": [{"map": "open"}, {"hunters": 2} | BATTLE]}),
    "policy-shooter": (DUEL, {}, {"shooter": GUN_POLICY}),
    "gun": (GUN, {"power": [1, 3]}, {"variants": [{"dodger": "random"}, {"dodger": POLICY}], "rounds": 2}),
    "versus": (VERSUS, {}, {"variants": [{"opponent": "shielder"}, {"opponent": ROBOT_POLICY}]}),
    "versus-halves": (VERSUS, {"gun": "linear"}, {"opponent": f"mirror+{GUN_POLICY}"}),
    "champion": (VERSUS, {}, {"opponent": "champion"}),
    "both-seats": (VERSUS, {"seats": 2}, {}),
}


def blank(name: str, **keys: Any) -> Any:
    """Environments that the snapshot of this name can be restored into."""
    env_id, fixed, _ = CASES[name]
    return gym.make_vec(env_id, 2, context=True, **fixed, **keys)


def played(name: str) -> Any:
    """The environments as they stood when they were stored."""
    envs = blank(name, **CASES[name][2])
    envs.reset(seed=0)
    choices = getattr(envs.single_action_space, "nvec", 9)
    for step in range(120):
        envs.step([step // 10 % choices] * 2)
    return envs


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in (name for name in CASES if not (FOLDER / f"{name}.bin").exists()):
        envs = played(name)
        (FOLDER / f"{name}.bin").write_bytes(envs.snapshot())
        (FOLDER / f"{name}.pickle").write_bytes(pickle.dumps(envs))
        envs.close()
