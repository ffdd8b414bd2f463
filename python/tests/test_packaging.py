"""Each way to install gives a command and a package that work far from the checkout.

The git URL is the checkout's own, so those two tests see its last commit.
"""

import json
import os
import re
import subprocess
import sys
import zipfile

import pytest
from helpers import ROOT

pytestmark = pytest.mark.slow

OWN = ("PYTHONPATH", "SIDESTEP_COMMAND", "CARGO_TARGET_DIR")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in OWN}
# The builds share the checkout's compiled dependencies, and leave its binary alone.
ENVIRONMENT["CARGO_BUILD_BUILD_DIR"] = os.environ.get("CARGO_TARGET_DIR", str(ROOT / "target"))
SCRIPT = """
import gymnasium as gym, sidestep
for game in "Duel", "Arena":
    envs = gym.make_vec(f"sidestep/{game}-v0", 4)
    envs.reset()
    envs.step(envs.action_space.sample())
print(sidestep.evaluate("learned", shooters="linear", battles=1, rounds=1)["cells"][0]["shots"])
"""


def run(*command, cwd, **variables):
    return subprocess.check_output(command, cwd=cwd, env=ENVIRONMENT | variables)


def assert_ranks(command, cwd):
    flags = ["--agents", "still", "--suite", "five-guns", "--battles", "1", "--set", "rounds=1", "--json"]
    assert len(json.loads(run(command, "eval", *flags, cwd=cwd, PATH=""))["cells"]) == 5


def assert_pip_installs(source, folder):
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", "--quiet", source, cwd=folder)
    assert_ranks(folder / "venv/bin/sidestep", folder)
    assert int(run(folder / "venv/bin/python", "-c", SCRIPT, cwd=folder, PATH="")) > 0


def test_the_sdist_builds_a_wheel_that_installs(tmp_path):
    # This makes the sdist, and then the wheel from nothing but the sdist, as pip would.
    run("uv", "build", "--quiet", "--out-dir", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    assert re.search(r"-manylinux_2_\d+_", wheel.name)
    names = zipfile.ZipFile(wheel).namelist()
    assert [name.rsplit("/")[-1] for name in names if "/scripts/" in name] == ["sidestep"]
    assert {"sidestep/py.typed", "sidestep/benchmark/baselines.json"} <= set(names)
    assert all(name.startswith("sidestep") for name in names)
    assert_pip_installs(wheel, tmp_path)


def test_pip_installs_from_git(tmp_path):
    assert_pip_installs(f"git+{ROOT.as_uri()}", tmp_path)


def test_cargo_installs_from_git(tmp_path):
    source = ["--git", ROOT.as_uri(), "sidestep"]
    run("cargo", "install", "--quiet", "--locked", "--root", tmp_path, *source, cwd=tmp_path)
    assert_ranks(tmp_path / "bin/sidestep", tmp_path)
