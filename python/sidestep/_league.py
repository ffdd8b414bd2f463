"""Playing one entrant's part of a league, and joining the parts."""

import contextlib
import dataclasses
import itertools
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from sidestep import _command, _spaces
from sidestep._config import wire_config
from sidestep._connection import Connection
from sidestep._errors import RefusedError
from sidestep._wire import Array, Arrays, plain

DEFAULT_BATTLES = 4
_BRIEF = {"rounds": 1, "max_turns": 1}

Folder = str | os.PathLike[str]
Policy = str | os.PathLike[str] | Callable[[Array], ArrayLike]


class Part(NamedTuple):
    """What came of some of a league's battles."""

    result: dict[str, Any]
    #: The files of recorded rounds, by name.
    recordings: dict[str, bytes]


@dataclasses.dataclass(frozen=True)
class League:
    """The battles that every entrant plays, and where."""

    game: str
    config: dict[str, Any]
    shooters: str | Sequence[str] | None
    battles: int
    seed: int
    record: bool
    threads: int | None
    endpoint: str | None = None
    timeout: float | None = None

    def by_shooter(self) -> list["League"]:
        """This league, cut into one for each shooter."""
        with self._session("policy") as (_, description, _):
            return [dataclasses.replace(self, shooters=[shooter]) for shooter in description["shooters"]]

    def check(self, name: str | None, policy: Policy) -> None:
        """Raises what `play` would for an agent that is unknown or does not fit, after one turn."""
        if not callable(policy):
            config = {key: value for key, value in self.config.items() if key.lower() not in _BRIEF}
            dataclasses.replace(self, config=config | _BRIEF, battles=1, record=False).play(name, policy)

    def play(self, name: str | None, policy: Policy) -> Part:
        if callable(policy):
            return self._play_callable(str(name), policy)
        return self._play_agent(name, os.fspath(policy))

    def _play_agent(self, name: str | None, agent: str) -> Part:
        if name is not None and (not name.strip() or set(name) & set(",:=")):
            raise RefusedError(f"`name` cannot be {name!r} for `{agent}`; allowed: a text without , : or =")
        flags = {"agents": agent if name is None else f"{name}={agent}", **self._flags()}
        arguments = [f"--{flag}={value}" for flag, value in flags.items()]
        arguments += [f"--set={key}={json.dumps(value)}" for key, value in plain(self._config()).items()]
        with tempfile.TemporaryDirectory() as scratch:
            result = _command.run("eval", *arguments, *([f"--record={scratch}"] if self.record else []))
            return Part(result, {file.name: file.read_bytes() for file in Path(scratch).iterdir()})

    def _play_callable(self, name: str, policy: Callable[[Array], ArrayLike]) -> Part:
        reset, seconds = getattr(policy, "reset", None), 0.0
        with self._session(name) as (connection, description, arrays):
            header = description
            while header["playing"]:
                if reset and arrays["round_starts"].any():
                    reset(arrays["round_starts"], arrays["battle_starts"])
                start = time.perf_counter()
                actions = policy(arrays["observations"])
                seconds += time.perf_counter() - start
                header, arrays = connection.call(
                    "step", {"actions": _spaces.wire_actions(actions, description)}
                )
            header, arrays = connection.call("result", seconds=seconds)
        return Part(header["result"], {name: file.tobytes() for name, file in arrays.items()})

    @contextlib.contextmanager
    def _session(self, name: str) -> Iterator[tuple[Connection, dict[str, Any], Arrays]]:
        config = wire_config(self._config())
        with contextlib.closing(Connection(self.endpoint, self.timeout)) as connection:
            yield (
                connection,
                *connection.open("league", name=name, config=config, record=self.record, **self._flags()),
            )

    def _flags(self) -> dict[str, Any]:
        """What ``eval`` and the wire both take, under the same names."""
        flags = {"game": self.game, "battles": self.battles, "seed": self.seed, "threads": self.threads}
        return {flag: plain(value) for flag, value in flags.items() if value is not None}

    def _config(self) -> dict[str, Any]:
        if self.shooters is None:
            return self.config
        shooters = self.shooters.split(",") if isinstance(self.shooters, str) else self.shooters
        others = {key: value for key, value in self.config.items() if key.lower() != "shooter"}
        return others | {"shooter": shooters}


def prepare(*folders: Folder | None) -> None:
    """Fails now if a result could not be saved later, when the work would be lost."""
    for folder in folders:
        try:
            if folder is not None:
                os.makedirs(folder, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
        except (OSError, TypeError) as error:
            raise RefusedError(f"cannot write to the folder {folder}: {error}") from None


def publish(parts: Sequence[Part], out: Folder | None, record: Folder | None) -> dict[str, Any]:
    """One leaderboard of all `parts`, which is also saved if there is an `out`."""
    recordings = {name: contents for part in parts for name, contents in part.recordings.items()}
    if record is not None:
        _save(Path(record), recordings)
    results = {f"{index}.json": json.dumps(part.result).encode() for index, part in enumerate(parts)}
    with tempfile.TemporaryDirectory() as scratch:
        _save(Path(scratch), results | recordings)
        flags = [] if out is None else [f"--out={os.fspath(out)}", f"--replays={scratch}"]
        return _command.run("report", *(Path(scratch, name) for name in results), *flags)


def _save(folder: Path, files: dict[str, bytes]) -> None:
    """Writes `files` as ``eval`` does: each one whole, and with others of their names set aside."""
    places = (folder / "earlier" / str(number) for number in itertools.count(1))
    aside = next(place for place in places if not place.exists())
    for name, contents in files.items():
        file, unfinished = folder / Path(name).name, folder / f".{os.getpid()}.unfinished"
        unfinished.write_bytes(contents)
        if file.exists() and file.read_bytes() != contents:
            aside.mkdir(parents=True, exist_ok=True)
            file.rename(aside / file.name)
        unfinished.replace(file)
