"""Teaches a robot to move by playing both seats itself, in plain PyTorch. Needs `torch` and `pettingzoo`."""

import sidestep
import torch
from torch import nn
from torch.distributions import Categorical

# A script fires for both, so that a minute is enough. Without `gun`, an action also has an aim and a power.
CONFIG = {"gun": "guess-factor", "action": "orbit", "frame_skip": 3, "reward": "energy"}
DUELS, STEPS, UPDATES = 128, 16, 500
GAMMA, LAMBDA, ENTROPY = 0.94, 0.8, 0.003

torch.manual_seed(0)
torch.set_num_threads(1)

# Rows 2i and 2i + 1 are the two robots of duel i. One network plays all rows, and so plays itself.
robots = sidestep.pettingzoo.vector_env(DUELS, autoreset_mode="SameStep", **CONFIG)
inputs, choices = robots.single_observation_space.shape[0], robots.single_action_space.n
# Its last output is the value.
network = nn.Sequential(
    nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, choices + 1)
)
optimiser = torch.optim.Adam(network.parameters(), 3e-3)

observations = torch.from_numpy(robots.reset(seed=0)[0])
for _ in range(UPDATES):
    steps = []
    for _ in range(STEPS):
        outputs = network(observations)
        choice = Categorical(logits=outputs[:, :-1], validate_args=False)
        actions = choice.sample()
        observations, rewards, terminated, truncated = map(torch.from_numpy, robots.step(actions.numpy())[:4])
        steps.append(
            (choice.log_prob(actions), choice.entropy(), outputs[:, -1], rewards, terminated | truncated)
        )

    # An actor-critic step, with the advantages summed from the last step back.
    loss, advantages, later = 0, 0, network(observations)[:, -1].detach()
    for log_probs, entropies, values, rewards, over in reversed(steps):
        surprises = 4 * rewards.float() + GAMMA * later * ~over - values.detach()
        advantages = surprises + GAMMA * LAMBDA * advantages * ~over
        later = values.detach()
        loss += (
            0.5 * (values - later - advantages) ** 2 - log_probs * advantages - ENTROPY * entropies
        ).mean()
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
robots.close()


@torch.no_grad()
def policy(observations):
    return Categorical(logits=network(torch.from_numpy(observations))[:, :-1]).sample()


# Against itself it always takes half of the points, so only a fixed robot shows what it has learned.
result = sidestep.evaluate(policy, game="versus", shooters="random+guess-factor", battles=8, seed=1, **CONFIG)
print(f"share of the points against random+guess-factor: {result['ranking'][0]['score_share']:.1%}")
