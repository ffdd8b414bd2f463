"""Each way to install gives a command and a package that work far from the checkout.

All start from git, so they see the checkout's last commit.
"""

import json
import os
import platform
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import tomllib
from helpers import ROOT

pytestmark = pytest.mark.slow

OWN = ("PYTHONPATH", "SIDESTEP_COMMAND", "CARGO_TARGET_DIR")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in OWN}
# Optimising would take most of the time, and changes neither the files nor the libraries that they need.
ENVIRONMENT |= {"CARGO_PROFILE_RELEASE_OPT_LEVEL": "0", "CARGO_PROFILE_RELEASE_LTO": "off"}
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


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from nothing but the sdist, which is made from nothing but a clone. So each has all it needs."""
    folder = tmp_path_factory.mktemp("wheel")
    run("git", "clone", "--quiet", ROOT, ".", cwd=folder)
    run("uv", "build", "--quiet", cwd=folder)
    (wheel,) = folder.glob("dist/*.whl")
    return wheel


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    """The `bin` of a new virtual environment."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", ".", cwd=folder)
    return folder / "bin"


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_the_wheel_needs_nothing_but_glibc_2_17(wheel, tmp_path):
    assert f"manylinux_2_17_{platform.machine()}" in wheel.name
    with zipfile.ZipFile(wheel) as files:
        (binary,) = (files.extract(name, tmp_path) for name in files.namelist() if "/scripts/" in name)
    headers = run("readelf", "--dynamic", "--version-info", binary, cwd=tmp_path, LC_ALL="C").decode()
    libraries = set(re.findall(r"Shared library: \[(?:lib)?([\w+]+)", headers))
    assert {"c"} <= libraries <= {"c", "dl", "ld", "m", "pthread", "rt", "util"}
    assert max(map(int, re.findall(r"Name: GLIBC_2\.(\d+)", headers))) <= 17


def test_the_wheel_installs(wheel, commands, tmp_path):
    names = zipfile.ZipFile(wheel).namelist()
    assert [name.rsplit("/")[-1] for name in names if "/scripts/" in name] == ["sidestep"]
    assert {"sidestep/py.typed", "sidestep/benchmark/baselines.json"} <= set(names)
    assert all(name.startswith("sidestep") for name in names)
    run(commands / "pip", "install", "--quiet", wheel, cwd=tmp_path)
    assert_ranks(commands / "sidestep", tmp_path)
    assert int(run(commands / "python", "-c", SCRIPT, cwd=tmp_path, PATH="")) > 0


def test_pip_finds_the_package_in_git(commands, tmp_path):
    """It stops short of compiling, which `wheel` does from the same files with the same backend."""
    flags = ["--quiet", "--dry-run", "--no-deps", "--ignore-installed", "--report", "-"]
    report = json.loads(run(commands / "pip", "install", *flags, f"git+{ROOT.as_uri()}", cwd=tmp_path))
    (package,) = (found["metadata"] for found in report["install"])
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    assert (package["name"], package["version"]) == ("sidestep", version)


def test_cargo_installs_from_git(tmp_path):
    source = ["--git", ROOT.as_uri(), "sidestep"]
    # This keeps the compiled dependencies for the next run.
    kept = ["--target-dir", Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"), "installed")]
    run("cargo", "install", "--quiet", "--locked", "--root", tmp_path, *kept, *source, cwd=tmp_path)
    assert_ranks(tmp_path / "bin/sidestep", tmp_path)
