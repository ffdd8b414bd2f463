"""Teaches a dodger with RLlib's PPO. Needs the extra `rllib`."""

import sidestep
import sidestep.ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.default_model_config import DefaultModelConfig
from ray.tune import register_env

SHOOTERS = ["head-on", "linear", "circular", "random", "guess-factor"]
# RLlib spends far more on a step than Sidestep does, so each is made to count for eight turns.
CONFIG = {"action": "orbit", "frame_skip": 8}

# More threads only slow a network this small.
torch.set_num_threads(1)

config = (
    PPOConfig()
    .environment(
        "sidestep",
        env_config={"id": "sidestep/Duel-v0", "shooter": SHOOTERS, "reward": "near-miss", **CONFIG},
    )
    .env_runners(num_env_runners=2, num_envs_per_env_runner=32, gym_env_vectorize_mode="vector_entry_point")
    .rl_module(model_config=DefaultModelConfig(fcnet_hiddens=[64, 64], vf_share_layers=False))
    .training(
        lr=2e-3, train_batch_size_per_learner=4096, minibatch_size=512, num_epochs=3, gamma=0.85, lambda_=0.7
    )
    .debugging(seed=0)
)

# On a cluster of your own, call ray.init() in place of this.
with sidestep.ray.local_cluster(num_cpus=2):
    register_env("sidestep", sidestep.ray.rllib_env)
    algorithm = config.build_algo()
    for _ in range(20):
        algorithm.train()
    module = algorithm.get_module()
    algorithm.stop()


def policy(observations):
    return module.forward_inference({"obs": torch.from_numpy(observations)})["action_dist_inputs"].argmax(1)


agents = {"rllib-ppo": policy, "random": "random", "surfer": "surfer"}
for place in sidestep.evaluate(agents, shooters=SHOOTERS, battles=2, seed=1, **CONFIG)["ranking"]:
    print(f"{place['agent']:10} hit rate {place['hit_rate']:.1%}")
