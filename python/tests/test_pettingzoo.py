"""Whatever works on PettingZoo's MPE works here. SuperSuit copies by pickle, also in forked workers."""

import copy
import pickle
import weakref
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import sidestep
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from helpers import DUEL, assert_same, python
from pettingzoo.test import api_test, seed_test
from pettingzoo.test.state_test import state_test
from pettingzoo.utils.conversions import aec_to_parallel

BRIEF = {"max_turns": 8, "gun_cooling_rate": 1.0}
ACTIONS = {"red": [8, 15, 3], "blue": [1, 2, 3]}


def unpickled(env):
    return pickle.loads(pickle.dumps(env))


def finish(env):
    steps = []
    while env.agents:
        steps.append(env.step(ACTIONS))
    return steps


@pytest.fixture
def parallel(closing):
    return lambda **keys: closing(sidestep.pettingzoo.parallel_env(**BRIEF | keys))


@pytest.fixture
def turns(closing):
    return lambda **keys: closing(sidestep.pettingzoo.env(**BRIEF | keys))


@pytest.fixture
def rows(closing):
    return lambda duels, **keys: closing(sidestep.pettingzoo.vector_env(duels, **BRIEF | keys))


@pytest.mark.parametrize("clone", [unpickled, copy.deepcopy, copy.copy])
def test_copies_finish_the_episode_alike_and_then_go_their_own_ways(parallel, closing, clone):
    env, untouched = parallel(), parallel()
    env.reset(seed=7), untouched.reset(seed=7)
    env.action_space("red").seed(0)
    copies = [closing(clone(env)) for _ in range(3)]
    future = finish(env)
    for one in copies:
        assert_same(finish(one), future)
    assert_same(env.reset(), untouched.reset())
    for _ in range(2):
        assert len({one.reset()[0]["red"].tobytes() for one in [env, *copies]}) == 4
    assert len({str([one.action_space("red").sample() for _ in range(9)]) for one in copies}) == 3


def test_a_copy_that_is_seeded_or_restored_has_the_same_future(parallel, closing):
    env = parallel()
    env.reset(seed=7)
    seeded, restored = closing(unpickled(env)), closing(unpickled(env))
    seeded.reset(seed=7)
    restored.restore(env.snapshot())
    second = env.reset()
    assert_same(seeded.reset(), second)
    assert_same(restored.reset(), second)


def test_copies_in_the_turn_based_form_have_starts_of_their_own(turns, closing):
    env = turns()
    env.reset(seed=7)
    copies = [env, closing(unpickled(env)), closing(unpickled(env))]
    for one in copies:
        one.reset()
    assert len({one.state().tobytes() for one in copies}) == 3


def test_a_forked_child_can_copy_reset_and_restore_what_it_inherits():
    script = """
        import pickle
        from helpers import assert_same
        envs = [
            sidestep.pettingzoo.parallel_env(),
            sidestep.pettingzoo.vector_env(2),
            gym.make("sidestep/Duel-v0").unwrapped,
            gym.make_vec("sidestep/Duel-v0", 2),
        ]
        envs[3].configure(rows=[1], shooter="linear")
        firsts = [env.reset(seed=3) for env in envs]
        saved = [env.snapshot() for env in envs]
        if os.fork() == 0:
            for env, first in zip(envs, firsts):
                assert_same(pickle.loads(pickle.dumps(env)).reset(seed=3), first)
            copy = pickle.loads(pickle.dumps(envs[3]))
            assert copy.configs == envs[3].configs
            try:
                copy.step([0, 0])
            except sidestep.ResetNeeded as error:
                print("forked" in str(error))
            assert_same(envs[0].restore(saved[0]), firsts[0])
            assert_same(envs[3].reset(seed=3), firsts[3])
            envs[3].step([0, 0])
            sys.exit()
        print(os.wait()[1] == 0 and [env.snapshot() for env in envs] == saved)
    """
    child = python(script, cwd=Path(__file__).parent)
    assert child.communicate(timeout=60)[0].split() == [b"True"] * 2


def test_the_state_is_both_observations_whatever_the_caller_does_to_them(parallel):
    env = parallel()
    with pytest.raises(sidestep.ResetNeeded):
        env.state()
    for call in env.reset, lambda: env.step(ACTIONS):
        observations = call()[0]
        expected = np.concatenate([observations["red"], observations["blue"]])
        observations["red"][:] = env.state()[:] = 9
        assert_same(env.state(), expected)
        assert env.state() in env.state_space


def test_a_step_of_no_agents_after_the_end_is_empty(parallel):
    env = parallel()
    with pytest.raises(sidestep.ResetNeeded):
        env.step({})
    env.reset(seed=0)
    with pytest.raises(sidestep.RefusedError):
        env.step({})
    finish(env)
    assert env.step({}) == ({},) * 5
    assert (env.num_agents, env.max_num_agents) == (0, 2)


