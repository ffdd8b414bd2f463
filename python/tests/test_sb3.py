"""Stable-Baselines3's own kind of vector environment."""

import numpy as np
import pytest
import sidestep
from helpers import BRIEF, DUEL, EXTRAS, assert_same, fitted

pytestmark = pytest.mark.slow


@pytest.fixture
def make_sb3(closing):
    return lambda env_id, count, **keys: closing(sidestep.sb3.VecEnv(env_id, count, **BRIEF[env_id] | keys))


@pytest.mark.parametrize(("episode", "extras"), [("round", False), ("round", True), ("battle", True)])
def test_it_equals_dummy_vec_env(env_id, make, make_sb3, episode, extras):
    from stable_baselines3.common.vec_env import DummyVecEnv

    keys = {"episode": episode, "frame_skip": 2, **(EXTRAS[env_id] if extras else {})}
    ours, theirs = make_sb3(env_id, 4, **keys), DummyVecEnv([lambda: make(env_id, **keys)] * 4)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.seed(3) == theirs.seed(3)
    ends = set()
    for _ in range(2):
        assert_same([ours.reset(), ours.reset_infos], [theirs.reset(), theirs.reset_infos])
        for actions in fitted(np.random.default_rng(0).integers(9, size=(200, 4)), ours.action_space):
            step = ours.step(actions)
            assert_same([step, ours.reset_infos], [theirs.step(actions), theirs.reset_infos])
            ends |= {info["TimeLimit.truncated"] for info in step[3] if "terminal_observation" in info}
    assert ends == {False, True} if episode == "round" else ends


def test_attributes_methods_and_pictures(make_sb3):
    envs = make_sb3(DUEL, 4, render_mode="rgb_array")
    envs.reset()
    assert envs.get_attr("action_space", [1, 2]) == [envs.action_space] * 2
    assert not envs.has_attr("action_masks")
    envs.env_method("configure", power=1)
    assert envs.get_attr("config", 0)[0]["power"] == 1
    with pytest.raises(ValueError, match="`indices` cannot be 0"):
        envs.env_method("snapshot", indices=0)
    assert envs.render().shape == (960, 1280, 3)


def test_it_serves_sb3s_wrappers_and_evaluation(make_sb3):
    from stable_baselines3 import PPO
    from stable_baselines3.common.evaluation import evaluate_policy
    from stable_baselines3.common.vec_env import VecFrameStack, VecMonitor, VecNormalize

    envs = VecNormalize(VecFrameStack(VecMonitor(make_sb3(DUEL, 4, action="continuous")), 2))
    model = PPO("MlpPolicy", envs, n_steps=128, n_epochs=1, seed=0).learn(512)
    _, lengths = evaluate_policy(model, envs, n_eval_episodes=4, return_episode_rewards=True)
    assert len(lengths) == 4
    assert max(lengths) <= BRIEF[DUEL]["max_turns"]


def test_it_takes_a_callable_gun(make_sb3):
    def zeros(percepts):
        return np.zeros(len(percepts))

    def results(envs):
        envs.seed(3)
        return [envs.reset(), *(envs.step(np.full(4, step // 10)) for step in range(60))]

    assert_same(*(results(make_sb3(DUEL, 4, shooter=gun, frame_skip=2)) for gun in (zeros, "head-on")))
