"""Saves the player's view of a moment that is full of missiles: picture.py CONFIG IMAGE"""

import sys
from pathlib import Path

import gymnasium as gym
import pygame
import sidestep  # noqa: F401
import tomllib

TURNS = 400

config = tomllib.loads(Path(sys.argv[1]).read_text())
shown = {"render_mode": "rgb_array", "render_view": "player", "true_bullets": 256}
with gym.make("sidestep/Arena-v0", **config, **shown, teacher="brainworks") as env:
    _, info = env.reset(seed=0)
    most = 0
    for turn in range(TURNS):
        *_, terminated, _, info = env.step(info["teacher_action"])
        if terminated:
            break
        # Every tenth turn, since a shot has the most missiles while they are still one dot.
        if turn % 10 == 0 and (missiles := info["true_bullets"].any(axis=1).sum()) >= most:
            most, picture = missiles, env.render()
pygame.image.save(pygame.surfarray.make_surface(picture.swapaxes(0, 1)), sys.argv[2])
