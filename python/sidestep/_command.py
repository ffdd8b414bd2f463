"""The ``sidestep`` command that came in this package's wheel."""

import functools
import importlib.metadata
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from sidestep._errors import RefusedError, ServerError

_BAD_INPUT = 2


@functools.cache
def executable() -> Path:
    """Where the command is. PATH is not asked: it may lack it, or hold another release."""
    if own_build := os.environ.get("SIDESTEP_COMMAND"):
        return Path(own_build).resolve()
    recorded = [file for file in importlib.metadata.files("sidestep") or [] if file.name == "sidestep"]
    # `pip install --target` moves the command after recording it.
    places = [Path(__file__).parents[1] / "bin/sidestep", *(Path(file.locate()) for file in recorded)]
    for place in places:
        if place.is_file():
            return place.resolve()
    raise ServerError("the `sidestep` command is missing from this installation; install the package again")


def run(*arguments: str | Path) -> dict[str, Any]:
    """The document that a subcommand prints with ``--json``."""
    ended = subprocess.run([executable(), *arguments, "--json"], capture_output=True, encoding="utf-8")
    if ended.returncode == _BAD_INPUT:
        raise RefusedError(ended.stderr.strip().removeprefix("error: "))
    if ended.returncode:
        raise ServerError(f"`sidestep {arguments[0]}` failed (exit code {ended.returncode}): {ended.stderr}")
    sys.stderr.write(ended.stderr)
    document: dict[str, Any] = json.loads(ended.stdout)
    return document
