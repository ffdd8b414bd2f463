"""Gymnasium's contract, for every game."""

import copy
import pickle
import warnings

import gymnasium as gym
import numpy as np
import pytest
import sidestep
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from helpers import BRIEF, DUEL, EXTRAS, assert_same, fitted, play


def test_check_env_passes_without_a_warning(env_id, closing):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(closing(gym.make(env_id, render_mode="rgb_array")).unwrapped)


@pytest.mark.parametrize(
    "keys",
    [{"action": "orbit", "observation": "scan"}, {"action": "continuous", "observation": "oracle"}],
)
def test_check_env_passes_in_the_duels_other_spaces(make, keys):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(DUEL, **keys, **EXTRAS[DUEL]).unwrapped)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("episode", "extras"), [("round", False), ("round", True), ("battle", True)])
def test_the_vector_equals_sync_vector_env(env_id, make_vec, mode, episode, extras):
    keys = {"episode": episode, "frame_skip": 2, **(EXTRAS[env_id] if extras else {})}
    ours = make_vec(env_id, 4, autoreset_mode=mode, **keys)
    theirs = make_vec(env_id, 4, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **keys)
    assert isinstance(ours, sidestep.VectorEnv)
    assert ours.metadata == theirs.metadata
    for space in ("observation_space", "action_space", "single_observation_space", "single_action_space"):
        assert getattr(ours, space) == getattr(theirs, space)

    assert_same(ours.reset(seed=3), theirs.reset(seed=3))
    ours.action_space.seed(0)
    ends = np.zeros(2, int)
    for _ in range(400):
        actions = ours.action_space.sample()
        step = ours.step(actions)
        assert_same(step, theirs.step(actions))
        assert step[0] in ours.observation_space
        ends += [step[2].sum(), step[3].sum()]
        if mode == AutoresetMode.DISABLED and (over := step[2] | step[3]).any():
            options = {"reset_mask": over}
            assert_same(ours.reset(options=options), theirs.reset(options=dict(options)))
            assert "reset_mask" in options
    assert ends.all() if episode == "round" else ends.any()


def test_the_autoreset_mode_belongs_to_the_instance(make_vec):
    modes = [make_vec(DUEL, 1, autoreset_mode=name) for name in ("SameStep", "same_step", "disabled")]
    assert [envs.metadata["autoreset_mode"].name for envs in modes] == ["SAME_STEP", "SAME_STEP", "DISABLED"]
    assert make_vec(DUEL, 1).metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP


def test_every_form_of_seed(env_id, make_vec, make):
    envs, env = make_vec(env_id, 3), make(env_id)
    expected = np.stack([env.reset(seed=seed)[0] for seed in (5, 6, 7)])
    for seed in (5, np.int32(5), np.uint64(5), 2**64 + 5, [5, 6, np.int64(7)], (5, 6, 7), np.arange(5, 8)):
        assert_same(envs.reset(seed=seed)[0], expected)
    env.reset(seed=6)
    assert_same(envs.reset(seed=[7, None, 5])[0], np.stack([expected[2], env.reset()[0], expected[0]]))
    assert_same(envs.reset(seed=2**64 - 1)[0][1], env.reset(seed=0)[0])
    for seed in (-1, 1.5, "5", [1, 2], [1, 2, -3]):
        with pytest.raises(sidestep.RefusedError, match="seed"):
            envs.reset(seed=seed)


def test_a_first_reset_without_a_seed_is_random(env_id, make_vec):
    first, second = (make_vec(env_id, 9).reset(seed=[1] + [None] * 8)[0] for _ in range(2))
    assert_same(first[0], second[0])
    assert not np.array_equal(first[1:], second[1:])


def test_reseeding_equals_making_afresh(env_id, make_vec):
    used, fresh = (make_vec(env_id, 16, **EXTRAS[env_id]) for _ in range(2))
    used.reset(seed=99)
    play(used, 130)
    assert_same(used.reset(seed=1), fresh.reset(seed=1))
    assert_same(play(used, 300), play(fresh, 300))


def test_an_episode_starts_alike_however_earlier_ones_were_played(make):
    def third_start(steps):
        env = make(DUEL, percept=True)
        env.reset(seed=4)
        for _ in range(2):
            play(env, steps)
            start = env.reset()[1]["percept"]
        return start

    assert_same(third_start(0), third_start(20))


