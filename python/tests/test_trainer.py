"""The trainer, with the tools around it. Its other tests are in trainer/tests."""

import csv
import json
import os
import re
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from helpers import ROOT, eventually
from sidestep._command import executable

pytestmark = pytest.mark.slow

TINY = [f"--set={key}" for key in ("envs=8", "rollout=16", "actor=[16]", "critic=[16]", "max_turns=100")]


def train(out, *flags):
    """The steps that the run has reported by the end."""
    subprocess.run([Path(executable()).with_name("sidestep-train"), "--out", out, *flags], check=True)
    with open(out / "metrics.csv") as metrics:
        return [int(row["steps"]) for row in csv.DictReader(metrics)]


@pytest.fixture(params=["true", "false"], ids=["data-server", "python-loader"])
def steps_shown(request, tmp_path):
    """Runs TensorBoard over `tmp_path`, and asks it which steps of the run `run` it has."""
    command = [sys.executable, "-m", "tensorboard.main", f"--logdir={tmp_path}", "--host=127.0.0.1"]
    command += ["--port=0", "--reload_interval=1", f"--load_fast={request.param}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as board:
        address = next(filter(None, (re.search(r"http://127\S+/", line) for line in board.stderr)))[0]

        def ask():
            try:
                with urllib.request.urlopen(f"{address}data/plugin/scalars/scalars?run=run&tag=kl") as reply:
                    return [step for _, step, _ in json.load(reply)]
            except urllib.error.HTTPError:
                return []

        yield ask
        board.terminate()


def test_a_running_tensorboard_follows_a_resume_and_drops_what_a_kill_lost(tmp_path, steps_shown):
    run = tmp_path / "run"
    first = train(run, *TINY, "--steps=1000")
    eventually(lambda: steps_shown() == first, 60)
    checkpoint = (run / "checkpoint.msgpack").read_bytes()

    second = train(run, "--resume", "--steps=5000")
    eventually(lambda: steps_shown() == second, 60)

    # As if that sitting had been killed before it saved.
    (run / "checkpoint.msgpack").write_bytes(checkpoint)
    third = train(run, "--resume", "--steps=2000")
    eventually(lambda: steps_shown() == third, 60)
    assert first[-1] < third[-1] < second[-1]


@pytest.mark.skipif(sys.platform != "linux", reason="CUDA needs Linux")
def test_the_advice_when_no_gpu_is_found_gives_a_trainer_that_starts(tmp_path):
    def attempt(device):
        command = [ROOT / "x", "train", "--out", tmp_path, *TINY, "--steps=500", f"--device={device}"]
        variables = os.environ | {"SIDESTEP_CUDA": "1", "CUDA_VISIBLE_DEVICES": ""}
        return subprocess.run(command, env=variables, capture_output=True, text=True)

    refusal = attempt("cuda")
    assert (refusal.returncode, "SIDESTEP_CUDA=1 ./x train" in refusal.stderr) == (2, True), refusal.stderr
    assert attempt("cpu").returncode == 0
