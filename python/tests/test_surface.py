"""Whatever works on CartPole works here, and whatever cannot is a `SidestepError`."""

import collections
import copy
import pickle
import types

import gymnasium as gym
import numpy as np
import pytest
import sidestep
from gymnasium.vector import AutoresetMode
from helpers import ARENA, DUEL, assert_same, play

IDS = ["CartPole-v1", DUEL, ARENA]


@pytest.mark.parametrize("any_id", IDS)
def test_the_surface_of_one_environment(any_id):
    with gym.make(any_id, max_episode_steps=3) as env:
        first = env.reset(seed=7, options={})[0]
        assert env.np_random_seed == 7
        assert env.np_random.random() < 1
        assert [env.step(action)[3] for action in (True, np.int8(0), np.array(1))] == [False, False, True]
        assert any_id in str(env)
        assert env.get_wrapper_attr("render_mode") is None
        assert not env.has_wrapper_attr("mood")
        with pytest.raises(AttributeError, match="mood"):
            env.get_wrapper_attr("mood")
        env.set_wrapper_attr("mood", 1)
        assert env.get_wrapper_attr("mood") == 1
        with gym.make(gym.envs.registration.EnvSpec.from_json(env.spec.to_json())) as again:
            assert_same(again.reset(seed=7)[0], first)
    for closed in env, copy.deepcopy(env), pickle.loads(pickle.dumps(env)):
        assert_same(closed.reset(seed=7)[0], first)
        closed.step(0)
        closed.close()
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'"):
        gym.make(any_id, frameskip=1)


@pytest.mark.parametrize("any_id", IDS)
def test_the_surface_of_a_vector(any_id):
    envs = gym.make_vec(any_id, 2, max_episode_steps=3)
    first = envs.reset(seed=7, options={})[0]
    assert envs.np_random_seed == 7
    assert [envs.step(np.array([0, 1]))[3].all() for _ in range(8)] == [False, False, True, False] * 2
    assert envs.unwrapped is envs
    assert "num_envs=2" in repr(envs)
    again = gym.make_vec(envs.spec)
    assert_same(again.reset(seed=7)[0], first)
    again.close()
    envs.close()
    envs.close()
    assert_same(envs.reset(seed=7)[0], first)
    envs.step(np.array([0, 1]))
    envs.close()


def test_a_vector_has_a_length_and_closes_again_after_reopening(make_vec):
    envs = make_vec(DUEL, 3)
    assert len(envs) == 3
    for _ in range(2):
        envs.reset()
        envs.close()
        assert envs.closed
        with pytest.raises(sidestep.ServerError, match=r"closed; reset\(\) opens them again"):
            play(envs, 1)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_max_episode_steps_equals_the_time_limit_of_single_duels(make_vec, mode):
    keys = {"max_episode_steps": 11, "frame_skip": 3, "shooter": "guess-factor"}
    ours = make_vec(DUEL, 3, autoreset_mode=mode, **keys)
    theirs = make_vec(DUEL, 3, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **keys)
    assert_same(ours.reset(seed=0), theirs.reset(seed=0))
    for own, (*expected, terminated, truncated, _) in zip(play(ours, 100), play(theirs, 100), strict=True):
        # A death in the last step is no truncation here, though `TimeLimit` calls it both.
        assert_same(own[:4], (*expected, terminated, truncated & ~terminated))


def test_max_episode_steps_outlasts_configure_and_restore(make_vec):
    envs = make_vec(DUEL, 2, max_episode_steps=3, autoreset_mode="same-step")
    envs.restore(make_vec(DUEL, 2, autoreset_mode="same-step").snapshot())
    envs.configure(rows=[1], frame_skip=5)
    envs.reset(seed=0)
    assert [step[3].tolist() for step in play(envs, 3)] == [[False, False], [False, False], [True, True]]
    with pytest.raises(sidestep.RefusedError, match="limit it by `rounds` and `max_turns`"):
        envs.configure(episode="battle")


