"""Keywords as the config that a server takes."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from sidestep._errors import RefusedError
from sidestep._players import Guns, with_own_guns
from sidestep._policies import PLAYER_KEYS, Files, with_digests
from sidestep._wire import Array, is_list, plain

# The most MiB of a file, as on the command line.
_LARGEST_MAP, _LARGEST_POLICY = 8, 256


def wire_config(keys: Mapping[str, Any], files: Files, guns: Guns | None = None) -> dict[str, Any]:
    """`keys` as plain values. A server opens no file, so maps are read here, and policies into `files`.

    Callable shooters join `guns`, and are refused without that.
    """
    return {plain(str(key)): _setting(str(key), value, files, guns) for key, value in keys.items()}


def wire_variants(variants: Any, files: Files, guns: Guns) -> list[dict[str, Any]]:
    """The same for each of a list of configs."""
    if not (is_list(variants) and len(variants) and all(isinstance(keys, Mapping) for keys in variants)):
        allowed = "a list of one or more dictionaries of config keys"
        raise RefusedError(f"`variants` cannot be {variants!r:.80}; allowed: {allowed}")
    return [wire_config(keys, files, guns) for keys in variants]


def policy_file(teacher: Any) -> Array | None:
    """The bytes of a `teacher` that is the path of a policy, and not a name."""
    is_path = isinstance(teacher, str) and teacher.strip().lower().endswith(".safetensors")
    if not (is_path or isinstance(teacher, os.PathLike)):
        return None
    try:
        return np.frombuffer(_read(teacher.strip() if is_path else teacher, _LARGEST_POLICY), np.uint8)
    except (OSError, ValueError) as error:
        raise RefusedError(f"cannot read the teacher {teacher}: {error}") from None


def _setting(key: str, value: Any, files: Files, guns: Guns | None) -> Any:
    try:
        if key.lower() == "shooter" and guns is not None:
            value = with_own_guns(value, guns)
        if key.lower() in PLAYER_KEYS:
            return plain(with_digests(key.lower(), value, lambda path: _read(path, _LARGEST_POLICY), files))
        return plain(_maps(value) if key.lower() == "map" else value)
    except RefusedError as error:
        raise RefusedError(f"in `{key}`: {error}") from None


def _maps(value: Any) -> Any:
    if is_list(value):
        return [_map(one) for one in value]
    return _map(value)


def _map(value: Any) -> Any:
    # A map's name has no dot or slash, and its text has several lines.
    is_path = isinstance(value, str) and "\n" not in value and ("." in value or "/" in value)
    if not (is_path or isinstance(value, os.PathLike)):
        return value
    try:
        # The name travels too, so that the server can say which file it refuses.
        return {"file": value, "text": _read(value, _LARGEST_MAP).decode("utf-8-sig")}
    except (OSError, ValueError) as error:
        raise RefusedError(f"cannot read the map {value}: {error}") from None


def _read(path: Any, mebibytes: int) -> bytes:
    with open(path, "rb") as file:
        contents = file.read((mebibytes << 20) + 1)
    if len(contents) > mebibytes << 20:
        raise ValueError(f"it is too long; allowed: up to {mebibytes} MiB")
    return contents
