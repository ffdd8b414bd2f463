"""`evaluate` in the real engine."""

import gzip
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import psutil
import pytest
import sidestep
from helpers import ROOT, command, counts, untimed
from sidestep._command import executable

pytestmark = pytest.mark.skipif(
    not Path("/usr/share/java/robocode.jar").exists() and "CI" not in os.environ,
    reason="Robocode is not installed",
)

LEAGUE = {"engine": "robocode", "battles": 1, "rounds": 2, "max_turns": 200}
STAND_STILL, TURN = 4, 1


def still(observations):
    return [STAND_STILL] * len(observations)


def zeros(percepts):
    return np.zeros(len(percepts))


def test_a_callable_and_a_name_give_what_the_command_prints():
    flags = ["--agents=still", "--shooters=linear,walls=java:sample.Walls", "--battles=1"]
    expected = untimed(command("robocode", *flags, "--set=rounds=2", "--set=max_turns=200"))
    assert [cell["shooter"] for cell in expected["cells"]] == ["linear", "walls"]
    keys = LEAGUE | {"shooters": {"linear": "linear", "walls": "java:sample.Walls"}}
    for policy, identity in (("still", "still@1"), (still, "own")):
        expected["identities"][0]["identity"] = identity
        assert untimed(sidestep.evaluate(policy, name="still", **keys)) == expected


@pytest.mark.parametrize("policy", ["random", "java:sample.Crazy", lambda observations: [8]])
def test_a_gun_of_zeros_is_head_on(policy):
    result = sidestep.evaluate(policy, shooters=[zeros, "head-on"], **LEAGUE)
    own, built_in = counts(result)
    assert own == built_in
    assert own[0]["shots"] > 0


def test_a_recurrent_policy_is_told_of_every_start_and_asked_once_a_step():
    class Recurrent:
        def __init__(self):
            self.starts, self.turns = [], []

        def reset(self, round_starts, battle_starts):
            self.starts.append((round_starts.tolist(), battle_starts.tolist()))
            self.turns.append([])

        def __call__(self, observations):
            self.turns[-1] += observations[:, TURN].tolist()
            return [[1.0, 0.5]]

    policy = Recurrent()
    keys = {"observation": "percept", "action": "continuous", "frame_skip": 4, "battles": 2, "max_turns": 22}
    sidestep.evaluate(policy, shooters="linear", **LEAGUE | keys)
    assert policy.starts == [([True], [True]), ([True], [False])] * 2
    assert policy.turns == [[0, 4, 8, 12, 16, 20]] * 4


def test_robots_come_from_a_folder_and_a_bad_one_is_named(tmp_path):
    with pytest.raises(sidestep.RefusedError, match=r"cannot take robots from .*nowhere"):
        sidestep.evaluate(still, robots=[tmp_path, tmp_path / "nowhere"], **LEAGUE)
    with pytest.raises(sidestep.RefusedError, match="Robocode was not found"):
        sidestep.evaluate(still, robocode_home=tmp_path, **LEAGUE)


@pytest.mark.parametrize(
    ("policy", "gun", "message"),
    [
        (still, lambda percepts: [np.nan], "the gun `mine` gave nan"),
        (still, lambda percepts: {}["aim"], "the gun `mine` raised KeyError"),
        (lambda observations: [9], "linear", "action 9 .*allowed: 0 to 8"),
        (lambda observations: [[0]], "linear", r"shape \(1, 1\); allowed: \(1,\)"),
    ],
)
def test_a_bad_answer_is_explained_and_leaves_nothing_behind(policy, gun, message, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with pytest.raises(sidestep.RefusedError, match=message):
        sidestep.evaluate(policy, shooters={"mine": gun}, **LEAGUE)
    assert not any(tmp_path.iterdir())
    folders = [process.info["cwd"] or "" for process in psutil.process_iter(["cwd"])]
    assert not any(folder.startswith(str(tmp_path)) for folder in folders)


def test_a_policy_that_needs_the_true_bullets_is_refused():
    with pytest.raises(sidestep.RefusedError, match="`policy` needs to see the bullets"):
        sidestep.evaluate(still, observation="oracle", **LEAGUE)


def test_a_callables_rounds_are_recorded_and_linked(tmp_path):
    sidestep.evaluate(still, shooters="linear", record=tmp_path / "rounds", out=tmp_path / "out", **LEAGUE)
    assert (tmp_path / "rounds/policy-vs-linear-worst.jsonl.gz").is_file()
    assert re.search(r"policy-vs-linear-\w+\.html#turn=", (tmp_path / "out/index.html").read_text())


def test_the_tutorial_shows_the_robots_habit_and_that_its_fix_works(tmp_path):
    page = (ROOT / "docs/tutorial-robocode.md").read_text()
    (tmp_path / "Bot.java").write_text(re.search(r"```java\n(.*?)```", page, re.DOTALL)[1])
    # test_packaging.py covers the installation. The rest runs on the built binary, with small budgets.
    install, *commands = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    assert install.endswith("pip install .\n")
    script = "".join(commands)
    assert script.count("--battles 3") == 2
    script = script.replace("--battles 3", "--battles 1 --set rounds=10")
    path = f"{executable().parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    assert all("Watch a hit" in (tmp_path / file).read_text() for file in re.findall(r"`(\S+\.html)`", page))

    def waves(agent, segment):
        with gzip.open(tmp_path / f"rounds/{agent}-vs-guess-factor-worst.jsonl.gz") as recording:
            return np.array(json.loads(next(recording))["recorded"]["profile"]["segments"][segment]["waves"])

    old, new = waves("old", "all"), waves("new", "all")
    is_central = np.abs(np.linspace(-1, 1, len(old))) < 0.35
    assert old[is_central].sum() > 0.9 * old.sum()
    assert waves("old", "reversal").sum() > 0.8 * old.sum()
    assert new[is_central].sum() < 0.7 * new.sum()
    ranking = json.loads((tmp_path / "second/leaderboard.json").read_text())["ranking"]
    assert [row["agent"] for row in ranking] == ["new", "old"]
