"""Sidestep on a Ray cluster. Needs the extra ``ray``, or ``rllib`` for training."""

import contextlib
import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import ray

from sidestep import _league
from sidestep._cluster import local_cluster
from sidestep._config import wire_config
from sidestep._errors import RefusedError
from sidestep._evaluate import Policies, entrants
from sidestep._league import DEFAULT_BATTLES, Folder, League, Part, Policy
from sidestep._rllib import RunnerSeeds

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
    agents = [_packed(label, agent) for label, agent in entrants(policy, name)]
    with contextlib.nullcontext() if ray.is_initialized() or "RAY_ADDRESS" in os.environ else local_cluster():
        task = ray.remote(num_cpus=threads)(_play)
        shares = league.by_shooter()
        tasks = [task.remote(share, stored) for stored in map(ray.put, agents) for share in shares]
        try:
            return _league.publish(ray.get(tasks), out, record)
        finally:
            for unfinished in tasks:
                ray.cancel(unfinished)


class _Entrant(NamedTuple):
    name: str | None
    agent: Policy
    #: The bytes of its policy file, which another machine may lack.
    file: bytes | None


def _packed(name: str | None, agent: Policy) -> _Entrant:
    if not callable(agent):
        label, _, path = os.fspath(agent).partition("=")
        if os.path.isfile(agent):
            return _Entrant(name, agent, Path(agent).read_bytes())
        if os.path.isfile(path):
            return _Entrant(name or label, path, Path(path).read_bytes())
    return _Entrant(name, agent, None)


def _play(league: League, entrant: _Entrant) -> Part:
    name, agent, file = entrant
    if file is None or (os.path.isfile(str(agent)) and Path(str(agent)).read_bytes() == file):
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
    return RunnerSeeds(gymnasium.make_vec(**{"threads": 1, **env_config}))
