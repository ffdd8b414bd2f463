"""Keywords as the config that a server takes."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sidestep._errors import RefusedError
from sidestep._wire import plain


def wire_config(keys: Mapping[str, Any]) -> dict[str, Any]:
    """`keys` as plain values. Maps are read here, because a server opens no file."""
    return {key: plain(_maps(value) if key.lower() == "map" else value) for key, value in keys.items()}


def _maps(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_maps(one) for one in value]
    # A map's name has no dot or slash, and its text has several lines.
    is_path = isinstance(value, str) and "\n" not in value and ("." in value or "/" in value)
    if not (is_path or isinstance(value, os.PathLike)):
        return value
    try:
        return Path(value).read_text("utf-8-sig")
    except (OSError, ValueError) as error:
        raise RefusedError(f"cannot read the map {value}: {error}") from None
