"""Sidestep on a Ray cluster. Needs the extra ``ray``, or ``rllib`` for training."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import gymnasium
import ray
from ray._private import node, ray_constants

from sidestep import _league
from sidestep._config import wire_config
from sidestep._errors import RefusedError
from sidestep._evaluate import Policies, entrants
from sidestep._league import DEFAULT_BATTLES, Folder, League, Part, Policy

__all__ = ["evaluate", "local_cluster", "rllib_env"]


def evaluate(
    policy: Policies,
    *,
    name: str | None = None,
    game: str = "duel",
    shooters: str | Sequence[str] | None = None,
    battles: int = DEFAULT_BATTLES,
    seed: int = 0,
    out: Folder | None = None,
    record: Folder | None = None,
    threads: int = 1,
    **config: Any,
) -> dict[str, Any]:
    """`sidestep.evaluate`, with a task of `threads` CPUs for each agent against each shooter.

    It uses the cluster of ``ray.init`` or ``RAY_ADDRESS``, or else a `local_cluster`. Each task gets
    its own copy of a callable, and shows it that shooter's battles alone.
    """
    league = League(game, wire_config(config), shooters, battles, seed, record is not None, threads)
    _league.prepare(out, record)
    agents = [(label, agent, _file(agent)) for label, agent in entrants(policy, name)]
    with contextlib.nullcontext() if ray.is_initialized() or "RAY_ADDRESS" in os.environ else local_cluster():
        task = ray.remote(num_cpus=threads)(_play)
        shares = league.by_shooter()
        tasks = [task.remote(share, stored) for stored in map(ray.put, agents) for share in shares]
        try:
            return _league.publish(ray.get(tasks), out, record)
        finally:
            for unfinished in tasks:
                ray.cancel(unfinished)


def _file(agent: Policy) -> bytes | None:
    """The policy file that `agent` names, which another machine would lack."""
    return Path(agent).read_bytes() if not callable(agent) and os.path.isfile(agent) else None


def _play(league: League, entrant: tuple[str | None, Policy, bytes | None]) -> Part:
    name, agent, file = entrant
    if file is None:
        return league.play(name, agent)
    with tempfile.NamedTemporaryFile(suffix=".safetensors") as copy:
        Path(copy.name).write_bytes(file)
        return league.play(name or str(agent), copy.name)


def rllib_env(env_config: Mapping[str, Any]) -> gymnasium.vector.VectorEnv[Any, Any, Any]:
    """An environment creator for ``ray.tune.register_env``. `env_config` has ``id`` and any keywords.

    Each env runner gets one batch, on a private server of one thread.
    """
    if "num_envs" not in env_config:
        raise RefusedError("rllib_env makes batches; set gym_env_vectorize_mode='vector_entry_point'")
    return _SpreadSeeds(gymnasium.make_vec(**{"threads": 1, **env_config}))


class _SpreadSeeds(gymnasium.vector.VectorWrapper):
    """RLlib's runners have consecutive seeds, so s + i would give neighbours the same episodes."""

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        return self.env.reset(seed=seed << 32 if isinstance(seed, int) else seed, options=options)


@contextlib.contextmanager
def local_cluster(**keywords: Any) -> Iterator[None]:
    """Ray on loopback alone, with no dashboard and no call to any other host. Keywords go to ``ray.init``."""
    with (
        mock.patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0"),
        # Ray read that first variable as it was imported.
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Or under `uv run` each worker would build the project again.
        mock.patch.object(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False),
        # Even with the dashboard and usage statistics off, this process asks the clouds' metadata
        # servers where it is. No setting stops it, and it has no other job.
        mock.patch.object(node.Node, "start_api_server"),
    ):
        ray.init("local", include_dashboard=False, **keywords)
        try:
            yield
        finally:
            ray.shutdown()
