"""Sidestep on a Ray cluster. Needs the extra ``ray``, or ``rllib`` for training."""

import contextlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import ray

from sidestep import _command, _scratch
from sidestep._cluster import local_cluster
from sidestep._config import wire_config
from sidestep._errors import RefusedError
from sidestep._evaluate import one_of, plan, robocode_flags
from sidestep._league import League
from sidestep._players import Entrant, Policies, Shooters, entrants
from sidestep._policies import PLAYER_KEYS
from sidestep._results import Folder, Part, prepare, publish, report
from sidestep._rllib import RunnerSeeds

__all__ = ["evaluate", "local_cluster", "rllib_env", "rumble"]

#: A task takes about ten seconds to compile the bridge and measure its machine.
_OPPONENTS_PER_TASK = 8


def evaluate(
    policy: Policies,
    *,
    name: str | None = None,
    game: str = "duel",
    shooters: Shooters | None = None,
    suite: str | os.PathLike[str] | None = None,
    battles: int | None = None,
    seed: int | None = None,
    rank: str = "agents",
    engine: str = "sidestep",
    robots: Folder | Sequence[Folder] | None = None,
    robocode_home: Folder | None = None,
    out: Folder | None = None,
    record: Folder | None = None,
    threads: int = 1,
    **config: Any,
) -> dict[str, Any]:
    """`sidestep.evaluate`, with a task of `threads` CPUs for each agent against each shooter.

    It uses the cluster of ``ray.init`` or ``RAY_ADDRESS``, or else a `local_cluster`. Each task gets
    its own copy of a callable, and shows it that shooter's battles alone. Under a suite or in
    Robocode, an agent is one task, whose machine must have the suite's file and the robots. The same holds
    where an opponent is a policy, and for its file. A round robin is one task.
    """
    league = plan(
        {"game": game, "battles": battles, "seed": seed, "threads": threads},
        config | wire_config({key: one for key, one in config.items() if key.lower() not in PLAYER_KEYS}, {}),
        shooters=shooters,
        suite=suite,
        record=record,
        robocode=robocode_flags(engine, robots, robocode_home),
    )
    rank = one_of("rank", rank, "agents", "shooters")
    league, named = league.seat(entrants(policy, name))
    agents = [_Packed(one, None) if league.is_round_robin else _packed(one) for one in named]
    prepare(out, record)
    with _cluster():
        task = ray.remote(num_cpus=league.flags.get("threads"))(_play)
        shares = league.by_shooter()
        parts = _gather([task.remote(share, stored) for stored in map(ray.put, agents) for share in shares])
        return publish(parts, rank, out, record)


def rumble(
    agents: Folder | Sequence[Folder] = "champion",
    *,
    robots: Folder | Sequence[Folder],
    opponents: str | Sequence[str] = (),
    sample: int | None = None,
    seed: int = 0,
    battles: int = 1,
    robocode_home: Folder | None = None,
    out: Folder | None = None,
    **config: Any,
) -> dict[str, Any]:
    """The result of ``sidestep rumble``, with a task of one CPU for every few opponents.

    It uses the same cluster as `evaluate`. Every machine must have Java, Robocode, and this folder and
    every file that is named at the same path. With an `out` that they share, a second call carries on.
    """
    flags = [f"--seed={seed}", f"--battles={battles}", *_flags("agents", agents), *_flags("robots", robots)]
    flags += [*_flags("robocode-home", robocode_home), *(f"--set={key}={config[key]}" for key in config)]
    drawn = [*_flags("opponents", opponents), *([] if sample is None else [f"--sample={sample}"])]
    names = _command.run("rumble", "--list", *flags, *drawn)["opponents"]
    prepare(out)
    with _cluster():
        task, folder = ray.remote(num_cpus=1)(_rumble), os.getcwd()
        shares = [names[first:][:_OPPONENTS_PER_TASK] for first in range(0, len(names), _OPPONENTS_PER_TASK)]
        tasks = [
            task.remote(folder, [*flags, *_flags("opponents", share), *_flags("keep-battles", out)])
            for share in shares
        ]
        parts = _gather(tasks)
    if not any(part["battles"] for part in parts):
        causes = "".join(
            f"\n`{one['robot']}`: {one['reason']}" for part in parts for one in part["unplayable"]
        )
        raise RefusedError(f"no battle could be played:{causes or ' no robot meets itself'}")
    return report(parts, *_flags("out", out))


def _flags(name: str, values: Folder | Sequence[Folder] | None) -> list[str]:
    several = [values] if isinstance(values, str | os.PathLike) else values or []
    return [f"--{name}={value}" for value in several]


def _rumble(folder: str, flags: list[str]) -> dict[str, Any]:
    before = os.getcwd()
    os.chdir(folder)
    try:
        return _command.run("rumble", "--threads=1", "--part", *flags)
    finally:
        os.chdir(before)


def _cluster() -> contextlib.AbstractContextManager[None]:
    return (
        contextlib.nullcontext() if ray.is_initialized() or "RAY_ADDRESS" in os.environ else local_cluster()
    )


def _gather(tasks: list[Any]) -> list[Any]:
    """What the tasks return. If one fails, the rest are cancelled."""
    try:
        return list(ray.get(tasks))
    finally:
        # Ray can end this whole process if a task is cancelled just after its result has come.
        _, unfinished = ray.wait(tasks, num_returns=len(tasks), timeout=0)
        for task in unfinished:
            ray.cancel(task)


class _Packed(NamedTuple):
    entrant: Entrant
    #: The bytes of its policy file, which another machine may lack.
    contents: bytes | None


def _packed(entrant: Entrant) -> _Packed:
    file = entrant.file()
    return _Packed(file, Path(str(file.policy)).read_bytes()) if file else _Packed(entrant, None)


def _play(league: League, packed: _Packed) -> Part:
    entrant, contents = packed
    if contents is None:
        return league.play(entrant)
    path = Path(str(entrant.policy))
    if entrant.name == entrant.policy and path.is_file() and path.read_bytes() == contents:
        return league.play(Entrant(None, entrant.policy))
    # The name may be a path, in which can stand what no label may hold.
    label = re.sub("[,:=]", "_", str(entrant.name))
    with _scratch.folder() as scratch:
        copy = scratch / "policy.safetensors"
        copy.write_bytes(contents)
        part = league.play(Entrant(label, copy))
    document = json.dumps(part.result).replace(json.dumps(label), json.dumps(entrant.name))
    return part._replace(result=json.loads(document))


def rllib_env(env_config: Mapping[str, Any]) -> gymnasium.vector.VectorEnv[Any, Any, Any]:
    """An environment creator for ``ray.tune.register_env``. `env_config` has ``id`` and any keywords.

    Each env runner gets one batch, on a private server of one thread.
    """
    if "num_envs" not in env_config:
        raise RefusedError("rllib_env makes batches; set gym_env_vectorize_mode='vector_entry_point'")
    return RunnerSeeds(gymnasium.make_vec(**{"threads": 1, **env_config}))
