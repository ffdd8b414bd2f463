"""The policies that a config names by their paths. A server opens no file, so they travel beside it."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from sidestep._errors import RefusedError
from sidestep._wire import Arrays, is_list

#: The config keys that name players.
PLAYER_KEYS = ("shooter", "dodger", "opponent", "body", "gun")
#: The name and the bytes of each file, by its digest.
Files = dict[str, tuple[str, bytes]]

_ENDING = ".safetensors"
_DIGEST = "policy:sha256="
_QUOTED = r""""([^"\n]*)"|'([^'\n]*)'"""


def with_digests(key: str, value: Any, read: Callable[[str], bytes], files: Files) -> Any:
    """The players under `key`, with a digest for each path. What is `read` joins `files`."""
    if isinstance(value, os.PathLike):
        players: list[Any] = [value]
    elif isinstance(value, str):
        masked = _masked(value)
        players = split_list(value[len(masked) - len(masked.lstrip("[")) : len(masked.rstrip("]"))])
    elif is_list(value):
        players = list(value)
    else:
        return value
    if not any(isinstance(one, os.PathLike) or _ENDING in str(one).lower() for one in players):
        return value

    def digest(path: str) -> str:
        try:
            file = read(path)
        except (OSError, ValueError) as error:
            raise RefusedError(f"cannot read the policy {path}: {error}") from None
        sha256 = hashlib.sha256(file).hexdigest()
        files[sha256] = (path, file)
        return _DIGEST + sha256

    return [_player(one, key == "opponent", digest) for one in players]


def split_list(text: str) -> list[str]:
    """Cuts a list of players at each comma that lies in no policy's path."""
    cuts = [cut for cut, letter in enumerate(_masked(text)) if letter == ","]
    return [text[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def beside(suite: str) -> Files:
    """The files of the policies that a suite names. The command gives only their digests."""
    text = Path(suite).read_text(errors="replace") if os.path.isfile(suite) else ""
    quoted = (double or single for double, single in re.findall(_QUOTED, text))
    folder = Path(suite).parent
    paths = {folder / one[path].strip() for one in quoted for path in _paths_within(one, folder)}
    found = [(str(path), path.read_bytes()) for path in paths]
    return {hashlib.sha256(file).hexdigest(): (path, file) for path, file in found}


def on_the_wire(files: Files) -> tuple[dict[str, Any], Arrays]:
    """The keys and the arrays of a request that brings `files`."""
    if not files:
        return {}, {}
    listing = [[name, len(file)] for name, file in files.values()]
    joined = b"".join(file for _, file in files.values())
    return {"policy_files": listing}, {"policies": np.frombuffer(joined, np.uint8)}


def of_reply(header: dict[str, Any], arrays: Arrays) -> Files:
    """The files that a reply's configs name, which are taken out of it."""
    rest, files = arrays.pop("policies", np.zeros(0, np.uint8)), Files()
    for digest, length in header.pop("policy_files", ()):
        files[digest] = (digest, rest[:length].tobytes())
        rest = rest[length:]
    return files


def _player(player: Any, is_robot: bool, digest: Callable[[str], str]) -> Any:
    if isinstance(player, os.PathLike):
        return f"{_as_label(os.fsdecode(player))}={digest(os.fsdecode(player))}"
    if not isinstance(player, str):
        return player
    text = player.strip()
    label, equals, rest = (part.strip() for part in text.partition("="))
    if not equals or not label or ":" in label or _masked(text)[text.index("=")] != "=":
        label, rest = _as_label(text), text
    if _DIGEST in rest:
        # A config that was read back has the paths as its label.
        for path in filter(_is_file, _halves(label, is_robot)):
            digest(path)
    halves = _halves(rest, is_robot)
    if not any(map(_is_path, halves)):
        return player
    return label + "=" + "+".join(digest(half) if _is_path(half) else half for half in halves)


def _halves(player: str, is_robot: bool) -> list[str]:
    """A robot's body and gun. A plus may also stand within a path, even that of a missing file."""
    cuts = [cut for cut, letter in enumerate(_masked(player)) if letter == "+"]
    after_path = [cut for cut in cuts if _is_path(player[:cut])]
    cut = next(iter(after_path or [cut for cut in cuts if "/" not in player[:cut]]), None)
    if cut is None or not is_robot:
        return [player]
    return [player[:cut].strip(), player[cut + 1 :].strip()]


def _paths_within(text: str, folder: str | Path = "") -> Iterator[slice]:
    """Where `text` names policies that are there. Only the file system knows which comma is part of one."""
    starts = [0, *(separator.end() for separator in re.finditer(r"[,=+\[]", text))]
    ends = [ending.end() for ending in re.finditer(rf"(?i){re.escape(_ENDING)}\s*(?=[,+\]]|$)", text)]
    done = 0
    for start in starts:
        for end in reversed(ends):
            if done <= start < end and os.path.isfile(os.path.join(folder, text[start:end].strip())):
                yield slice(start, end)
                done = end


def _masked(text: str) -> str:
    """`text`, with ``_`` for each separator that lies within the path of a policy."""
    letters = list(text)
    for path in _paths_within(text):
        letters[path] = re.sub(r"[,=+:\[\]]", "_", text[path])
    return "".join(letters)


def _as_label(text: str) -> str:
    return text.translate(str.maketrans(":=,", "___"))


def _is_path(text: str) -> bool:
    return text.strip().lower().endswith(_ENDING)


def _is_file(text: str) -> bool:
    return _is_path(text) and os.path.isfile(text.strip())