def test_neither_threads_nor_neighbours_nor_transport_change_a_row(env_id, make_vec, server):
    def first_rows(envs):
        envs.reset(seed=0)
        actions = np.repeat(np.arange(100)[:, None] % 9, envs.num_envs, axis=1)
        return [
            [array[:2] for array in envs.step(row)[:4]] for row in fitted(actions, envs.single_action_space)
        ]

    expected = first_rows(make_vec(env_id, 2))
    assert_same(first_rows(make_vec(env_id, 300, threads=1)), expected)
    assert_same(first_rows(make_vec(env_id, 300, threads=2, endpoint=server.endpoint)), expected)


def test_a_time_limit_is_no_death_and_the_step_after_it_is_filler(make_vec):
    envs = make_vec(DUEL, 2, max_turns=10, frame_skip=4, percept=True)
    envs.reset(seed=0)
    steps = play(envs, 4)
    turn = envs.percept_fields.index("turn")
    assert [step[4]["percept"][0, turn] for step in steps] == [4, 8, 10, 0]
    assert [(step[2].any(), step[3].all()) for step in steps] == [(0, 0), (0, 0), (0, 1), (0, 0)]
    assert not steps[3][1].any()


@pytest.mark.parametrize("count", [1, 3, 64, 2000])
def test_arrays_are_aligned_writable_and_never_overwritten(make_vec, count):
    envs = make_vec(DUEL, count, percept=True)
    envs.reset(seed=0)
    *arrays, info = play(envs, 1)[0]
    arrays.append(info["percept"])
    copies = copy.deepcopy(arrays)
    play(envs, 20)
    assert_same(arrays, copies)
    assert all(array.flags.writeable and array.flags.aligned for array in arrays)


def test_stepping_needs_a_reset_first_and_after_an_end(make_vec):
    envs = make_vec(DUEL, 2, max_turns=1, autoreset_mode="disabled")
    with pytest.raises(gym.error.ResetNeeded, match="before the first step"):
        envs.step([0, 0])
    envs.reset()
    envs.step([0, 0])
    envs.reset(options={"reset_mask": np.array([True, False])})
    with pytest.raises(gym.error.ResetNeeded, match="environment 1 is over"):
        envs.step([0, 0])


def test_rendering(env_id, make_vec, make):
    envs, env = make_vec(env_id, 66, render_mode="rgb_array"), make(env_id, render_mode="rgb_array")
    envs.reset(seed=0)
    env.reset(seed=65)
    frames = envs.render()
    assert (len(frames), frames[0].shape, frames[0].dtype) == (66, (480, 640, 3), np.uint8)
    assert_same(frames[65], env.render())
    assert not np.array_equal(frames[0], frames[65])
    assert (frames[0] == [86, 180, 233]).all(axis=2).any(), "the dodger is not in the picture"
    assert env.metadata["render_fps"] in (20, 30)


@pytest.mark.slow
def test_record_video(env_id, make, tmp_path):
    env = gym.wrappers.RecordVideo(make(env_id, render_mode="rgb_array"), str(tmp_path))
    env.reset(seed=0)
    play(env, 5)
    env.close()
    assert next(tmp_path.glob("*.mp4")).stat().st_size > 1000


def test_the_standard_wrappers(env_id, make_vec, make):
    vector = gym.wrappers.vector
    envs = vector.RecordEpisodeStatistics(make_vec(env_id, 3))
    envs = vector.DictInfoToList(vector.NormalizeReward(vector.NormalizeObservation(envs)))
    envs.reset(seed=0)
    ended = [info for step in play(envs, 100) for info in step[4] if info]
    assert len(ended) >= 3
    assert all(info["episode"]["l"] <= BRIEF[env_id]["max_turns"] and "hits" in info for info in ended)

    env = gym.wrappers.FrameStackObservation(gym.wrappers.TimeLimit(make(env_id), 2), 4)
    env.reset(seed=0)
    observation, _, _, truncated, _ = play(env, 2)[1]
    assert truncated
    assert observation in env.observation_space


