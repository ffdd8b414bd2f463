"""Measures how often a learner that always takes `surfer`'s label is hit, and writes the table."""

import statistics
from pathlib import Path

import gymnasium as gym
import numpy as np
import sidestep  # noqa: F401

GUNS = ["head-on", "linear", "circular", "random", "guess-factor"]
FRAME_SKIPS = [1, 3]


def hit_rate(gun: str, frame_skip: int, battles: int = 8, rounds: int = 35) -> float:
    """Over the first battle of each environment."""
    keys = {"shooter": gun, "power": 3, "frame_skip": frame_skip, "rounds": rounds, "episode": "battle"}
    envs = gym.make_vec("sidestep/Duel-v0", battles, teacher="surfer", **keys)
    _, info = envs.reset(seed=1)
    playing = np.ones(battles, bool)
    hits = shots = 0
    while playing.any():
        _, _, terminated, truncated, info = envs.step(info["teacher_action"])
        ended = playing & (terminated | truncated)
        if ended.any():
            hits += info["episode_hits"][ended].sum()
            shots += info["episode_shots"][ended].sum()
            playing &= ~ended
    envs.close()
    return hits / shots


def row(frame_skip: int) -> str:
    rates = [hit_rate(gun, frame_skip) for gun in GUNS]
    cells = " | ".join(f"{rate:.2%}" for rate in [statistics.mean(rates), *rates])
    return f"| {frame_skip} | {cells} |\n"


if __name__ == "__main__":
    head = f"| `frame_skip` | Five-gun rate | {' | '.join(GUNS)} |\n|{'--:|' * (2 + len(GUNS))}\n"
    table = head + "".join(map(row, FRAME_SKIPS))
    (Path(__file__).parent / "table.md").write_text(table)
    print(table)
