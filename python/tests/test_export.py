"""The manual's example of exporting a PyTorch network."""

import runpy
import textwrap

import pytest
import sidestep
from helpers import ROOT

EXAMPLE = ROOT / "python/examples/export_policy.py"


def test_the_manual_quotes_the_example():
    quoted = (ROOT / "docs/policies.md").read_text().split("```python\n")[1].split("```")[0]
    assert textwrap.indent(quoted, "    ") in EXAMPLE.read_text()


@pytest.mark.slow
def test_an_exported_network_plays_as_it_does_in_pytorch(tmp_path):
    import torch

    torch.manual_seed(0)
    example, path = runpy.run_path(str(EXAMPLE)), tmp_path / "mine.safetensors"
    network, taken = example["untrained"](), set()
    example["export"](network, path)

    def act(observations):
        actions = network(torch.tensor(observations)).argmax(dim=1).numpy()
        taken.update(actions.tolist())
        return actions

    league = {"name": "mine", "shooters": ["linear"], "battles": 2, "rounds": 3, "frame_skip": 3}
    in_pytorch, exported = (sidestep.evaluate(policy, **league)["cells"][0] for policy in (act, str(path)))
    assert exported["battles"] == in_pytorch["battles"]
    assert len(taken) > 1
