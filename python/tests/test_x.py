"""What `./x` fetches on each kind of machine. A copy of it runs among programs that only note their calls."""

import os
import shutil
import subprocess

import pytest
from helpers import ROOT

NOTED = ["apt-get", "cargo", "npm", "pytest", "python3", "sidestep-train", "uv"]


@pytest.fixture
def run(tmp_path):
    """Runs a task as if on `system`, which has apt but none of its packages. Returns how it ended."""
    shutil.copy(ROOT / "x", tmp_path)
    programs = tmp_path / "target/release"
    programs.mkdir(parents=True)
    (tmp_path / ".libtorch").mkdir()

    def run(system, task, **variables):
        scripts = {name: f'echo {name} "$@" >&3' for name in NOTED}
        scripts |= {"uname": f"echo {system}", "dpkg": "false", "node": "true", "sudo": '"$@"'}
        for name, script in scripts.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        variables["PATH"] = f"{programs}:{os.environ['PATH']}"
        command = ["/bin/sh", "-c", f"./x {task} 3>&1"]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("task", ["train", "test"])
@pytest.mark.parametrize("system", ["Linux", "Darwin"])
def test_only_linux_gets_nvidias_wheels_and_apts_packages(run, system, task):
    ended = run(system, task)
    assert ended.returncode == 0, ended.stderr
    (fetch,) = (call for call in ended.stdout.splitlines() if "torch==" in call)
    assert "--no-deps" in fetch
    assert ("nvidia-" in ended.stdout) == (system == "Linux")
    assert ("apt-get" in ended.stdout) == (system == "Linux" and task == "test")
    assert "torch==" not in run(system, task).stdout


def test_cuda_is_fetched_whole_on_linux_and_refused_on_macos(run):
    linux, macos = (run(system, "train", SIDESTEP_CUDA="1") for system in ("Linux", "Darwin"))
    assert (linux.returncode, "torch==" in linux.stdout, "--no-deps" in linux.stdout) == (0, True, False)
    assert (macos.returncode, macos.stdout) == (2, "")
    assert "CUDA needs Linux" in macos.stderr
