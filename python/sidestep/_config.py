"""Keywords as the config that a server takes."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sidestep._errors import RefusedError
from sidestep._wire import is_list, plain


def wire_config(keys: Mapping[str, Any]) -> dict[str, Any]:
    """`keys` as plain values. Maps are read here, because a server opens no file."""
    return {plain(str(key)): _setting(str(key), value) for key, value in keys.items()}


def wire_variants(variants: Any) -> list[dict[str, Any]]:
    """The same for each of a list of configs."""
    if not (is_list(variants) and len(variants) and all(isinstance(keys, Mapping) for keys in variants)):
        allowed = "a list of one or more dictionaries of config keys"
        raise RefusedError(f"`variants` cannot be {variants!r:.80}; allowed: {allowed}")
    return [wire_config(keys) for keys in variants]


def _setting(key: str, value: Any) -> Any:
    try:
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
        return Path(value).read_text("utf-8-sig")
    except (OSError, ValueError) as error:
        raise RefusedError(f"cannot read the map {value}: {error}") from None
