"""Policies with a memory, against PyTorch's own GRU and in snapshots."""

import json
import runpy

import gymnasium as gym
import numpy as np
import pytest
import sidestep
from helpers import DUEL, ROOT, assert_same, play

EXAMPLE = ROOT / "python/examples/export_recurrent.py"
TRAINED = ROOT / "tests/compatibility/policy-2.safetensors"
CONTINUOUS = {"observation": "scan", "action": "continuous", "frame_skip": 3}


def test_a_snapshot_holds_its_teachers_memory(closing):
    original = closing(gym.make_vec(DUEL, 2, teacher=TRAINED, shooter="linear", **CONTINUOUS))
    original.reset(seed=0)
    for _ in range(50):
        original.step([[1.0, 0.3]] * 2)
    restored = closing(gym.make_vec(DUEL, 2, teacher=TRAINED, **CONTINUOUS))
    restored.restore(original.snapshot())
    assert_same(play(restored, 100), play(original, 100))


@pytest.mark.slow
def test_the_example_plays_in_the_league_as_it_does_in_pytorch(tmp_path):
    import torch

    torch.manual_seed(0)
    example, path = runpy.run_path(str(EXAMPLE)), tmp_path / "mine.safetensors"
    network = example["Dodger"]().requires_grad_(False)
    # So that what it remembers, and not its bias, picks the action.
    network.gru.weight_hh_l0 *= 2
    network.layers[0].bias.zero_()
    example["export"](network, path)

    class InPyTorch:
        def __init__(self, forgets_rounds):
            self.forgets_rounds, self.memory = forgets_rounds, torch.zeros(1, 2, 128)

        def reset(self, round_starts, battle_starts):
            self.memory[0, torch.tensor(round_starts if self.forgets_rounds else battle_starts)] = 0

        def __call__(self, observations):
            logits, self.memory = network(torch.tensor(observations)[None], self.memory)
            return logits[0].argmax(dim=1).numpy()

    league = {"shooters": ["linear"], "battles": 2, "rounds": 5, "observation": "scan", "frame_skip": 3}
    exported, in_pytorch, forgetful = (
        sidestep.evaluate(policy, name="mine", **league)["cells"][0]["battles"]
        for policy in (str(path), InPyTorch(forgets_rounds=False), InPyTorch(forgets_rounds=True))
    )
    assert exported == in_pytorch != forgetful


def whole_battle(path):
    """The observations of a battle that the policy in `path` plays, and its actions."""
    with gym.make(DUEL, teacher=path, shooter="linear", episode="battle", **CONTINUOUS) as env:
        observation, info = env.reset(seed=0)
        observations, actions, over = [], [], False
        while not over:
            observations.append(observation)
            actions.append(info["teacher_action"])
            observation, _, terminated, truncated, info = env.step(actions[-1])
            over = terminated or truncated
    return np.array(observations), np.array(actions)


def assert_agree(means, actions):
    gap = np.abs(means.detach().clamp(-1, 1).numpy() - actions).max()
    print(f"{len(actions)} steps differ by up to {gap:.1e}")
    assert len(actions) > 2000
    assert actions.std(axis=0).min() > 0.01
    assert gap < 1e-5


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["bare", "cell", "stacked", "unbiased"])
def test_each_of_pytorchs_grus_agrees_over_a_whole_battle(tmp_path, shape):
    import safetensors.torch
    import torch
    from torch import nn

    torch.manual_seed(0)
    encoder, gru = {
        "bare": ([], nn.GRU(19, 40)),
        "cell": ([nn.Linear(19, 24)], nn.GRUCell(24, 40)),
        "stacked": ([nn.Linear(19, 30), nn.Linear(30, 24)], nn.GRU(24, 40, num_layers=2)),
        "unbiased": ([], nn.GRU(19, 40, bias=False)),
    }[shape]
    layers = nn.ModuleList([nn.Linear(40, 20), nn.Linear(20, 2)])
    network = nn.ModuleDict({"encoder": nn.ModuleList(encoder), "gru": gru, "layers": layers})
    for tensor in network.state_dict().values():
        tensor *= 2
    header = {"format": 2, "game": "duel", "activation": "tanh", "choice": "best"} | CONTINUOUS
    path = tmp_path / "mine.safetensors"
    safetensors.torch.save_file(network.state_dict(), path, metadata={"sidestep": json.dumps(header)})

    observations, actions = whole_battle(path)
    values = torch.tensor(observations)
    for layer in encoder:
        values = layer(values).tanh()
    if shape == "cell":
        memory = None
        values = torch.stack([memory := gru(step, memory) for step in values])
    else:
        values, _ = gru(values)
    assert_agree(layers[1](layers[0](values).tanh()), actions)


@pytest.mark.slow
def test_a_policy_of_the_trainers_loads_into_pytorch_and_agrees_over_a_whole_battle():
    import safetensors.torch
    import torch
    from torch import nn

    tensors = safetensors.torch.load_file(TRAINED)
    mean, std, _ = (tensors.pop(name) for name in ("observation_mean", "observation_std", "log_std"))
    encoder, gru = nn.ModuleList([nn.Linear(19, 16)]), nn.GRU(16, 8)
    layers = nn.ModuleList([nn.Linear(16 + 8, 16), nn.Linear(16, 2)])
    nn.ModuleDict({"encoder": encoder, "gru": gru, "layers": layers}).load_state_dict(tensors)

    observations, actions = whole_battle(TRAINED)
    encoded = encoder[0]((torch.tensor(observations) - mean) / std).relu()
    both = torch.cat([encoded, gru(encoded)[0]], dim=1)
    assert_agree(layers[1](layers[0](both).relu()), actions)
