"""The libraries that users bring, each with the same calls on CartPole and on Sidestep."""

import warnings

import gymnasium as gym
import numpy as np
import pytest
import sidestep
from helpers import ARENA, DUEL

pytestmark = pytest.mark.slow
on_every_id = pytest.mark.parametrize("any_id", ["CartPole-v1", DUEL, ARENA])


@on_every_id
@pytest.mark.parametrize("frame_skip", [1, 3])
def test_torchrl_makes_it_by_id(any_id, frame_skip):
    from torchrl.envs import GymEnv
    from torchrl.envs.utils import check_env_specs

    env = GymEnv(any_id, frame_skip=frame_skip)
    check_env_specs(env)
    assert len(env.rollout(2)) == 2
    env.close()


@on_every_id
def test_torchrl_wraps_a_vector(any_id):
    from torchrl.envs import GymEnv

    # Its workers are fresh processes, so the id names the module to import, as for any package's.
    env = GymEnv(any_id if any_id == "CartPole-v1" else f"sidestep:{any_id}", num_envs=2)
    assert env.rollout(3).shape == (2, 3)
    env.close()


@pytest.mark.parametrize("form", ["parallel_env", "env"])
def test_torchrl_wraps_both_seats(form):
    import sidestep.pettingzoo
    from torchrl.envs import PettingZooWrapper
    from torchrl.envs.utils import check_env_specs

    duel = getattr(sidestep.pettingzoo, form)(max_turns=10)
    env = PettingZooWrapper(duel, return_state=True, use_mask=form == "env")
    check_env_specs(env)
    assert env.rollout(50, break_when_any_done=False)["next", "done"].sum() >= 2
    env.close()


@pytest.mark.parametrize("any_id", [DUEL, ARENA])
def test_sb3s_checker_passes_with_its_render_check(any_id, closing):
    from stable_baselines3.common.env_checker import check_env

    check_env(closing(gym.make(any_id, render_mode="rgb_array")), skip_render_check=False)


@pytest.mark.parametrize(
    ("any_id", "name"), [("CartPole-v1", "gravity"), (DUEL, "shooter"), (ARENA, "hunters")]
)
def test_sb3_makes_128_single_environments_and_reads_their_attributes(any_id, name, closing):
    from stable_baselines3.common.env_util import make_vec_env

    envs = closing(make_vec_env(lambda: gym.make(any_id), 128))
    envs.reset()
    assert len(envs.step(np.zeros(128, int))[3]) == 128
    assert envs.has_attr(name)
    assert len(envs.get_attr(name)) == 128


def test_sb3s_own_vector_has_a_config_and_a_context_for_each_environment(closing):
    keys = {
        "variants": [{"shooter": "linear"}, {"shooter": "knn"}],
        "context": True,
        "max_turns": 1,
        "rounds": 1,
    }
    envs = closing(sidestep.sb3.VecEnv(DUEL, 3, **keys))
    assert envs.get_attr("shooter") == [["linear"], ["knn"], ["linear"]]
    envs.reset()
    envs.set_attr("shooter", "pattern", indices=2)
    envs.env_method("configure", shooter="head-on", indices=[0])
    assert [info["shooter"] for info in envs.step(np.zeros(3, int))[3]] == ["linear", "knn", "linear"]
    assert [info["shooter"] for info in envs.reset_infos] == ["head-on", "knn", "pattern"]


@on_every_id
def test_minari_records_infos(any_id, tmp_path, monkeypatch):
    import minari

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    keys = {} if any_id == "CartPole-v1" else {"context": True, "max_turns": 40, "percept": True}
    env = minari.DataCollector(gym.make(any_id, **keys), record_infos=True)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        for seed in (0, None, None):
            env.reset(seed=seed, options={"minari_autoseed": False})
            while not any(env.step(0)[2:4]):
                pass
    with warnings.catch_warnings(action="ignore"):
        dataset = env.create_dataset("dodges-v0")
    env.close()
    assert dataset.total_episodes == 3
    if keys:
        infos = dataset[2].infos
        assert infos["round"].tolist() == [2] * (len(dataset[2]) + 1)
        assert len(set(infos["shooter"])) == 1


@on_every_id
def test_tianshou_collects(any_id):
    from tianshou.algorithm.algorithm_base import RandomActionPolicy
    from tianshou.data import Collector, VectorReplayBuffer
    from tianshou.env import DummyVectorEnv

    keys = {"max_episode_steps" if any_id == "CartPole-v1" else "max_turns": 5}
    envs = DummyVectorEnv([lambda: gym.make(any_id, **keys)] * 2)
    policy = RandomActionPolicy(gym.spaces.Discrete(2))
    collected = Collector(policy, envs, VectorReplayBuffer(100, 2)).collect(
        n_step=20, random=True, reset_before_collect=True
    )
    assert collected.n_collected_episodes == 4
    envs.close()


def test_hydra_instantiates_it(closing, own_map):
    from hydra.utils import instantiate

    keys = {"_target_": "gymnasium.make_vec", "num_envs": 2}
    variants = [{}, {"field": [[500, 500], [600, 600]]}]
    duels = closing(instantiate(keys | {"id": DUEL, "shooter": ["linear", "knn"], "variants": variants}))
    assert duels.config["shooter"] == ["linear", "knn"]
    assert duels.configs[1]["field"] == variants[1]["field"]
    closing(instantiate(keys | {"id": ARENA, "map": ["open", str(own_map)]})).reset()


def test_rllib_does_not_replay_the_same_starts_when_it_samples_whole_episodes():
    from ray.rllib.algorithms.ppo import PPOConfig
    from ray.rllib.env.single_agent_env_runner import SingleAgentEnvRunner
    from ray.tune import register_env

    register_env("sidestep", sidestep.ray.rllib_env)
    config = PPOConfig().environment("sidestep", env_config={"id": DUEL, "max_turns": 3, "context": True})
    config.env_runners(num_envs_per_env_runner=2, gym_env_vectorize_mode="vector_entry_point")
    runner = SingleAgentEnvRunner(config=config.debugging(seed=0), worker_index=1)
    episodes = [episode for _ in range(5) for episode in runner.sample(num_episodes=2)]
    runner.stop()
    assert len({episode.get_observations(0).tobytes() for episode in episodes}) == 10
    assert max(episode.get_infos(0)["round"] for episode in episodes) >= 4
