"""Teaches a dodger with PPO in plain PyTorch, from top to bottom. Needs `torch`."""

import argparse
import time

import gymnasium as gym
import sidestep
import torch
from torch import nn
from torch.distributions import Categorical

SHOOTERS = ["head-on", "linear", "circular", "random", "guess-factor"]
# Few choices, each held for three turns, are the quickest to learn.
CONFIG = {"action": "orbit", "frame_skip": 3}
ENVS, STEPS, MINIBATCH = 256, 64, 1024
LEARNING_RATE, GAMMA, LAMBDA, CLIP, ENTROPY = 2e-3, 0.94, 0.8, 0.2, 0.003

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cartpole", action="store_true", help="learn EnvPool's CartPole, to compare speeds")
parser.add_argument("--updates", type=int, default=100, help=f"how many, each of {ENVS * STEPS} samples")
flags = parser.parse_args()

torch.manual_seed(0)
# More threads only slow a network this small.
torch.set_num_threads(1)

if flags.cartpole:
    import envpool

    envs = envpool.make("CartPole-v1", env_type="gymnasium", num_envs=ENVS)
else:
    envs = gym.make_vec("sidestep/Duel-v0", ENVS, shooter=SHOOTERS, reward="near-miss", **CONFIG)


def network(outputs):
    inputs = envs.single_observation_space.shape[0]
    return nn.Sequential(
        nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, outputs)
    )


actor, critic = network(envs.single_action_space.n), network(1)
parameters = [*actor.parameters(), *critic.parameters()]
optimiser = torch.optim.Adam(parameters, LEARNING_RATE, eps=1e-5)
schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, flags.updates)

observation = torch.from_numpy(envs.reset(seed=0)[0])
# The step after an episode's end only resets it, so nothing may be learned from that step.
is_filler = torch.zeros(ENVS, dtype=torch.bool)

start = time.perf_counter()
for _ in range(flags.updates):
    with torch.no_grad():
        rollout = []
        for _ in range(STEPS):
            choice = Categorical(logits=actor(observation), validate_args=False)
            action = choice.sample()
            following, reward, terminated, truncated = map(torch.from_numpy, envs.step(action.numpy())[:4])
            rollout.append(
                (observation, action, choice.log_prob(action), reward.float(), terminated, is_filler)
            )
            observation, is_filler = following, terminated | truncated
        observations, actions, log_probs, rewards, terminals, fillers = map(
            torch.stack, zip(*rollout, strict=True)
        )

        # A time limit is no death: the value of the episode's last observation still counts.
        values = critic(torch.cat([observations, observation[None]])).squeeze(2)
        advantages = (rewards + GAMMA * values[1:] * ~terminals - values[:-1]) * ~fillers
        for step in reversed(range(STEPS - 1)):
            advantages[step] += GAMMA * LAMBDA * advantages[step + 1] * ~fillers[step]
        samples = [
            one[~fillers] for one in (observations, actions, log_probs, advantages, advantages + values[:-1])
        ]

    count = len(samples[0])
    for rows in torch.randperm(count).tensor_split(count // MINIBATCH):
        seen, action, old_log_prob, advantage, value = (one[rows] for one in samples)
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        choice = Categorical(logits=actor(seen), validate_args=False)
        ratio = (choice.log_prob(action) - old_log_prob).exp()
        gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        loss = 0.5 * (critic(seen).squeeze(1) - value) ** 2 - gain - ENTROPY * choice.entropy()
        optimiser.zero_grad()
        loss.mean().backward()
        nn.utils.clip_grad_norm_(parameters, 0.5)
        optimiser.step()
    schedule.step()
print(f"{flags.updates * ENVS * STEPS / (time.perf_counter() - start):.0f} samples a second")
envs.close()


@torch.no_grad()
def policy(observations):
    return actor(torch.from_numpy(observations)).argmax(1)


if not flags.cartpole:
    agents = {"torch-ppo": policy, "random": "random", "surfer": "surfer"}
    for place in sidestep.evaluate(agents, shooters=SHOOTERS, battles=2, seed=1, **CONFIG)["ranking"]:
        print(f"{place['agent']:10} hit rate {place['hit_rate']:.1%}")
