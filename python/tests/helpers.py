"""What the tests share, beside their fixtures."""

import functools
import io
import json
import operator
import struct
import subprocess
import sys
import textwrap
import time
import zlib
from pathlib import Path

import msgpack
import numpy as np
from sidestep._command import executable

ROOT = Path(__file__).parents[2]
MAGIC = b"sidestep snapshot\n"
DUEL, ARENA = "sidestep/Duel-v0", "sidestep/Arena-v0"
GUN, VERSUS = "sidestep/Gun-v0", "sidestep/Versus-v0"
# Rounds of which some end in a death and some at the time limit, within a few hundred steps.
BRIEF = {
    DUEL: {"gun_cooling_rate": 1.0, "max_turns": 90, "rounds": 3},
    ARENA: {"health": 1, "hunters": 2, "map": "open", "max_turns": 60, "rounds": 3},
    GUN: {"dodger": ["still", "random"], "gun_cooling_rate": 1.0, "max_turns": 100, "rounds": 3},
    VERSUS: {
        "opponent": ["rammer", "learned-1+linear"],
        "gun_cooling_rate": 1.0,
        "max_turns": 70,
        "rounds": 3,
    },
}
EXTRAS = {
    DUEL: {"teacher": "gun-prediction", "true_bullets": True, "percept": True},
    ARENA: {"teacher": "greedy", "true_bullets": True, "percept": True},
    GUN: {"teacher": "linear", "true_bullets": True, "percept": True, "hindsight": True},
    VERSUS: {"teacher": "rammer", "true_bullets": True, "percept": True, "hindsight": True, "points": True},
}

SMALL_LEAGUE = {
    "duel": {
        "game": "duel",
        "shooters": ["linear", "guess-factor"],
        "battles": 2,
        "seed": 5,
        "rounds": 3,
        "max_turns": 150,
    },
    "arena": {
        "game": "arena",
        "shooters": ["direct", "herder"],
        "battles": 2,
        "seed": 5,
        "rounds": 2,
        "max_turns": 100,
    },
}


class Server:
    """`sidestep serve` on loopback."""

    def __init__(self, *flags, bind="tcp://127.0.0.1:0"):
        command = [executable(), "serve", "--bind", bind, "--until-stdin-closes", *flags]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.endpoint = json.loads(self.process.stdout.readline())["endpoint"]

    def stop(self):
        self.process.kill()
        self.process.communicate()


def command(*arguments):
    """What a `sidestep` command prints with `--json`."""
    return json.loads(subprocess.check_output([executable(), *map(str, arguments), "--json"]))


def eval_flags(league):
    """The flags of `eval` for the keywords of `evaluate`."""
    keys = league | {"shooters": ",".join(league["shooters"])}
    own = ("game", "shooters", "battles", "seed")
    return [f"--{key}={value}" if key in own else f"--set={key}={value}" for key, value in keys.items()]


def counts(result):
    """The battles of each cell."""
    return [cell["battles"] for cell in result["cells"]]


def erratic(observations):
    """Depends on its own row's observation, and on nothing else."""
    return (observations.view(np.uint32).sum(axis=1) % 9).astype(np.int64)


def untimed(result):
    return result | {"timing": None}


def python(script, *arguments, **popen):
    """Starts another Python process, whose stdout is a pipe."""
    source = "import os, sys, time, gymnasium as gym, numpy as np, sidestep\n" + textwrap.dedent(script)
    return subprocess.Popen(
        [sys.executable, "-c", source, *map(str, arguments)], stdout=subprocess.PIPE, **popen
    )


def play(envs, steps, seed=0):
    """What each of so many steps of seeded random actions returns."""
    envs.action_space.seed(seed)
    return [envs.step(envs.action_space.sample()) for _ in range(steps)]


def fitted(choices, space):
    """`choices`, each below 9, as actions of `space`."""
    return np.stack([np.asarray(choices) % part for part in space.nvec], -1) if space.shape else choices


def assert_same(ours, theirs, where=""):
    """Demands the same keys, types of element and bits, at every depth."""
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys(), where
        for key in ours:
            assert_same(ours[key], theirs[key], f"{where}/{key}")
    elif isinstance(ours, list | tuple) or getattr(ours, "dtype", None) == np.object_:
        for index, (one, other) in enumerate(zip(ours, theirs, strict=True)):
            assert_same(one, other, f"{where}/{index}")
    elif ours is None:
        assert theirs is None, where
    else:
        ours, theirs = np.asarray(ours), np.asarray(theirs)
        assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), where
        assert ours.tobytes() == theirs.tobytes(), where


def eventually(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def server_of(envs):
    """The process of a private server."""
    return envs.unwrapped._batch.connection.server.process


def reseal(snapshot, old=b"", new=b"", end=None):
    """`snapshot` with its contents changed or cut off, and its checksum right."""
    contents = zlib.decompress(snapshot[len(MAGIC) + 8 :], wbits=-15)
    assert old in contents
    body = zlib.compress(contents.replace(old, new)[:end])[2:-4]
    return snapshot[: len(MAGIC) + 4] + struct.pack("<I", zlib.crc32(body)) + body


def changed(snapshot, path, change):
    """A `snapshot`, after `change` has replaced the value at `path` among its parts."""
    heading = snapshot[: len(MAGIC) + 4]
    contents = zlib.decompress(snapshot[len(heading) + 4 :], wbits=-15)
    parts = list(msgpack.Unpacker(io.BytesIO(contents)))
    *way, last = (int(key) if key.isdigit() else key for key in path.split("/"))
    holder = functools.reduce(operator.getitem, way, parts)
    holder[last] = change(holder[last])
    body = zlib.compress(b"".join(map(msgpack.packb, parts)), wbits=-15)
    return heading + struct.pack("<I", zlib.crc32(body)) + body
