"""Any policy on the leaderboard."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from sidestep._errors import RefusedError
from sidestep._league import DEFAULT_BATTLES, Folder, League, Policy, prepare, publish

Policies = Policy | Sequence[Policy] | Mapping[str, Policy]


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
    threads: int | None = None,
    endpoint: str | None = None,
    timeout: float | None = None,
    **config: Any,
) -> dict[str, Any]:
    """Plays `battles` battles against each shooter, and returns what ``sidestep eval --json`` prints.

    `policy` is an agent as ``--agents`` takes it, or a callable from a batch of observations to a batch
    of actions. A list of these, or a dictionary by name, makes one leaderboard of them all.

    A callable's rows stay in place, one to each battle against each shooter. If it has a method
    ``reset(round_starts, battle_starts)``, that gets two masks over the rows whenever a round begins.

    `out` is a folder for the result, and `record` one for recorded rounds. `endpoint` and `timeout`
    are for the server that a callable plays on. Other keywords are config keys.
    """
    league = League(game, config, shooters, battles, seed, record is not None, threads, endpoint, timeout)
    prepare(out, record)
    named = entrants(policy, name)
    # So that a typo in a late entrant does not lose what the early ones played.
    for label, agent in named[1:]:
        league.check(label, agent)
    return publish([league.play(label, agent) for label, agent in named], out, record)


def entrants(policy: Policies, name: str | None) -> list[tuple[str | None, Policy]]:
    """Each policy with its name. An agent's may be left to ``eval``."""
    given: list[tuple[str | None, Policy]]
    if callable(policy) or not isinstance(policy, Mapping | list | tuple):
        given = [(name, policy)]  # type: ignore[list-item]
    elif name is not None:
        raise RefusedError("`name` is for one policy; name several by the keys of a dictionary")
    elif isinstance(policy, Mapping):
        given = [(str(label), one) for label, one in policy.items()]
    else:
        given = [(None, one) for one in policy]
    if not given:
        raise RefusedError("there is no policy to play; give at least one")
    for _, one in given:
        if not (callable(one) or isinstance(one, str | os.PathLike)):
            raise RefusedError(f"a policy cannot be {one!r:.80}; allowed: a name, a path or a callable")
    named = [("policy" if label is None and callable(one) else label, one) for label, one in given]
    labels = [label or str(one) for label, one in named]
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise RefusedError(f"two policies are named `{twice[0]}`; name them by the keys of a dictionary")
    return named
