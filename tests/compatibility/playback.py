"""Plays stored environments by a fixed script of actions, and notes what they show."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]

FUTURE_STEPS = 400
#: A record covers about four shots of each gun, which is enough for a lost memory to move one. A longer
#: record would give last digits the time to change a surfer's choice, and the whole battle with it.
RECORD_STEPS, RECORD_SHOTS = 64, 4
#: A record has the wide arrays only as they are restored, and at so many later steps.
SAMPLES = 4
WIDE = ("observations", "true_bullets", "percept")
INFO = ("teacher_action", "true_bullets", "percept", "shots", "hits", "damage", "goals")


def play(env: Any, steps: int) -> Iterator[Arrays]:
    """What each step of the script returns."""
    space = env.action_space
    single = getattr(env, "single_action_space", space)
    for step in range(steps):
        beat = step // 13 * 7
        if isinstance(single, gym.spaces.Box):
            action = np.float32([beat % 5 / 2 - 1, beat % 3 - 1])
        else:
            action = beat % (single.nvec if single.shape else single.n)
        observations, rewards, terminated, truncated, info = env.step(np.broadcast_to(action, space.shape))
        yield _arrays(info, observations=observations, rewards=rewards, ends=[terminated, truncated])
        if isinstance(env, gym.Env) and (terminated or truncated):
            env.reset()


def future(env: Any) -> str:
    """A digest of every bit that a long run of the script returns."""
    digest = hashlib.sha256()
    for arrays in play(env, FUTURE_STEPS):
        for array in arrays.values():
            digest.update(array.tobytes())
    return digest.hexdigest()[:16]


def record(env: Any) -> Arrays:
    """What `env` shows as it stands and over a short run of the script. The first axis is time."""
    # Only a restore shows an environment without changing it.
    observations, info = env.unwrapped.restore(env.unwrapped.snapshot())
    steps = RECORD_SHOTS if "dodger" in env.unwrapped.config else RECORD_STEPS
    moments = [_arrays(info, observations=observations), *play(env, steps)]
    samples = moments[:: steps // SAMPLES]
    wide = {name: np.float32([moment[name] for moment in samples]) for name in WIDE if name in moments[0]}
    narrow = ("rewards", "ends", "teacher_action")
    series = {name: [moment[name] for moment in moments if name in moment] for name in narrow}
    return wide | {name: np.float32(values) for name, values in series.items() if values}


def record_path(file: str) -> Path:
    """Where the release's record of a stored file lies."""
    return Path(__file__).parent / "records" / f"{file.replace('/', '-')}.npz"


def _arrays(info: dict[str, Any], **results: Any) -> Arrays:
    shown = results | {name: info[name] for name in INFO if name in info}
    return {name: np.asarray(value) for name, value in shown.items()}
