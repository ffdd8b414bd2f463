"""Teaches a dodger with Stable-Baselines3's PPO. Needs the extra `sb3`."""

import sidestep
import sidestep.sb3
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor

SHOOTERS = ["head-on", "linear", "circular", "random", "guess-factor"]
# Few choices, each held for four turns, are the quickest to learn.
CONFIG = {"action": "orbit", "frame_skip": 4}

# More threads only slow a network this small.
torch.set_num_threads(1)

envs = sidestep.sb3.VecEnv("sidestep/Duel-v0", 128, shooter=SHOOTERS, reward="near-miss", **CONFIG)
model = PPO(
    "MlpPolicy",
    VecMonitor(envs),
    learning_rate=lambda remaining: 2e-3 * remaining,
    n_steps=64,
    batch_size=1024,
    n_epochs=2,
    gamma=0.92,
    gae_lambda=0.8,
    ent_coef=0.003,
    seed=0,
)
model.learn(500_000)
envs.close()


def policy(observations):
    return model.predict(observations, deterministic=True)[0]


agents = {"sb3-ppo": policy, "random": "random", "surfer": "surfer"}
for place in sidestep.evaluate(agents, shooters=SHOOTERS, battles=2, seed=1, **CONFIG)["ranking"]:
    print(f"{place['agent']:10} hit rate {place['hit_rate']:.1%}")
