"""Exports a PyTorch network as a policy that `sidestep eval` plays.

Run it as `python export_policy.py mine.safetensors`. It needs `torch` and `safetensors`.
"""

import json
import sys
from pathlib import Path

import safetensors.torch
import torch


def export(network: torch.nn.Sequential, path: Path) -> None:
    """Saves `network`: linear layers with a ReLU between them, from `waves` to the logits of `drive`."""
    header = {
        "format": 1,
        "game": "duel",
        "observation": "waves",
        "action": "drive",
        "frame_skip": 3,
        "activation": "relu",
        "choice": "best",
    }
    linears = [module for module in network if isinstance(module, torch.nn.Linear)]
    tensors = torch.nn.ModuleDict({"layers": torch.nn.ModuleList(linears)}).state_dict()
    safetensors.torch.save_file(tensors, path, metadata={"sidestep": json.dumps(header)})


def untrained() -> torch.nn.Sequential:
    """A network of the right shape. Put your own in its place."""
    return torch.nn.Sequential(torch.nn.Linear(104, 64), torch.nn.ReLU(), torch.nn.Linear(64, 9))


if __name__ == "__main__":
    export(untrained(), Path(sys.argv[1]))
