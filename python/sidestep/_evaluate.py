"""Any policy, and any gun, on the leaderboard."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

from sidestep._errors import RefusedError
from sidestep._league import OPPONENT_KEYS, League
from sidestep._players import Policies, Shooters, entrants, shooter_list
from sidestep._results import Folder, prepare, publish
from sidestep._wire import is_list, plain

_RANGES = {"battles": (1, 10_000), "seed": (0, 2**64 - 1), "threads": (1, 1024)}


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
    threads: int | None = None,
    endpoint: str | None = None,
    timeout: float | None = None,
    **config: Any,
) -> dict[str, Any]:
    """Plays `battles` battles against each shooter, and returns what ``sidestep eval --json`` prints.
    By default `battles` and `seed` are the suite's, or else 4 and 0.

    `policy` is an agent as ``--agents`` takes it, or a callable from a batch of observations to a batch
    of actions. A list of these, or a dictionary by name, makes one leaderboard of them all. In a
    dictionary, a list of policies under one name is pooled as its training seeds.

    A shooter is a name as ``--shooters`` takes it, or a callable from a batch of the shooter's
    ``percept`` rows to their aims, in radians clockwise from head-on, or to two columns: aim and power.
    `shooters` is one, a list or a dictionary by name. ``rank="shooters"`` ranks them. In the games ``gun``
    and ``versus``, they are the dodgers or the robots that `policy` meets.

    A callable's rows stay in place, one to each of its battles. If it has a method
    ``reset(round_starts, battle_starts)``, that gets two masks over the rows whenever a round begins.

    ``engine="robocode"`` plays in the real engine, where `robots` and `robocode_home` are as in
    ``sidestep robocode``, and a callable has one row for one battle after another.

    `out` is a folder for the result, and `record` one for recorded rounds. `endpoint` and `timeout`
    are for the server that callables play on. Other keywords are config keys.
    """
    league = plan(
        {"game": game, "battles": battles, "seed": seed, "threads": threads},
        config,
        shooters=shooters,
        suite=suite,
        record=record,
        robocode=robocode_flags(engine, robots, robocode_home),
        endpoint=endpoint,
        timeout=timeout,
    )
    rank = one_of("rank", rank, "agents", "shooters")
    league, named = league.seat(entrants(policy, name))
    prepare(out, record)
    # So that a typo in a late entrant does not lose what the early ones played.
    for entrant in named[1:]:
        league.check(entrant)
    return publish([league.play(entrant) for entrant in named], rank, out, record)


def plan(
    flags: dict[str, Any],
    config: dict[str, Any],
    *,
    shooters: Shooters | None,
    suite: str | os.PathLike[str] | None,
    record: Folder | None,
    robocode: list[str] | None,
    endpoint: str | None = None,
    timeout: float | None = None,
) -> League:
    """The league that `evaluate`'s keywords describe, once they agree with each other."""
    flags = {key: _flag(key, value) for key, value in flags.items() if value is not None}
    texts, guns = (None, {}) if shooters is None else shooter_list(shooters)
    if guns and flags.get("game", "duel") != "duel":
        raise RefusedError(f"`game` cannot be {flags['game']!r} for a callable gun; allowed: duel")
    if robocode is None:
        for text in texts or []:
            if re.match(r"([^:=]*=)?\s*java\s*:", text, re.IGNORECASE):
                raise RefusedError(f"the shooter `{text}` needs the real engine; allowed: engine='robocode'")
    elif endpoint is not None:
        raise RefusedError("`endpoint` cannot be given with engine='robocode'; allowed: None")
    suite = None if suite is None else _path("suite", suite, "a suite's name, or the path of a TOML file")
    is_recorded, are_named = record is not None, isinstance(shooters, Mapping)
    return League(flags, config, texts, guns, suite, is_recorded, robocode, endpoint, timeout, are_named)


def robocode_flags(engine: str, robots: Any, home: Any) -> list[str] | None:
    """The flags of ``sidestep robocode`` for these keywords, if that is the engine."""
    if one_of("engine", engine, "sidestep", "robocode") == "sidestep":
        if robots is not None or home is not None:
            raise RefusedError(
                "`robots` and `robocode_home` need the real engine; allowed: engine='robocode'"
            )
        return None
    places = [] if robots is None else robots if is_list(robots) else [robots]
    allowed = "the path of a folder or a jar, or a list of them"
    flags = [f"--robots={_path('robots', place, allowed)}" for place in places]
    if home is not None:
        flags.append(f"--robocode-home={_path('robocode_home', home, 'the path of a folder')}")
    return flags


def one_of(key: str, value: Any, *allowed: str) -> str:
    """Which of the `allowed` words `value` is, in any letter case."""
    word = value.strip().lower() if isinstance(value, str) else None
    if word is None or word not in allowed:
        raise RefusedError(f"`{key}` cannot be {value!r:.80}; allowed: {', '.join(allowed)}")
    return word


def _flag(key: str, value: Any) -> int | str:
    if key == "game":
        return one_of(key, value, *OPPONENT_KEYS)
    low, high = _RANGES[key]
    try:
        digits = str(plain(value))
    except RefusedError:
        digits = ""
    if not (digits.isdecimal() and len(digits) <= len(str(high)) and low <= int(digits) <= high):
        shown = digits or repr(value)
        raise RefusedError(f"`{key}` cannot be {shown:.80}; allowed: a whole number from {low} to {high}")
    return int(digits)


def _path(key: str, value: Any, allowed: str) -> str:
    if not (isinstance(value, str | os.PathLike) and os.fspath(value)):
        raise RefusedError(f"`{key}` cannot be {value!r:.80}; allowed: {allowed}")
    return os.fsdecode(value)