def test_async_vector_env_forks_working_environments(make_vec):
    ours, theirs = make_vec(DUEL, 2), make_vec(DUEL, 2, vectorization_mode="async")
    assert_same([ours.reset(seed=0), play(ours, 100)], [theirs.reset(seed=0), play(theirs, 100)])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
def test_a_copy_has_the_same_future_and_a_life_of_its_own(env_id, make_vec, make, closing, clone):
    for original, steps in ((make_vec(env_id, 3, **EXTRAS[env_id]), 150), (make(env_id), 2)):
        original.reset(seed=0)
        play(original, steps)
        twin = closing(clone(original))
        expected = play(original, steps)
        original.close()
        assert_same(play(twin, steps), expected)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"shoter": "linear"}, "unknown key `shoter`.*allowed: .*shooter"),
        ({"shooter": "sniper"}, '`shooter` cannot be "sniper".*; allowed: head-on'),
        ({"shooter": ["knn"] * 40 + ["sniper"]}, "`sniper`.*allowed: head-on"),
        ({"shooter_movement": ["orbit"] * 40 + ["dance"]}, '"dance".*allowed: still'),
        ({"field": [[800, 600]] * 40 + [[801, 6]]}, r"\[801, ?6\].*allowed"),
        ({"power": float("nan")}, '`power` cannot be "nan"; allowed: a number from 0.1 to 3'),
        ({"power": np.float32("inf")}, '`power` cannot be "inf"'),
        ({"power": object()}, "cannot be a setting"),
        ({"teacher": "sensei"}, "unknown agent `sensei`; allowed: still"),
        ({"threads": 0}, "`threads` cannot be 0; allowed"),
        ({"timeout": -1}, "`timeout` cannot be -1; allowed"),
        ({"endpoint": "5555"}, "`endpoint` cannot be '5555'; allowed"),
        ({"autoreset_mode": "never"}, "allowed: NextStep, SameStep, Disabled"),
        ({"render_mode": "ansi"}, "allowed: 'rgb_array'"),
    ],
)
def test_a_bad_keyword_is_explained(make_vec, keys, message):
    with pytest.raises(ValueError, match=message):
        make_vec(DUEL, 1, **keys)


def test_keywords_as_people_type_them(make_vec):
    typed = make_vec(DUEL, np.int64(2), Shooter=("Head_On",), field=np.array([800.0, 600]), rounds=3.0)
    assert typed.config == make_vec(DUEL, 2, shooter="head-on").config


@pytest.mark.parametrize(
    ("action", "bad", "message"),
    [
        ("drive", [0, 9], "action 9 of environment 1 is out of range; allowed: 0 to 8"),
        ("drive", [-1, 0], "action -1 of environment 0"),
        ("drive", [0, 0, 0], r"shape \[3\]; expected int64 of shape \[2\]"),
        ("drive", 0, r"shape \[\]"),
        ("drive", [1, 0.5], "action 1 cannot be 0.5; allowed: integers from 0 to 8"),
        ("drive", [np.nan, 1], "allowed: integers from 0 to 8"),
        ("drive", None, "allowed: integers"),
        ("continuous", [[0, 0], [0, np.nan]], "environment 1 is NaN"),
        ("continuous", [0, 0], r"expected float32 of shape \[2, 2\]"),
    ],
)
def test_a_refused_step_leaves_the_batch_as_it_was(make_vec, action, bad, message):
    envs = make_vec(DUEL, 2, action=action)
    envs.reset(seed=0)
    before = envs.snapshot()
    with pytest.raises(ValueError, match=message):
        envs.step(bad)
    assert envs.snapshot() == before
    play(envs, 1)


def test_actions_of_any_numeric_type_and_layout(make_vec):
    def after(action, actions):
        envs = make_vec(DUEL, 2, action=action)
        envs.reset(seed=0)
        return envs.step(actions)

    for actions in (np.array([8, 1], np.uint8), [8.0, 1.0], np.array([8, 0, 1], ">i4")[::2]):
        assert_same(after("drive", actions), after("drive", [8, 1]))
    beyond = np.asfortranarray([[1e300, 0.5], [-np.inf, 0]])
    assert_same(after("continuous", beyond), after("continuous", [[1, 0.5], [-1, 0]]))
