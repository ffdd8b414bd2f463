"""The ways to time Sidestep. They use the binaries in the folder of `SIDESTEP_COMMAND`."""

import json
import math
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from workloads import Workload

BINARIES = Path(os.environ["SIDESTEP_COMMAND"]).parent
#: Each step takes its actions from another place in one long random list, as in `sidestep bench`. Drawing
#: them afresh would time the generator too.
SLACK = 1 << 16
SECONDS = 0.8
TRAINING_MINUTES = 0.5


def native(workload: Workload, envs: int, warm_up: int) -> float:
    """The steps a second of `sidestep bench` on one thread."""
    flags = [f"--game={workload.game}", *(f"--set={key}={value}" for key, value in workload.keys.items())]
    flags += [f"--envs={envs}", f"--warmup={warm_up}", f"--seconds={SECONDS}", "--threads=1"]
    return float(_run("sidestep", "bench", *flags)["steps_per_second"])


def from_python(workload: Workload, envs: int, warm_up: int) -> float:
    """The steps a second of `gym.make_vec` on one thread."""
    with closing(gym.make_vec(_env_id(workload), envs, threads=1, **workload.keys)) as batch:
        batch.reset(seed=0)
        actions = _random_actions(batch.single_action_space, envs + SLACK)
        calls = math.ceil(warm_up / workload.turns_per_step)
        return envs * _rate(lambda first: batch.step(actions[first : first + envs]), calls)


def single(workload: Workload) -> float:
    """The steps a second of one `gym.make` environment, with its wrappers and its resets."""
    return _single_rate(gym.make(_env_id(workload), **workload.keys), workload.warm_up)


def pixels(workload: Workload, size: tuple[int, int]) -> float:
    """The same, where each observation is the player's view at this `size`."""
    picture: dict[str, Any] = {"render_mode": "rgb_array", "render_view": "player", "render_size": size}
    env = gym.make(_env_id(workload), **workload.keys, **picture)
    return _single_rate(gym.wrappers.AddRenderObservation(env), workload.warm_up)


def trainer() -> float:
    """The samples a second of the default training on two threads."""
    with tempfile.TemporaryDirectory() as folder:
        trained = _run("sidestep-train", f"--minutes={TRAINING_MINUTES}", "--threads=2", f"--out={folder}")
    return float(trained["steps"] / trained["seconds"])


def league() -> float:
    """The seconds that the default `eval` takes on two threads, from start to exit."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        _run("sidestep", "eval", "--threads=2", f"--out={folder}")
        return time.perf_counter() - start


def _env_id(workload: Workload) -> str:
    return f"sidestep:sidestep/{workload.game.title()}-v0"


def _random_actions(space: Any, count: int) -> Any:
    return np.random.default_rng(0).integers(
        space.nvec if space.shape else space.n, size=(count, *space.shape)
    )


def _single_rate(env: gym.Env[Any, Any], warm_up: int) -> float:
    with env:
        env.reset(seed=0)
        actions = _random_actions(env.action_space, SLACK)
        return _rate(lambda index: any(env.step(actions[index])[2:4]) and env.reset(), warm_up)


def _rate(step: Callable[[int], object], warm_up: int) -> float:
    """The calls a second of `step`, after `warm_up` calls. It is given a random place among the actions."""
    draw = random.Random(0).random
    for _ in range(warm_up):
        step(int(SLACK * draw()))
    start, calls = time.perf_counter(), 0
    while (seconds := time.perf_counter() - start) < SECONDS:
        # A learner holds the last observations while it asks for the next, so the buffer cannot be reused.
        _held = step(int(SLACK * draw()))
        calls += 1
    return calls / seconds


def _run(binary: str, *arguments: str) -> Any:
    return json.loads(subprocess.check_output([BINARIES / binary, *arguments, "--json"]))
