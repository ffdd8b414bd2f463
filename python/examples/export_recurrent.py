"""Exports a PyTorch network with a GRU as a policy that `sidestep eval` plays.

Run it as `python export_recurrent.py mine.safetensors`. It needs `torch` and `safetensors`.
"""

import json
import sys
from pathlib import Path

import safetensors.torch
import torch


class Dodger(torch.nn.Module):
    """From `scan` to the logits of `drive`. Its parts have the names that a policy's file gives them."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = torch.nn.ModuleList([torch.nn.Linear(19, 64)])
        self.gru = torch.nn.GRU(64, 128)
        self.layers = torch.nn.ModuleList([torch.nn.Linear(128, 9)])

    def forward(self, observations: torch.Tensor, memory: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Takes [steps, battles, 19], and a memory of [1, battles, 128] that is 0 as a battle starts."""
        remembered, memory = self.gru(self.encoder[0](observations).relu(), memory)
        return self.layers[0](remembered), memory


def export(network: torch.nn.Module, path: Path) -> None:
    """Saves `network` as it is, under PyTorch's own names."""
    header = {
        "format": 2,
        "game": "duel",
        "observation": "scan",
        "action": "drive",
        "frame_skip": 3,
        "activation": "relu",
        "choice": "best",
    }
    safetensors.torch.save_file(network.state_dict(), path, metadata={"sidestep": json.dumps(header)})


if __name__ == "__main__":
    # Put your own trained network in its place.
    export(Dodger(), Path(sys.argv[1]))
