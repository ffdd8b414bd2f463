"""Labels to imitate: from a handcrafted dodger, from `learned`, or from a policy's file."""

import copy
import pickle
import runpy
import shutil

import gymnasium as gym
import pytest
import sidestep
from bare_client import Refusal
from helpers import ARENA, BRIEF, DUEL, ROOT, assert_same, play, reseal

WEIGHTS = {one: ROOT / f"agents/weights/{gym.spec(one).kwargs['game']}-learned.safetensors" for one in BRIEF}
OTHER_POLICY = ROOT / "tests/compatibility/policy-1.safetensors"


@pytest.mark.parametrize("frame_skip", [1, 3])
def test_following_the_surfer_dodges_a_leading_gun_at_any_frame_skip(frame_skip):
    hit_rate = runpy.run_path(ROOT / "results/teacher/measure.py")["hit_rate"]
    assert hit_rate("circular", frame_skip, battles=2, rounds=4) < 0.01


def test_following_learned_is_hit_less_than_following_random(make_vec):
    def hit_rate(teacher):
        keys = {"shooter": "guess-factor", "gun_cooling_rate": 0.1, "max_turns": 10_000, "frame_skip": 3}
        envs = make_vec(DUEL, 16, teacher=teacher, observation="scan", context=True, **keys)
        info = envs.reset(seed=0)[1]
        for _ in range(100):
            info = envs.step(info["teacher_action"])[4]
        return info["episode_hits"].sum() / info["episode_shots"].sum()

    assert hit_rate("learned") < hit_rate("random") / 2


@pytest.mark.parametrize("shared", [False, True])
def test_a_policys_file_teaches_as_the_same_policy_built_in(env_id, make_vec, server, shared):
    built_in = make_vec(env_id, 3, teacher="learned", autoreset_mode="same-step")
    expected = [built_in.reset(seed=0), play(built_in, 120)]
    assert len({step[4]["teacher_action"][0].tobytes() for step in expected[1]}) > 1
    for path in WEIGHTS[env_id], str(WEIGHTS[env_id]):
        endpoint = server.endpoint if shared else None
        envs = make_vec(env_id, 3, teacher=path, autoreset_mode="same-step", endpoint=endpoint)
        assert_same([envs.reset(seed=0), play(envs, 120)], expected)


def test_copies_and_snapshots_carry_on_once_the_file_has_moved(env_id, make_vec, closing, tmp_path):
    path = shutil.copy(WEIGHTS[env_id], tmp_path / "lr=0.1,gamma=0.9.SafeTensors")
    envs = make_vec(env_id, 3, teacher=str(path), frame_skip=2)
    envs.reset(seed=0)
    play(envs, 70)
    restored = make_vec(env_id, 3, teacher=path.rename(tmp_path / "no ending"))
    restored.restore(envs.snapshot())
    twins = [restored, closing(copy.deepcopy(envs)), closing(pickle.loads(pickle.dumps(envs)))]
    expected = play(envs, 150)
    for twin in twins:
        assert_same(play(twin, 150), expected)


def test_a_snapshot_needs_the_policy_that_it_was_taken_with(make_vec):
    envs = make_vec(DUEL, 1, teacher=WEIGHTS[DUEL])
    with pytest.raises(sidestep.RefusedError, match=r"it has the teacher policy \w{8}, and these have"):
        envs.restore(make_vec(DUEL, 1, teacher=OTHER_POLICY).snapshot())
    with pytest.raises(sidestep.RefusedError, match="damaged"):
        envs.restore(reseal(envs.snapshot(), b"\xa6policy\x92", b"\xa6police\x92"))


def test_learned_teaches_as_the_release_of_the_last_snapshot_that_was_restored(make_vec):
    envs, first, latest = (make_vec(DUEL, 2, teacher=name) for name in ("learned", "learned-1", "learned"))
    for source in first, latest:
        source.reset(seed=0)
        envs.restore(source.snapshot())
        assert_same(play(envs, 20), play(source, 20))

    # A snapshot that is refused changes nothing.
    with pytest.raises(sidestep.RefusedError, match="3 environments"):
        envs.restore(make_vec(DUEL, 3, teacher="learned-1").snapshot())
    latest.restore(envs.snapshot())
    with pytest.raises(sidestep.RefusedError, match="it has the teacher"):
        first.restore(envs.snapshot())


def test_a_bad_policy_is_refused_with_its_path_and_the_cause(make_vec, tmp_path):
    cut, huge = tmp_path / "cut.safetensors", tmp_path / "huge.safetensors"
    cut.write_bytes(WEIGHTS[DUEL].read_bytes()[:-1])
    with huge.open("wb") as file:
        file.truncate(4 << 30)
    causes = {
        cut: "the policy is damaged",
        huge: "allowed: up to 256 MiB",
        tmp_path / "gone.safetensors": "No such file",
        tmp_path: "Is a directory",
        WEIGHTS[ARENA]: "for the game `arena`, not `duel`",
        "java:sample.Walls": "needs the real engine",
    }
    for teacher, cause in causes.items():
        with pytest.raises(sidestep.RefusedError, match=cause) as refusal:
            make_vec(DUEL, 1, teacher=teacher)
        assert str(teacher) in str(refusal.value)


def test_the_server_opens_no_policy_that_a_client_names(client):
    with pytest.raises(Refusal, match=r"opens no file.*`teacher_policy`"):
        client.call("make", teacher=str(WEIGHTS[DUEL]))
