"""Joining the parts of a league, and saving them."""

import fcntl
import hashlib
import itertools
import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sidestep import _command
from sidestep._errors import RefusedError, SidestepError
from sidestep._players import POLICY

Folder = str | os.PathLike[str]


class Part(NamedTuple):
    """What came of some of a league's battles."""

    result: dict[str, Any]
    #: The files of recorded rounds, by name.
    recordings: dict[str, bytes]
    #: Whether they were played by a callable that nobody named.
    is_unnamed: bool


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
    recordings = {name: contents for part in parts for name, contents in part.recordings.items()}
    unnamed = {"identities": [_identity([part for part in parts if part.is_unnamed])]}
    documents = [part.result | unnamed if part.is_unnamed else part.result for part in parts]
    results = {f"{index}.json": json.dumps(document).encode() for index, document in enumerate(documents)}
    try:
        with tempfile.TemporaryDirectory() as scratch:
            _save(Path(scratch), results | recordings)
            flags = [] if out is None else [f"--out={os.fspath(out)}", f"--replays={scratch}"]
            return _command.run(
                "report", *(Path(scratch, name) for name in results), f"--rank={rank}", *flags
            )
    finally:
        # Whichever of the two folders fails, the other is still written.
        if record is not None:
            _save(Path(record), recordings)


def _identity(parts: Sequence[Part]) -> dict[str, Any]:
    """What keeps ``report`` from taking two unnamed callables for one.

    Neither its code nor its address tells what a callable is, so it is known by what it did.
    """
    cells = [cell for part in parts for cell in part.result["cells"]]
    played = sorted(json.dumps([cell["variant"], cell["shooter"], cell["battles"]]) for cell in cells)
    digest = hashlib.sha256("".join(played).encode()).hexdigest()
    return {"agent": POLICY, "run": 0, "identity": f"unnamed:sha256:{digest}"}


def _save(folder: Path, files: dict[str, bytes]) -> None:
    """Writes `files` as ``eval`` does: each one whole, and with others of their names set aside."""
    try:
        # The commands lock a folder in the same way. Closing it lets go.
        handle = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX)
            _write(folder, files)
        finally:
            os.close(handle)
    except OSError as error:
        raise SidestepError(f"cannot write to the folder {folder} ({error})") from None


def _write(folder: Path, files: dict[str, bytes]) -> None:
    places = (folder / "earlier" / str(number) for number in itertools.count(1))
    aside = next(place for place in places if not place.exists())
    for name, contents in files.items():
        file, unfinished = folder / Path(name).name, folder / f".{os.getpid()}.unfinished"
        unfinished.write_bytes(contents)
        if file.exists() and file.read_bytes() != contents:
            aside.mkdir(parents=True, exist_ok=True)
            file.rename(aside / file.name)
        unfinished.replace(file)