@pytest.mark.parametrize("keys", [{}, {"episode": "battle", "rounds": 2}, {"max_episode_steps": 4}])
@pytest.mark.parametrize("through_duel", [False, True])
def test_a_restore_brings_back_the_agents_and_the_state(parallel, closing, keys, through_duel):
    env = parallel(**keys)
    env.reset(seed=0)
    env.step(ACTIONS)
    saved, state = env.snapshot(), env.state()
    future = finish(env)
    over = env.snapshot()
    for one in env, parallel(**keys), closing(unpickled(env)):
        restore = one.duel.restore if through_duel else one.restore
        restore(saved)
        assert_same(one.state(), state)
        assert_same(finish(one), future)
        one.reset()
        restore(over)
        assert not one.agents


def test_a_dropped_environment_is_freed_at_once():
    duel = weakref.ref(sidestep.pettingzoo.parallel_env().duel)
    assert duel() is None


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("keys", [{}, {"gun": "linear"}])
def test_pettingzoos_own_tests_of_turns_and_states_pass(turns, parallel, keys):
    api_test(turns(**keys), num_cycles=30)
    seed_test(lambda: turns(**keys), num_cycles=30)
    state_test(turns(**keys), parallel(**keys))


def test_the_turn_based_form_plays_the_parallel_game(turns, parallel):
    ours, theirs = aec_to_parallel(turns(max_turns=90)), parallel(max_turns=90)
    for seed in 0, None:
        assert_same(ours.reset(seed=seed), theirs.reset(seed=seed))
        for own, expected in zip(finish(ours), finish(theirs), strict=True):
            assert_same((own[0], dict(own[1]), *own[2:]), expected)


def test_a_bad_action_is_refused_in_its_own_turn_and_a_restore_gives_red_the_turn(turns):
    env = turns()
    env.reset(seed=0)
    saved, state = env.snapshot(), env.state()
    for agent in env.agent_iter():
        if env.truncations[agent]:
            env.step(None)
            continue
        for bad in [9, 0, 0], [0, 0], None:
            with pytest.raises(sidestep.RefusedError):
                env.step(bad)
        env.step(ACTIONS[agent])
    env.restore(saved)
    assert (env.agents, env.agent_selection) == (["red", "blue"], "red")
    assert_same(env.state(), state)


def test_a_restore_through_the_duel_gives_red_the_turn_too(turns):
    env = turns()
    env.reset(seed=0)
    saved = env.snapshot()
    env.step(ACTIONS["red"])
    env.duel.restore(saved)
    assert env.agent_selection == "red"


def test_a_reset_mask_counts_rows(rows):
    robots = RecordEpisodeStatistics(rows(2, autoreset_mode="Disabled", points=True))
    first = robots.reset(seed=0)[0]
    mask = np.array([False, False, True, True])
    observations, info = robots.reset(options={"reset_mask": mask})
    assert_same((observations != first).any(axis=1), mask)
    assert_same(info["_points"], mask)
    for bad, cause in [([True, False], r"shape \(4,\)"), ([True, True, False, True], "rows 2 and 3")]:
        with pytest.raises(sidestep.RefusedError, match=cause):
            robots.unwrapped.reset(options={"reset_mask": np.array(bad)})


def test_seeds_frames_and_restores_count_rows(rows):
    robots = rows(2, render_mode="rgb_array")
    first = robots.reset(seed=5)
    saved = robots.snapshot()
    for seeds in [5, 5, 6, 6], [5, 0, None, 6], np.array([5, 1, 6, 2]):
        assert_same(robots.reset(seed=seeds), first)
    with pytest.raises(sidestep.RefusedError, match="each of 4"):
        robots.reset(seed=[5, 6])
    robots.reset(seed=[None] * 4)
    assert_same(robots.restore(saved), first)
    frames = robots.render()
    assert len(frames) == len(robots) == 4
    assert_same(frames[::2], robots.duels.render())
    assert_same(frames[1::2], frames[::2])


@pytest.mark.parametrize("form", ["cartpole", "one", "vector", "parallel", "rows"])
def test_np_random_seed_plays_an_unseeded_start_again(make, make_vec, parallel, rows, form):
    new = {
        "cartpole": lambda: gym.make("CartPole-v1"),
        "one": lambda: make(DUEL),
        "vector": lambda: make_vec(DUEL, 3),
        "parallel": parallel,
        "rows": lambda: rows(2),
    }[form]
    env, again = new(), new()
    assert_same(env.reset(), again.reset(seed=env.np_random_seed))
    assert_same(env.reset(), again.reset())

    env = new()
    seed = env.np_random_seed
    assert_same(env.reset(), again.reset(seed=seed))

    env, twin = new(), new()
    env.np_random, twin.np_random = np.random.default_rng(1), np.random.default_rng(1)
    assert_same(env.reset(), twin.reset())


def test_np_random_seed_never_names_a_seed_that_is_not_being_played(make_vec):
    envs, again = make_vec(DUEL, 2), make_vec(DUEL, 2)
    envs.reset(seed=7)
    envs.close()
    assert_same(envs.reset(seed=[None, None]), again.reset(seed=envs.np_random_seed))
    assert envs.np_random_seed != 7
    envs.reset(seed=[1, 9])
    again.restore(envs.snapshot())
    assert envs.np_random_seed == again.np_random_seed == -1
