"""Sidestep for Stable-Baselines3. Needs the extra ``sb3``."""

from collections.abc import Sequence
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from stable_baselines3.common import vec_env

from sidestep._errors import RefusedError
from sidestep._info import Info
from sidestep._vector import VectorEnv
from sidestep._wire import Array

__all__ = ["VecEnv"]

_Indices = int | Sequence[int] | None


class VecEnv(vec_env.VecEnv):
    """`num_envs` environments of `id` in one batch. Keywords are those of `sidestep.VectorEnv`.

    Wrap it in ``VecMonitor`` for episode statistics.
    """

    def __init__(self, id: str, num_envs: int = 1, **keywords: Any) -> None:
        envs = gymnasium.make_vec(id, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **keywords)
        #: The batch itself, with its ``configure``, ``snapshot`` and ``field``.
        self.envs = cast(VectorEnv, envs)
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata["render_fps"] = envs.metadata["render_fps"]

    def reset(self) -> Array:
        """Resets every environment, with the seeds of the last ``seed()`` if they are unused."""
        options = {key: value for own in self._options for key, value in own.items()}
        observations, info = self.envs.reset(seed=self._seeds, options=options)
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._split(info)
        return observations

    def step_async(self, actions: Array) -> None:
        """Starts a step, which runs while the caller works."""
        self.envs.send(actions)

    def step_wait(self) -> tuple[Array, Array, Array, list[Info]]:
        """Waits for the step, which resets those whose episode ends."""
        observations, rewards, terminated, truncated, info = self.envs.recv()
        dones, infos = terminated | truncated, self._split(info)
        finals = self._split(info["final_info"]) if dones.any() else []
        for env in np.flatnonzero(dones):
            self.reset_infos[env] = infos[env]
            infos[env] = finals[env] | {"terminal_observation": info["final_obs"][env]}
        for own, cut_short in zip(infos, truncated.tolist(), strict=True):
            own["TimeLimit.truncated"] = cut_short
        return observations, rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        """Frees the environments."""
        self.envs.close()

    def get_images(self) -> Sequence[Array | None]:
        """A picture of each environment."""
        return list(self.envs.render() or [None] * self.num_envs)

    def get_attr(self, attr_name: str, indices: _Indices = None) -> list[Any]:
        """For each of `indices`, its config, config key or space, or else the batch's attribute."""
        if attr_name == "config" or self.envs._is_key(attr_name):
            configs = map(self.envs._batch.config, self._get_indices(indices))
            return [config if attr_name == "config" else config[attr_name] for config in configs]
        own = f"single_{attr_name}" if attr_name in ("observation_space", "action_space") else attr_name
        value = getattr(self.envs, own)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: _Indices = None) -> None:
        """Changes a config key of `indices`, or sets an attribute of the whole batch."""
        if self.envs._is_key(attr_name):
            self.env_method("configure", indices=indices, **{attr_name: value})
            return
        self._demand_all(indices)
        setattr(self.envs, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: _Indices = None, **keys: Any) -> list[Any]:
        """Calls ``configure`` for `indices`, or another method of the whole batch, once."""
        if method_name == "configure" and indices is not None:
            envs = list(self._get_indices(indices))
            self.envs.configure(*args, rows=envs, **keys)
            return [None] * len(envs)
        if method_name == "render":
            images = self.get_images()
            return [images[env] for env in self._get_indices(indices)]
        self._demand_all(indices)
        return [getattr(self.envs, method_name)(*args, **keys)] * int(self.num_envs)

    def env_is_wrapped(self, wrapper_class: type, indices: _Indices = None) -> list[bool]:
        """False for each: a batch has no Gymnasium wrappers."""
        return [False for _ in self._get_indices(indices)]

    def _demand_all(self, indices: _Indices) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise RefusedError(f"`indices` cannot be {indices!r:.80}; allowed: all, as they share one batch")

    def _split(self, info: Info) -> list[Info]:
        """A dictionary for each environment, of the keys whose masks include it."""
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for name, values in info.items():
            if not name.startswith(("_", "final_")):
                for env in np.flatnonzero(info[f"_{name}"]):
                    infos[env][name] = values[env]
        return infos
