"""Fixed tasks, so that anyone can check a published figure, and compare their own with it."""

import json
from collections.abc import Sequence
from importlib import resources
from typing import Any, cast

import gymnasium
from gymnasium.vector import AutoresetMode

from sidestep._errors import RefusedError
from sidestep._evaluate import evaluate
from sidestep._players import POLICY, Policy
from sidestep._results import report
from sidestep._vector import VectorEnv
from sidestep._wire import is_list
from sidestep.benchmark._tasks import BY_NAME, Task, spec

__all__ = ["TASKS", "Task", "baselines", "make", "score", "spec"]

#: The names of the tasks. Each ends in its version.
TASKS = tuple(BY_NAME)

_ONE_TURN: dict[str, Any] = {"battles": 1, "rounds": 1, "max_turns": 1}


def make(
    task: str,
    num_envs: int,
    run: int = 0,
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    threads: int | None = None,
    endpoint: str | None = None,
) -> VectorEnv:
    """The training environments of `task`. The keywords are those of `sidestep.VectorEnv`.

    Give each training seed its own `run`. Whatever seeds `reset` gets, two runs share no battle, and
    none plays a battle of the test.
    """
    definition = spec(task)
    envs = gymnasium.make_vec(
        definition.env_id,
        num_envs,
        autoreset_mode=autoreset_mode,
        threads=threads,
        endpoint=endpoint,
        **definition.training_config(run),
    )
    return cast(VectorEnv, envs)


def score(task: str, policies: Sequence[Policy], *, threads: int | None = None) -> dict[str, Any]:
    """Plays the test of `task` with a policy for each training seed, as `sidestep.evaluate` takes one.

    The result has:

    - ``score``: the task's ``measure`` over all their battles.
    - ``score_ci``: its 95% interval, over both the policies and the test's opponents. With one policy,
      it cannot cover the luck of training.
    - ``scores``: each policy's own.
    - ``task``, ``measure``, and the ``version`` of Sidestep.
    """
    definition = spec(task)
    if not is_list(policies) or len(policies) == 0:
        allowed = "a list with a policy for each training seed"
        raise RefusedError(f"`policies` cannot be {policies!r:.80}; allowed: {allowed}")
    for policy in policies:
        _check(definition, policy)

    results = [evaluate(policy, name=POLICY, threads=threads, **definition.test()) for policy in policies]
    # The league pools policies by name. Without identities of their own, two that play alike count once.
    pooled = report(
        [
            result | {"identities": [{"agent": POLICY, "run": 0, "identity": f"sha256:{seed:064x}"}]}
            for seed, result in enumerate(results)
        ]
    )
    (place,) = pooled["ranking"]
    return {
        "task": definition.name,
        "measure": definition.measure,
        "score": place[definition.measure],
        "score_ci": place[f"{definition.measure}_ci"],
        "scores": [result["ranking"][0][definition.measure] for result in results],
        "version": pooled["version"],
    }


def baselines(task: str) -> dict[str, dict[str, Any]]:
    """The published ``score``, ``score_ci`` and ``scores`` of each baseline of `task`, by name."""
    published = json.loads(resources.files(__name__).joinpath("baselines.json").read_text())
    return dict(published[spec(task).name])


def _check(task: Task, policy: Policy) -> None:
    """Refuses what cannot play, and a policy's file that would play under other keys than the task's."""
    if callable(policy):
        return
    result = evaluate([policy], **task.test() | _ONE_TURN)
    if "sha256" not in result["identities"][0]["identity"]:
        return
    allowed = {"gunsight": "shots", **task.config}
    for key, value in result["cells"][0]["runs"][0]["settings"].items():
        if value != allowed.get(key, value):
            raise RefusedError(
                f"the policy {policy} has {key}={value!r}; allowed in {task.name}: {allowed[key]!r}"
            )
