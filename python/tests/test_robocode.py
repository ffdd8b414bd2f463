"""`evaluate` in the real engine."""

import os
from pathlib import Path

import numpy as np
import psutil
import pytest
import sidestep
from helpers import command, counts, untimed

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
