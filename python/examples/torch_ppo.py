"""The benchmark's baseline `ppo-mlp` in plain PyTorch, from top to bottom. Needs `torch`.

It trains a policy for each of three runs, and prints their score beside the published ones.
"""

import argparse
import sys

import torch
from sidestep import benchmark
from torch import nn
from torch.distributions import Categorical

# The settings of results/benchmark/ppo.toml.
ENVS, ROLLOUT, EPOCHS, MINIBATCH = 128, 32, 2, 1024
ACTOR, CRITIC = [64, 64], [64, 64]
LEARNING_RATE, GAMMA, LAMBDA, CLIP, ENTROPY = 3e-3, 0.97, 0.8, 0.2, 0.01


def mlp(inputs, hidden, outputs):
    layers = []
    for width in hidden:
        layers += [linear(inputs, width, gain=1.0), nn.ReLU()]
        inputs = width
    # A last layer near 0 starts the policy out uniform.
    return nn.Sequential(*layers, linear(inputs, outputs, gain=0.01))


def linear(inputs, outputs, gain):
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    nn.init.zeros_(layer.bias)
    return layer


class Agent(nn.Module):
    def __init__(self, inputs, actions):
        super().__init__()
        self.actor, self.critic = mlp(inputs, ACTOR, actions), mlp(inputs, CRITIC, 1)
        # Inputs are standardised by running means, from a guess of 0 ± 0.5 that counts as one observation.
        self.count, self.mean, self.mean_square = 1, torch.zeros(inputs), torch.full([inputs], 0.25)

    def update_scaling(self, obs):
        self.count += len(obs)
        self.mean += (obs - self.mean).sum(0) / self.count
        self.mean_square += (obs**2 - self.mean_square).sum(0) / self.count

    def standardise(self, obs):
        return (torch.from_numpy(obs) - self.mean) / (self.mean_square - self.mean**2 + 0.01).sqrt()

    def distribution(self, obs):
        return Categorical(logits=self.actor(obs), validate_args=False)

    @torch.no_grad()
    def act(self, obs):
        """The policy that is scored. It samples, since the guns that learn foresee a fixed choice."""
        return self.distribution(self.standardise(obs)).sample().numpy()


def train(task, run):
    spec = benchmark.spec(task)
    torch.manual_seed(run)
    envs = benchmark.make(task, ENVS, run)
    agent = Agent(envs.single_observation_space.shape[0], envs.single_action_space.n)
    optimiser = torch.optim.Adam(agent.parameters(), LEARNING_RATE, fused=True)

    next_obs, _ = envs.reset(seed=0)
    next_done = torch.zeros(ENVS, dtype=torch.bool)
    counts = dict.fromkeys(["shots", "hits", "goals", "_shots"], 0)
    updates = spec.steps // (ENVS * ROLLOUT)
    for update in range(updates):
        left = 1 - update / updates
        optimiser.param_groups[0]["lr"] = left * LEARNING_RATE

        # Play.
        with torch.no_grad():
            rollout = []
            for _ in range(ROLLOUT):
                obs = agent.standardise(next_obs)
                distribution = agent.distribution(obs)
                action = distribution.sample()
                next_obs, *outcome, info = envs.step(action.numpy())
                reward, terminated, truncated = map(torch.from_numpy, outcome)
                # The step after an episode's end only resets it, so nothing may be learned from that step.
                valid, next_done = ~next_done, terminated | truncated
                rollout.append(
                    (obs, action, distribution.log_prob(action), reward.float(), terminated, valid)
                )
                if "shots" in info:
                    counts = {name: total + info[name].sum() for name, total in counts.items()}
            obs, actions, logprobs, rewards, terminals, valid = map(torch.stack, zip(*rollout, strict=True))

            # Estimate the advantages. A time limit is no death, so the last observation keeps its value.
            values = agent.critic(torch.cat([obs, agent.standardise(next_obs)[None]])).squeeze(2)
            advantages = (rewards + GAMMA * values[1:] * ~terminals - values[:-1]) * valid
            for step in reversed(range(ROLLOUT - 1)):
                advantages[step] += GAMMA * LAMBDA * advantages[step + 1] * valid[step]
            returns = advantages + values[:-1]
            advantages = (advantages - advantages[valid].mean()) / (advantages[valid].std() + 1e-8)
            batch = [one[valid] for one in (obs, actions, logprobs, advantages, returns)]
            agent.update_scaling(torch.from_numpy(next_obs))

        # Learn.
        for _ in range(EPOCHS):
            for rows in torch.randperm(len(batch[0])).tensor_split(ENVS * ROLLOUT // MINIBATCH):
                mb_obs, mb_actions, mb_logprobs, mb_advantages, mb_returns = (one[rows] for one in batch)
                distribution = agent.distribution(mb_obs)
                ratio = (distribution.log_prob(mb_actions) - mb_logprobs).exp()
                pg_loss = -torch.min(ratio * mb_advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * mb_advantages)
                v_loss = (agent.critic(mb_obs).squeeze(1) - mb_returns) ** 2
                loss = pg_loss + v_loss - left * ENTROPY * distribution.entropy()
                optimiser.zero_grad()
                loss.mean().backward()
                optimiser.step()

        # The curve to plot. `_shots` marks the rounds that ended, and one of the arena counts as a minute.
        if (update + 1) % 50 == 0:
            above, below = ("hits", "shots") if spec.measure == "hit_rate" else ("goals", "_shots")
            turns = (update + 1) * ENVS * ROLLOUT * spec.turns_per_step
            figure = counts[above] / counts[below]
            print(f"run {run}, {turns} turns: {spec.measure} {figure:.4f}", file=sys.stderr)
            counts = dict.fromkeys(counts, 0)
    envs.close()
    return agent.act


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", choices=benchmark.TASKS, default="dodge-heard-v1")
    task = parser.parse_args().task
    # More threads only slow a network this small.
    torch.set_num_threads(1)

    result = benchmark.score(task, [train(task, run) for run in range(3)])
    print(f"{task}: {result['measure']}")
    for name, row in ({"torch-ppo": result} | benchmark.baselines(task)).items():
        print("{:15} {:.4f} ({:.4f} to {:.4f})".format(name, row["score"], *row["score_ci"]))
