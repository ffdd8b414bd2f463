"""Playing one entrant's part of a league: by the command, or on a server if a callable takes part."""

import contextlib
import dataclasses
import functools
import json
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from sidestep import _command, _policies, _robocode, _scratch, _session
from sidestep._config import wire_config
from sidestep._connection import Connection
from sidestep._players import POLICY, Entrant, Function
from sidestep._results import Part, by_code
from sidestep._wire import Arrays, Message, plain

_BRIEF = {"rounds": 1, "max_turns": 1}
#: The config key under which each game lists its opponents.
OPPONENT_KEYS = {"duel": "shooter", "arena": "shooter", "gun": "dodger", "versus": "opponent"}


@dataclasses.dataclass(frozen=True)
class League:
    """The battles that every entrant plays, and where."""

    #: What ``eval`` and the wire both take, under the same names.
    flags: dict[str, Any]
    config: dict[str, Any]
    shooters: list[str] | None
    #: The callables among the shooters, by name.
    guns: dict[str, Function]
    suite: str | None
    record: bool
    #: The flags that say where Robocode and its robots are, if that is the engine.
    robocode: list[str] | None
    endpoint: str | None = None
    timeout: float | None = None
    #: Whether the guns came in a dictionary.
    has_named_guns: bool = False
    #: Whether its one entrant is a list of robots that meet each other.
    is_round_robin: bool = False

    @property
    def _opponent_key(self) -> str:
        return OPPONENT_KEYS[self.flags.get("game", "duel")]

    def seat(self, entrants: list[Entrant]) -> tuple["League", list[Entrant]]:
        """This league and its entrants. Robots with no opponents play a round robin, as in ``eval``."""
        can_be_opponents = all(not callable(one.policy) and one.run is None for one in entrants)
        if self._lacks_opponents() and len(entrants) > 1 and can_be_opponents:
            robots = Entrant(None, ",".join(map(_agent_text, entrants)))
            return dataclasses.replace(self, is_round_robin=True), [robots]
        return self, entrants

    def _lacks_opponents(self) -> bool:
        is_listed = self.shooters is not None or any(name.lower() == "opponent" for name in self.config)
        return self._opponent_key == "opponent" and not is_listed and self.suite is None

    def by_shooter(self) -> list["League"]:
        """This league, cut into one for each shooter if a config lists them all."""
        if self.suite is not None or self.robocode is not None or self.is_round_robin:
            return [self]
        with self._session({}, {}) as (_, (description, _)):
            specs = dict.fromkeys(description["config"][self._opponent_key])
        if any("policy:sha256=" in spec for spec in specs):
            return [self]
        return [
            dataclasses.replace(self, shooters=[name], guns={name: self.guns[name]})
            if name in self.guns
            else dataclasses.replace(self, shooters=[spec], guns={})
            for name, spec in zip(description["shooters"], specs, strict=True)
        ]

    def check(self, entrant: Entrant) -> None:
        """Raises what `play` would for an agent that is unknown or does not fit, after one turn."""
        if callable(entrant.policy):
            return
        config = {key: value for key, value in self.config.items() if key.lower() not in _BRIEF}
        brief = dataclasses.replace(
            self, flags=self.flags | {"battles": 1}, config=config | _BRIEF, record=False
        )
        if self.guns or self.robocode is not None:
            brief = dataclasses.replace(brief, shooters=["head-on"], guns={})
        brief.play(entrant)

    def play(self, entrant: Entrant) -> Part:
        is_callable = callable(entrant.policy)
        if self.robocode is not None:
            played = self._play_in_robocode(entrant, self.robocode)
        elif is_callable or self.guns:
            played = self._play_on_server(entrant)
        else:
            played = self._play_by_eval(entrant)
        guns = {name: by_code(gun) if self.has_named_guns else None for name, gun in self.guns.items()}
        needs_identity = is_callable and (entrant.name is None or entrant.run is not None)
        return Part(*played, unknown=(entrant.name, entrant.run) if needs_identity else None, guns=guns)

    def _play_by_eval(self, entrant: Entrant) -> tuple[dict[str, Any], dict[str, bytes]]:
        return self._run("eval", _agent_flag(entrant), *self._arguments(self._config()))

    def _run(self, *arguments: str, **keys: Any) -> tuple[dict[str, Any], dict[str, bytes]]:
        """The result of a command, and the files of any rounds that it records."""
        with _scratch.folder() as folder:
            # The command locks the folder that it records into.
            rounds = folder / "rounds"
            record = [f"--record={rounds}"] if self.record else []
            result = _command.run(*arguments, *record, **keys)
            return result, {file.name: file.read_bytes() for file in rounds.glob("*.gz")}

    def _play_in_robocode(
        self, entrant: Entrant, places: list[str]
    ) -> tuple[dict[str, Any], dict[str, bytes]]:
        arguments = [_agent_flag(entrant), *self._arguments(self.config), *places]
        if self.shooters is not None:
            arguments += [f"--shooters={','.join(self.shooters)}"]
        arguments += [f"--outside-gun={name}" for name in self.guns]
        answer = functools.partial(_robocode.answer, entrant.policy, self.guns)
        return self._run("robocode", *arguments, answer=answer)

    def _play_on_server(self, entrant: Entrant) -> tuple[dict[str, Any], dict[str, bytes]]:
        name, policy, _ = entrant
        arrays: Arrays = {}
        if callable(policy):
            keys = {"name": name or POLICY}
        else:
            # The command says best what is wrong with a name or a file.
            self.check(entrant)
            if file := entrant.file():
                keys = {"name": str(file.name)}
                arrays["policy"] = np.fromfile(str(file.policy), np.uint8)
            else:
                keys = {"agent": _agent_text(entrant)}
        with self._session(keys, arrays) as (connection, opened):
            header, files = _session.play(connection, opened, policy if callable(policy) else None, self.guns)
        return header["result"], {name: file.tobytes() for name, file in files.items()}

    @contextlib.contextmanager
    def _session(self, dodger: dict[str, str], arrays: Arrays) -> Iterator[tuple[Connection, Message]]:
        files = _policies.Files()
        keys = self.flags | dodger | {"config": wire_config(self._config(), files), "record": self.record}
        if self.guns:
            keys["guns"] = list(self.guns)
        if self.suite is not None:
            # A server opens no file, so the command reads the suite and its maps.
            keys["suite"] = _command.run("list", f"--suite={self.suite}")
            files |= _policies.beside(self.suite)
        listing, policies = _policies.on_the_wire(files)
        with contextlib.closing(Connection(self.endpoint, self.timeout)) as connection:
            yield connection, connection.open("league", arrays | policies, **keys, **listing)

    def _arguments(self, config: dict[str, Any]) -> list[str]:
        flags = self.flags if self.suite is None else self.flags | {"suite": self.suite}
        settings = [f"--set={key}={json.dumps(value)}" for key, value in plain(config).items()]
        return [f"--{flag}={value}" for flag, value in flags.items()] + settings

    def _config(self) -> dict[str, Any]:
        key = self._opponent_key
        others = {name: value for name, value in self.config.items() if name.lower() != key}
        if self.shooters is not None:
            return others | {key: self.shooters}
        # One robot would meet only itself, and a callable can be nobody's opponent.
        if self._lacks_opponents() and not self.is_round_robin:
            return others | {key: _command.default(self.flags["game"], key)}
        return self.config


def _agent_flag(entrant: Entrant) -> str:
    if callable(entrant.policy):
        return f"--outside-agent={entrant.name or POLICY}"
    return f"--agents={_agent_text(entrant)}"


def _agent_text(entrant: Entrant) -> str:
    name, policy, _ = entrant
    assert not callable(policy)
    return os.fspath(policy) if name is None else f"{name}={os.fspath(policy)}"
