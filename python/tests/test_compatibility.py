"""What users wrote and stored with a release. The other formats are tested from Rust."""

import hashlib
import json
import pickle
import runpy
from types import SimpleNamespace

import gymnasium as gym
import pytest
from helpers import ARENA, DUEL, ROOT, assert_same, play

STORED = ROOT / "tests/compatibility"
STATES = SimpleNamespace(**runpy.run_path(STORED / "states.py"))
STATES_2 = SimpleNamespace(**runpy.run_path(STORED / "states_2.py"))
FUTURES = json.loads((STATES.FOLDER / "futures.json").read_text())
# Each with a digest of the future that it had in the release that took it.
SNAPSHOTS = [
    ("duel-snapshot-1.bin", DUEL, {"teacher": "surfer"}, "7f4e4f874874d50e"),
    (
        "tank-royale-snapshot-1.bin",
        DUEL,
        {"observation": "scan", "teacher": "goto-surfer"},
        "5c970bb97bf47f21",
    ),
    ("arena-snapshot-1.bin", ARENA, {"teacher": "brainworks"}, "fc286758a73f2b03"),
]


@pytest.mark.parametrize(("file", "env_id", "keys", "future"), SNAPSHOTS)
def test_a_stored_snapshot_still_has_the_same_future(closing, file, env_id, keys, future):
    envs, digest = closing(gym.make_vec(env_id, 1, **keys)), hashlib.sha256()
    envs.restore((STORED / file).read_bytes())
    for step in range(1000):
        observations, rewards, _, _, info = envs.step([step // 10 % 9])
        for array in observations, rewards, info["teacher_action"]:
            digest.update(array.tobytes())
    assert digest.hexdigest()[:16] == future


@pytest.mark.parametrize("name", STATES.snapshots())
def test_a_snapshot_of_the_first_release_has_its_future_and_keeps_it_when_taken_again(closing, name):
    env_id, _, keys = STATES.snapshots()[name]
    envs = closing(gym.make_vec(env_id, 1, **keys))
    envs.restore((STATES.FOLDER / f"{name}.bin").read_bytes())
    taken_again = envs.snapshot()
    assert STATES.play(envs, STATES.FUTURE_STEPS) == FUTURES[f"{name}.bin"]
    envs.restore(taken_again)
    assert STATES.play(envs, STATES.FUTURE_STEPS) == FUTURES[f"{name}.bin"]


@pytest.mark.parametrize("file", [file for file in FUTURES if file.endswith(".pickle")])
def test_a_pickle_of_the_first_release_has_its_future_and_so_has_its_copy(closing, file):
    env = closing(pickle.loads((STATES.FOLDER / file).read_bytes()))
    copy = closing(pickle.loads(pickle.dumps(env)))
    assert STATES.play(env, STATES.FUTURE_STEPS) == FUTURES[file]
    assert STATES.play(copy, STATES.FUTURE_STEPS) == FUTURES[file]


@pytest.mark.parametrize("name", STATES_2.CASES)
def test_a_snapshot_and_a_pickle_of_format_2_have_their_future(closing, name):
    restored = closing(STATES_2.blank(name))
    restored.restore((STATES_2.FOLDER / f"{name}.bin").read_bytes())
    unpickled = closing(pickle.loads((STATES_2.FOLDER / f"{name}.pickle").read_bytes()))
    expected = play(closing(STATES_2.played(name)), 300)
    for envs in restored, unpickled:
        assert_same(play(envs, 300), expected)


def test_a_program_of_the_first_release_still_runs():
    runpy.run_path(STORED / "client-1.py")
