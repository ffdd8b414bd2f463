"""The examples and the manual, run as written."""

import re
import subprocess
import sys

import pytest
from helpers import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("example", ["torch_ppo", "sb3_ppo", "rllib_ppo"])
def test_an_example_ends_with_a_lower_hit_rate_than_random(example, tmp_path):
    script = ROOT / f"python/examples/{example}.py"
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    print(printed)
    rates = {agent: float(rate) for agent, rate in re.findall(r"^(\S+) +hit rate (\S+)%$", printed, re.M)}
    learner = example.replace("_", "-")
    assert rates.keys() == {learner, "random", "surfer"}
    assert rates[learner] < rates["random"]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before_extras = (ROOT / page).read_text().split("## Stable-Baselines3")[0]
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", before_extras, re.DOTALL)), names)
    names["envs"].close()
    assert names["result"]["cells"][0]["shots"] > 0
