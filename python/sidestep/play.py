"""Play the duel or the arena by keyboard, and see how the built-in dodgers do in the same battle."""

import argparse
import contextlib
import importlib.util
import json
import math
import os
import sys
from collections.abc import Sequence
from typing import Any

from sidestep import _command
from sidestep._battle import Battle
from sidestep._errors import RefusedError, SidestepError
from sidestep._policies import split_list

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_YOU = "you"
# The duel's 35 would take a quarter of an hour.
_ROUNDS = 3
_SLOWEST, _FASTEST = 0.1, 100
_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
#: The columns of each game's table. The first ranks the players.
_COLUMNS = {
    "duel": ["hit_rate", "hits", "shots", "damage"],
    "arena": ["goals_per_minute", "goals", "hit_rate", "hits", "shots", "damage"],
}
_FORMATS = {"hit_rate": ".1%", "goals_per_minute": ".1f"}
_SAME_BATTLE = (
    "The dodgers had your config, opponent, starts, controls and time. One battle is a small sample."
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs ``python -m sidestep.play``, and returns its exit code."""
    flags = _parser().parse_args(arguments)
    try:
        result, was_interrupted = _play(flags)
    except SidestepError as error:
        print(f"error: {error}", file=sys.stderr)
        return _BAD_INPUT if isinstance(error, RefusedError) else _FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED
    print(json.dumps(result, indent=2) if flags.json else _report(result))
    return _INTERRUPTED if was_interrupted else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m sidestep.play",
        description=__doc__,
        epilog="Steer by the arrows or WASD. Space pauses. Esc and Ctrl-C stop, with the figures so far.",
    )
    add = parser.add_argument
    add("--game", default="duel", type=str.lower, choices=_COLUMNS, help="The game [default: duel]")
    add(
        "--shooter",
        "--opponent",
        metavar="X",
        help="A name, a name with options or the path of a gun's policy [default: drawn from the config's]",
    )
    add("--agents", metavar="A,B", help="The dodgers or policy files to compare with [default: all built in]")
    add("--config", metavar="FILE", help="A TOML file of config keys, which may not name a policy")
    add(
        "--set",
        metavar="KEY=VALUE",
        action="append",
        default=[],
        help=f"Set one config key, which `sidestep list` shows; may be repeated [default: rounds={_ROUNDS}]",
    )
    add("--seed", metavar="S", type=int, default=0, help="Fixes every start and random draw [default: 0]")
    add("--speed", metavar="X", type=float, default=1.0, help="The pace; 0.5 is half as fast [default: 1]")
    add("--json", action="store_true", help="Print the result as one JSON document")
    return parser


def _play(flags: argparse.Namespace) -> tuple[dict[str, Any], bool]:
    """The result, and whether Ctrl-C cut it short."""
    if not 0 <= flags.seed < 2**64:
        raise RefusedError(f"`--seed` cannot be {flags.seed}; allowed: a whole number from 0 to {2**64 - 1}")
    if not _SLOWEST <= flags.speed <= _FASTEST:
        raise RefusedError(f"`--speed` cannot be {flags.speed}; allowed: from {_SLOWEST} to {_FASTEST}")
    file = [] if flags.config is None else [f"--config={flags.config}"]
    listing = _command.run("list", f"--game={flags.game}", *file)
    known = [key["name"] for key in listing["config"]]
    config = {"rounds": _ROUNDS} | listing["given"] | _settings(flags.set, known)
    if flags.shooter is not None:
        config["shooter"] = split_list(flags.shooter)
    agents = listing["agents"] if flags.agents is None else split_list(flags.agents)

    with contextlib.ExitStack() as stack:

        def start(**keywords: Any) -> Battle:
            battle = Battle(flags.game, flags.seed, **config, **keywords)
            stack.callback(battle.env.close)
            return battle

        yours = start(render_mode="rgb_array", render_view="player")
        # These start first, so that a misspelt agent is refused before you play.
        theirs = [(name, start(teacher=agent)) for name, agent in map(_named, agents)]
        was_interrupted = _show(yours, flags.speed)

        rows = [_row(_YOU, yours, yours.clock)]
        try:
            for name, battle in theirs:
                battle.follow_teacher(yours.clock)
                rows.append(_row(name, battle, yours.clock))
        except KeyboardInterrupt:
            # Only the remaining dodgers are lost.
            was_interrupted = True
        return _result(yours, rows, flags), was_interrupted


def _named(spec: str) -> tuple[str, str]:
    """The name to show and the agent, of a spec that may start with ``LABEL=``."""
    label, equals, agent = spec.partition("=")
    has_label = equals and ":" not in label and not os.path.isfile(spec)
    return (label.strip(), agent) if has_label else (spec.strip(), spec)


def _settings(assignments: list[str], known: list[str]) -> dict[str, Any]:
    config = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        key = name.strip().lower().replace("-", "_")
        if not equals:
            raise RefusedError(f"`--set` cannot be `{assignment}`; allowed: KEY=VALUE")
        # `Env` would also take keywords that are no part of the config, such as `teacher`.
        if key not in known:
            raise RefusedError(f"unknown key `{name}`; allowed: {', '.join(known)}")
        config[key] = _value(text.strip())
    return config


def _value(text: str) -> Any:
    """As the ``sidestep`` command reads it: as JSON or TOML, and otherwise as a string."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text)
    with contextlib.suppress(ValueError, RecursionError):
        return tomllib.loads(f"value = {text}")["value"]
    return text


def _show(battle: Battle, speed: float) -> bool:
    if importlib.util.find_spec("pygame") is None:
        raise RefusedError("playing needs pygame; install the extra `play`, or run `pip install pygame-ce`")
    # Importing pygame would print a greeting before the JSON.
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    from sidestep._window import show

    return show(battle, speed)


def _row(agent: str, battle: Battle, clock: int) -> dict[str, Any]:
    counts = battle.counts()
    minutes = clock / battle.turns_per_second / 60
    figures = counts | {
        "hit_rate": counts["hits"] / counts["shots"] if counts["shots"] else None,
        "goals_per_minute": counts["goals"] / minutes if minutes else None,
    }
    return {"agent": agent} | {name: figures[name] for name in _COLUMNS[battle.game]}


def _result(yours: Battle, rows: list[dict[str, Any]], flags: argparse.Namespace) -> dict[str, Any]:
    ranked_by = _COLUMNS[yours.game][0]
    sign = 1 if ranked_by == "hit_rate" else -1
    return {
        "game": yours.game,
        "shooter": yours.info["shooter"],
        "config": yours.env.config,
        "seed": flags.seed,
        "speed": flags.speed,
        "finished": yours.is_over,
        "rounds_played": yours.rounds_played,
        "ranked_by": ranked_by,
        "ranking": sorted(
            rows, key=lambda row: math.inf if row[ranked_by] is None else sign * row[ranked_by]
        ),
        "notes": [_SAME_BATTLE],
    }


def _report(result: dict[str, Any]) -> str:
    title = (
        f"The {result['game']} against {result['shooter']}, seed {result['seed']}, speed {result['speed']:g}."
    )
    if not result["finished"]:
        title += f" You stopped with {result['rounds_played']} of {result['config']['rounds']} rounds over."
    return "\n".join([title, "", *_table(result["ranking"], _COLUMNS[result["game"]]), "", *result["notes"]])


def _table(rows: list[dict[str, Any]], figures: list[str]) -> list[str]:
    """Its lines in Markdown, as ``sidestep eval`` prints them."""
    names = ["agent", *(f"**{_YOU}**" if row["agent"] == _YOU else row["agent"] for row in rows)]
    columns = [[name.ljust(max(map(len, names))) for name in names]]
    for figure in figures:
        cells = [
            "" if row[figure] is None else format(row[figure], _FORMATS.get(figure, ".0f")) for row in rows
        ]
        cells.insert(0, figure.replace("_", " "))
        columns.append([cell.rjust(max(map(len, cells))) for cell in cells])
    head, *body = (f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))
    return [head, f"|{'|'.join('-' * (len(column[0]) + 2) for column in columns)}|", *body]


if __name__ == "__main__":
    sys.exit(main())
