"""The ``sidestep`` command that came in this package's wheel."""

import contextlib
import errno
import functools
import importlib.metadata
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from sidestep._errors import RefusedError, ServerError

_BAD_INPUT = 2
_QUESTION = b"? "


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


def run(*arguments: str | Path, answer: Callable[[Any], Any] | None = None) -> dict[str, Any]:
    """The document that a subcommand prints with ``--json``. Any questions before it go to `answer`."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:
        with _start([*arguments, "--json"], errors) as process:
            try:
                printed = _converse(process, answer)
            except BaseException:
                # Not a kill, so that it can stop its JVMs and keep its finished battles.
                process.terminate()
                raise
        errors.seek(0)
        said = errors.read()
    if process.returncode == _BAD_INPUT:
        raise RefusedError(said.strip().removeprefix("error: "))
    if process.returncode:
        raise ServerError(f"`sidestep {arguments[0]}` failed (exit code {process.returncode}): {said}")
    sys.stderr.write(said)
    document: dict[str, Any] = json.loads(printed)
    return document


def default(game: str, key: str) -> Any:
    """What the config of `game` has under `key`, unless that is set."""
    return next(one["default"] for one in run("list", f"--game={game}")["config"] if one["name"] == key)


def _start(arguments: list[str | Path], errors: IO[str]) -> subprocess.Popen[bytes]:
    command, pipe = [executable(), *arguments], subprocess.PIPE
    try:
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors)
    except ValueError as error:
        raise RefusedError(f"a name or a path is not one ({error}); allowed: Unicode without NUL") from None
    except OSError as error:
        if error.errno == errno.E2BIG:
            raise RefusedError("a name or a setting is too long; allowed: up to 128 KiB") from None
        raise ServerError(f"cannot start `sidestep {arguments[0]}`: {error}") from None


def _converse(process: subprocess.Popen[bytes], answer: Callable[[Any], Any] | None) -> bytes:
    """Answers each line that is a question, and returns all that follows the last."""
    assert process.stdin
    assert process.stdout
    line = process.stdout.readline()
    while answer and line.startswith(_QUESTION):
        reply = json.dumps(answer(json.loads(line.removeprefix(_QUESTION))))
        # If the command has ended, its exit code tells why.
        with contextlib.suppress(BrokenPipeError):
            os.write(process.stdin.fileno(), f"{reply}\n".encode())
        line = process.stdout.readline()
    return line + process.stdout.read()