def test_config_keys_are_attributes_as_cartpoles_gravity_is(make, make_vec):
    env = make(DUEL, shooter="linear")
    assert env.has_wrapper_attr("shooter")
    assert env.get_wrapper_attr("shooter") == ["linear"]
    env.set_wrapper_attr("power", 1)
    assert env.unwrapped.config["power"] == 1
    envs = make_vec(DUEL, 2, vectorization_mode="sync")
    envs.set_attr("power", [1, 2])
    assert envs.get_attr("power") == (1, 2)


def test_any_kind_of_list_or_dictionary_is_a_value(make_vec, own_map):
    listed, mapped = collections.UserList, types.MappingProxyType
    envs = make_vec(DUEL, 2, shooter=listed(["knn"]), variants=listed([mapped({"power": range(1, 3)})]))
    assert envs.config == make_vec(DUEL, 2, shooter="knn", power=[1, 2]).config
    assert_same(envs.reset(seed=listed([3, 4])), envs.reset(seed=3))
    assert make_vec(ARENA, 1, map=listed([own_map])).config == make_vec(ARENA, 1, map=own_map).config


class Stubborn:
    """As a tensor on a GPU is."""

    def __array__(self, *_, **__):
        raise TypeError("can't convert")


def junk():
    endless = []
    endless.append(endless)
    numbers = [-1, 0.5, 10**400, float("nan"), float("inf"), 1j, np.uint64(2**64 - 1), True]
    texts = ["", "\0", "\ud800", "a.\0", "x" * 5000, b"knn"]
    lists = [
        [],
        [[]],
        [[0], [0, 1]],
        [None],
        endless,
        {},
        {1: 2},
        {1},
        np.zeros((2, 2)),
        np.array(["a", "b"]),
    ]
    return [*numbers, *texts, *lists, None, object(), Stubborn(), np.array(None), iter([1])]


def test_no_keyword_raises_anything_but_a_refusal(make_vec):
    keys = [*make_vec(DUEL, 1).config, "map", "threads", "teacher", "true_bullets", "percept", "context"]
    keys += ["variants", "max_episode_steps", "render_mode", "autoreset_mode", "num_envs", "game", "envs"]
    cases = [(key, value) for key in keys for value in junk()]
    cases += [("timeout", value) for value in junk() if not isinstance(value, float)]
    # None of these is an address.
    cases += [("endpoint", value) for value in junk() if value is not None]
    for key, value in cases:
        try:
            sidestep.VectorEnv(**{key: value}).close()
        except sidestep.RefusedError as error:
            assert "allowed" in str(error) or "cannot read the" in str(error), key  # noqa: PT017


@pytest.mark.parametrize(
    "key", ["policy", "name", "game", "shooters", "suite", "seed", "rank", "engine", "threads"]
)
def test_no_keyword_of_evaluate_raises_anything_but_an_error_of_ours(key):
    league = {"policy": "still", "shooters": ["head-on"], "battles": 1, "rounds": 1, "max_turns": 5}
    refusals = 0
    for value in junk():
        try:
            sidestep.evaluate(**league | {key: value})
        except sidestep.SidestepError:
            refusals += 1
    assert refusals > 0


@pytest.mark.filterwarnings("ignore:reset.. has no options")
@pytest.mark.parametrize("action", ["drive", "continuous"])
def test_no_argument_raises_anything_but_a_refusal(make, make_vec, action):
    for env in make(DUEL, action=action).unwrapped, make_vec(DUEL, 2, action=action):
        calls = [
            env.step,
            env.restore,
            env.field,
            lambda value, env=env: env.reset(seed=value),
            lambda value, env=env: env.reset(seed=[value, 1]),
            lambda value, env=env: env.reset(options=value),
            lambda value, env=env: env.reset(options={"reset_mask": value}),
            lambda value, env=env: env.configure(power=value),
            lambda value, env=env: env.configure(rows=value),
        ]
        env.reset(seed=0)
        for call in calls:
            for value in junk():
                try:
                    call(value)
                except sidestep.RefusedError as error:
                    assert any(word in str(error) for word in ("allowed", "expected", "not a snapshot"))  # noqa: PT017
