"""Prints the steps a second of a Python environment: `cartpole`, or a duel's observation, and how many."""

import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

SECONDS = 1.0


def rate(step: Callable[[Any], object], choices: int, envs: int) -> float:
    """Drawing the actions is not timed."""
    actions = np.random.default_rng(0).integers(choices, size=(211, envs))
    for action in actions:
        step(action)
    start = time.perf_counter()
    steps = 0
    while time.perf_counter() - start < SECONDS:
        step(actions[steps % len(actions)])
        steps += 1
    return steps * envs / (time.perf_counter() - start)


def cartpole(envs: int) -> float:
    import envpool

    pool = envpool.make("CartPole-v1", env_type="gymnasium", num_envs=envs, num_threads=2)
    pool.reset()
    return rate(pool.step, 2, envs)


def batch(observation: str, envs: int) -> float:
    duels = gym.make_vec(
        "sidestep:sidestep/Duel-v0", envs, threads=2, shooter="linear", observation=observation
    )
    duels.reset(seed=0)
    measured = rate(duels.step, 9, envs)
    duels.close()
    return measured


def single(observation: str) -> float:
    with gym.make("sidestep:sidestep/Duel-v0", shooter="linear", observation=observation) as duel:
        duel.reset(seed=0)
        return rate(lambda action: any(duel.step(action[0])[2:4]) and duel.reset(), 9, 1)


if __name__ == "__main__":
    kind, count = sys.argv[1:]
    if kind == "cartpole":
        print(cartpole(int(count)))
    else:
        print(single(kind) if count == "single" else batch(kind, int(count)))
