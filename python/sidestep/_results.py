"""Joining the parts of a league, and saving them."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sidestep import _code, _command, _scratch
from sidestep._errors import RefusedError
from sidestep._players import GUN, POLICY

Folder = str | os.PathLike[str]

_UNNAMED = "unnamed:"


class Part(NamedTuple):
    """What came of some of a league's battles."""

    result: dict[str, Any]
    #: The files of recorded rounds, by name.
    recordings: dict[str, bytes]
    #: The name and the run of the callable that played them, if its name does not tell it from others.
    unknown: tuple[str | None, int | None] | None
    #: The identity of each callable gun, by name. One that nobody named has none yet.
    guns: dict[str, str | None]


def prepare(*folders: Folder | None) -> None:
    """Fails now if a result could not be saved later, when the work would be lost."""
    for folder in folders:
        try:
            if folder is not None:
                os.makedirs(folder, exist_ok=True)
                tempfile.TemporaryFile(dir=Path(folder)).close()
        except (OSError, TypeError, ValueError) as error:
            allowed = "the path of a folder that is or can be made"
            raise RefusedError(
                f"cannot write to the folder {folder!s:.200} ({error}); allowed: {allowed}"
            ) from None


def publish(parts: Sequence[Part], rank: str, out: Folder | None, record: Folder | None) -> dict[str, Any]:
    """One leaderboard of all `parts`, which is also saved if there is an `out`."""
    identities = {part.unknown: _identity(*part.unknown, parts) for part in parts if part.unknown}
    gun = _UNNAMED + _by_battles(
        cell for part in parts for cell in part.result["cells"] if cell["shooter"] == GUN
    )
    documents = []
    for result, _, unknown, guns in parts:
        shooters = [one for one in result.get("shooter_identities", []) if one["shooter"] not in guns]
        shooters += [{"shooter": name, "identity": identity or gun} for name, identity in guns.items()]
        agents = {"identities": [identities[unknown]]} if unknown else {}
        documents.append(result | agents | {"shooter_identities": shooters})

    with _scratch.folder() as folder:
        for index, part in enumerate(parts):
            for name, contents in part.recordings.items():
                (folder / f"{index}-{Path(name).name}").write_bytes(contents)
        kept = {"out": out, "record": record}
        flags = [f"--{flag}={os.fspath(path)}" for flag, path in kept.items() if path is not None]
        return report(documents, f"--rank={rank}", *flags, *([f"--replays={folder}"] if flags else []))


def report(documents: Sequence[dict[str, Any]], *flags: str) -> dict[str, Any]:
    """What ``sidestep report`` makes of these results."""
    with _scratch.folder() as folder:
        files = [folder / f"{index}.json" for index in range(len(documents))]
        for file, document in zip(files, documents, strict=True):
            file.write_text(json.dumps(document))
        return _command.run("report", *files, *flags)


def by_code(gun: Any) -> str:
    """The identity of a callable that has a name. What it has learned is no part of that."""
    return f"own:{_digest(_code.describe(gun))}"


def _identity(name: str | None, run: int | None, parts: Sequence[Part]) -> dict[str, Any]:
    """The entry in `identities` of a callable policy that has no name, or shares one as a training seed."""
    played = _by_battles(
        cell for part in parts if part.unknown == (name, run) for cell in part.result["cells"]
    )
    # Two training seeds stay two, even if they played alike.
    identity = _UNNAMED + played if name is None else _digest([run, played])
    return {"agent": name or POLICY, "run": 0, "identity": identity}


def _by_battles(cells: Iterable[dict[str, Any]]) -> str:
    """Identifies a callable by how it played, since the same code can be many players."""
    played = sorted(json.dumps([cell["variant"], cell["shooter"], cell["battles"]]) for cell in cells)
    return _digest(played)


def _digest(value: Any) -> str:
    return f"sha256:{hashlib.sha256(''.join(map(str, value)).encode()).hexdigest()}"
