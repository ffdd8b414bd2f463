"""What users wrote and stored with the first release. The other formats are tested from Rust."""

import hashlib
import runpy

import gymnasium as gym
import pytest
from helpers import ARENA, DUEL, ROOT

STORED = ROOT / "tests/compatibility"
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


def test_a_program_of_the_first_release_still_runs():
    runpy.run_path(STORED / "client-1.py")
