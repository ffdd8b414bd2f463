"""Damaged snapshots, requests, maps and recordings are refused or played, but never panic or hang.

Each test tries the same few cases on every run. Some cases of each must be accepted, since only those reach
the code behind the checks. After `./x test`, this tries a hundred times as many, and other ones:

    export PYTHONPATH=python SIDESTEP_COMMAND=target/release/sidestep
    SIDESTEP_FUZZ=100 SIDESTEP_FUZZ_SEED=7 .venv-test/bin/pytest python/tests/test_fuzz.py

A binary built without `--release` also panics on an integer's overflow, and so finds more. A failure says
what was changed. For a snapshot, the cure is a bound on that field, where its type is checked as it is read.
"""

import gzip
import json
import os
import random
import struct
import subprocess
import zlib

import msgpack
import pytest
from bare_client import Client, Refusal
from helpers import MAGIC, ROOT
from mutation import blaming, damage, damaged_text, edges, places, replaced
from sidestep._command import executable
from states import OWN_WEAPONS, format_1

EFFORT = int(os.environ.get("SIDESTEP_FUZZ", "1"))
SEED = os.environ.get("SIDESTEP_FUZZ_SEED", "0")
STORED = ROOT / "tests/compatibility"
MAPS = sorted((ROOT / "env-core/src/arena/map").glob("*.map"))
RECORDINGS = sorted([*STORED.glob("*.jsonl.gz"), *(ROOT / "tests/traces").glob("*/*.gz")])

#: Every gun, observation, hunter and teacher, by the steps to play and the config.
GAMES = {
    name: (steps, keys | {"game": "arena" if "Arena" in env_id else "duel"})
    for name, (env_id, steps, keys) in format_1().items()
}
GAMES["percept"] = 100, {"game": "duel", "observation": "percept", "shooter": "knn:neighbours=8"}
GAMES |= {
    f"generated-{seed}": (150, {"game": "duel", "shooter": f"generated:seed={seed}"}) for seed in range(6)
}
GAMES["surf"] = 150, {"game": "duel", "observation": "surf", "shooter": "linear", "teacher": "neural-surfer"}
GAMES["gun"] = 6, {"game": "gun", "dodger": "mirror", "power": [1, 3], "teacher": "linear"}
GAMES["shielder"] = 150, {"game": "versus", "opponent": "shielder", "observation": "scan"}
GAMES["both-seats"] = 150, {"game": "versus", "seats": 2, "gun": "linear"}
GAMES["player-view"] = 60, {"game": "versus", "opponent": "random+linear", "render_view": "player"}
GAMES["own-weapons"] = 100, OWN_WEAPONS | {"game": "arena"}
#: The values at the ends of what a config allows, and some between.
EXTREMES = {
    "duel": {
        "rules": ["classic", "tank-royale"],
        "shooter": ["random", "guess-factor", "pattern", "knn", "anti-surfer", "virtual-guns", "generated"],
        "shooter_movement": ["still", "orbit", "random", "ram"],
        "dodger_gun": [None, "head-on", "pattern"],
        "observation": ["waves", "scan", "oracle", "percept", "heard", "surf", "unaided"],
        "field": [[400, 400], [5000, 5000], [400, 5000]],
        "power": [0.1, 3, [0.1, 3]],
        "gun_cooling_rate": [0.1, 1.0],
        "frame_skip": [1, 7],
        "teacher": [None, None, "gun-prediction", "goto-surfer", "neural-surfer", "unaided"],
    },
    "arena": {
        "shooter": ["direct", "leading", "anticipating", "herder"],
        "map": ["open", "rooms", "generated", "ledges"],
        "hunters": [1, 8],
        "health": [1, 1000],
        "weapons": [
            [{"name": "rocket"}, {"name": "plasma"}],
            [{"name": "drift", "speed": 100, "range": 4000, "rate": 0.1, "missiles": 16, "spread": 360}],
            [{"name": "hail", "speed": 20000, "rate": 20, "cost": 0, "missiles": 64, "damage": 0}],
            [{"name": "doom", "range": 200, "cost": 40, "damage": 1e6, "splash": 1e6, "splash_radius": 128}],
        ],
        "running_speed": [50, 320, 800],
        "frame_skip": [1, 7],
        "teacher": [None, "greedy:hold=1", "brainworks", "brainworks:eagerness=1000:hold=200"],
    },
    "gun": {
        "rules": ["classic", "tank-royale"],
        "dodger": ["still", "rammer", "learned-1", "oracle"],
        "shooter_movement": ["still", "ram"],
        "field": [[400, 400], [5000, 5000]],
        "power": [0.1, 3, [0.1, 3]],
        "gun_cooling_rate": [0.1, 1.0],
        "frame_skip": [1, 7],
    },
    "versus": {
        "opponent": ["rammer", "mirror", "shielder", "learned", "random+learned"],
        "field": [[400, 400], [5000, 5000]],
        "gun_cooling_rate": [0.1, 1.0],
        "frame_skip": [1, 7],
        "seats": [1, 1, 2],
        "render_view": ["truth", "player"],
    },
}


@pytest.fixture
def client(serve, closing):
    """Of a server that refuses large jobs, so that no case takes long by right."""
    server = serve("--max-envs=64", "--max-memory=256", "--max-message=16", "--threads=1")
    return closing(Client(server.endpoint))


@pytest.fixture
def cases(request):
    """Given how many a quick run tries, the generator of each case."""
    return lambda count: (
        random.Random(f"{SEED} {request.node.name} {case}") for case in range(count * EFFORT)
    )


@pytest.fixture
def fuzz(cases):
    """Tries so many cases of `is_accepted`, and goes on until one is accepted, up to ten times as many."""

    def run(count, is_accepted):
        accepted = 0
        for tried, rng in enumerate(cases(10 * count), 1):
            accepted += is_accepted(rng)
            if accepted and tried >= count * EFFORT:
                return
        pytest.fail(f"all {tried} cases were refused")

    return run


def is_accepted(client, op, arrays=(), **keys):
    """The reply, or None if the request was refused as a user's mistake."""
    reply = client.exchange(client.frames(op, arrays, **keys))
    if "error" in reply and reply["error"]["kind"] == "internal":
        raise Refusal(**reply["error"])
    return None if "error" in reply else reply


def make(client, keys):
    own = {key: keys[key] for key in keys.keys() & {"game", "teacher", "true_bullets", "render_view"}}
    config = {key: value for key, value in keys.items() if key not in own}
    return client.call("make", **own | {"true_bullets": 4}, percept=True, render_size=[64, 64], config=config)


def action(rng, made):
    if made["action_space"]["kind"] == "discrete":
        return "actions", "int64", [1], [rng.randrange(made["action_space"]["choices"])]
    return "actions", "float32", [1, 2], [rng.uniform(-1, 1), rng.uniform(-1, 1)]


def play(client, rng, made, steps):
    for step in range(steps):
        if step % 10 == 0:
            held = action(rng, made)
        client.call("step", [held], session=made["session"])


def take_snapshot(client, made):
    return bytes(client.call("snapshot", session=made["session"])["snapshot"])


def as_array(snapshot):
    return "snapshot", "uint8", [len(snapshot)], snapshot


class Snapshot:
    """That of one of `GAMES`, as documents to change."""

    def __init__(self, client, name):
        steps, keys = GAMES[name]
        self.client, self.game, self.made = client, keys["game"], make(client, keys)
        play(client, random.Random(0), self.made, steps)
        whole = take_snapshot(client, self.made)
        self.magic_and_format = whole[: len(MAGIC) + 4]
        reader = msgpack.Unpacker()
        reader.feed(zlib.decompress(whole[len(MAGIC) + 8 :], wbits=-15))
        self.documents = list(reader)
        assert self.restore()

    def restore(self):
        body = zlib.compress(b"".join(map(msgpack.packb, self.documents)), 1)[2:-4]
        sealed = self.magic_and_format + struct.pack("<I", zlib.crc32(body)) + body
        return is_accepted(self.client, "restore", [as_array(sealed)], session=self.made["session"])

    def play_on(self, rng):
        """Whether it is taken. If so, plays until the bullets in flight have landed, and a new episode."""
        if not self.restore():
            return False
        self.client.call("render", session=self.made["session"])
        play(self.client, rng, self.made, 60)
        self.client.call("reset", session=self.made["session"])
        play(self.client, rng, self.made, 5)
        return True


def exit_code(*arguments):
    """That of a command which has not panicked."""
    done = subprocess.run([executable(), *arguments], capture_output=True, timeout=60)
    assert done.returncode in (0, 1, 2), done.stderr
    assert b"panicked" not in done.stderr, done.stderr
    return done.returncode


@pytest.mark.parametrize("name", GAMES)
def test_a_damaged_snapshot_is_refused_or_plays_on(client, fuzz, name):
    snapshot = Snapshot(client, name)
    found = places(snapshot.documents)

    def case(rng):
        with damage(rng, found):
            return snapshot.play_on(rng)

    fuzz(10, case)


@pytest.mark.slow
def test_so_is_one_with_any_one_field_at_an_edge(client):
    tried, accepted = set(), 0
    for name in GAMES:
        snapshot = Snapshot(client, name)
        for kind, found in places(snapshot.documents).items():
            # A field is known by its name and its owner's, wherever that is.
            field = (snapshot.game, *kind.split(".")[-2:])
            container, key = found[-1]
            for value in edges(container[key]) if field not in tried else []:
                with blaming(name), replaced(container, key, value, kind):
                    accepted += snapshot.play_on(random.Random(0))
            tried.add(field)
        client.call("close", session=snapshot.made["session"])
    assert accepted


@pytest.mark.parametrize("game", EXTREMES)
def test_no_state_that_a_game_reaches_is_taken_for_damage(client, cases, game):
    for rng in cases(4):
        keys = {key: rng.choice(values) for key, values in EXTREMES[game].items()}
        with blaming(keys):
            made = make(client, keys | {"game": game})
            for steps in (0, 1, 2, 30, 100, 100, 100):
                play(client, rng, made, steps)
                client.call("restore", [as_array(take_snapshot(client, made))], session=made["session"])
            client.call("close", session=made["session"])


@pytest.mark.parametrize("game", EXTREMES)
def test_a_damaged_request_is_refused_or_answered(client, fuzz, game):
    made = client.call("make", game=game)
    config = made["config"] | {"max_turns": 50, "rounds": 2}
    opening = {"game": game, "config": config, "threads": 1}
    requests = [
        client.frames("make", **opening, envs=2, autoreset="same-step", true_bullets=2, percept=True),
        client.frames("league", **opening, name="mine", battles=1, seed=3, record=True),
        client.frames("configure", config=config),
        client.frames("reset", [("mask", "bool", [1], [True]), ("seeds", "uint64", [1], [5])]),
        client.frames("step", [action(random.Random(0), made)]),
        client.frames("render", rows=[0]),
    ]

    def case(rng):
        header, *frames = rng.choices(requests, weights=[5, 3, 5, 3, 3, 1])[0]
        header = json.loads(header)
        if header["op"] not in ("make", "league"):
            header["session"] = made["session"]
        with blaming(header["op"]), damage(rng, places(header)):
            frames = [damaged_text(rng, frame) if rng.random() < 0.2 else frame for frame in frames]
            client.socket.send_multipart([json.dumps(header).encode(), *frames])
            reply = json.loads(client.socket.recv_multipart()[0])
            assert reply.get("error", {}).get("kind") != "internal", reply
            if "session" in reply:
                client.call("close", session=reply["session"])
            elif header.get("op") == "configure" and "error" not in reply:
                client.call("reset", session=made["session"])
                play(client, rng, made, 3)
        return "error" not in reply

    fuzz(200, case)


@pytest.mark.parametrize("file", MAPS, ids=lambda file: file.stem)
def test_a_damaged_map_is_refused_or_plays(client, fuzz, file):
    def case(rng):
        text = file.read_bytes()
        for _ in range(rng.randint(1, 4)):
            text = damaged_text(rng, text)
        with blaming(text):
            config = {"map": text.decode(errors="replace"), "hunters": rng.randint(1, 8)}
            if made := is_accepted(client, "make", game="arena", teacher="brainworks", config=config):
                play(client, rng, made, 30)
                client.call("close", session=made["session"])
        return made is not None

    fuzz(40, case)


def test_a_damaged_moving_ai_map_or_scenario_is_refused_or_solved(fuzz, tmp_path):
    whole = {
        tmp_path / "a.map": b"type octile\nheight 3\nwidth 5\nmap\n..@..\n.T@W.\n..S..\n",
        tmp_path / "a.scen": b"version 1\n0\ta.map\t5\t3\t0\t0\t4\t0\t8\n0\ta.map\t10\t6\t2\t4\t8\t2\t4\n",
    }
    for file, text in whole.items():
        file.write_bytes(text)
    assert exit_code("path", *whole) == 0

    def case(rng):
        file = rng.choice(list(whole))
        file.write_bytes(damaged_text(rng, whole[file]))
        with blaming(file.read_bytes()):
            code = exit_code("path", *whole)
        file.write_bytes(whole[file])
        return code == 0

    fuzz(60, case)


@pytest.mark.parametrize("source", RECORDINGS, ids=lambda file: file.name)
def test_a_damaged_recording_is_refused_or_shown(fuzz, tmp_path, source):
    header, *turns = map(json.loads, gzip.decompress(source.read_bytes()).splitlines())
    # Most of a long round would only cost time. An arena's has a line for turn 0.
    turns = [turn for turn in turns if turn["turn"] <= 60]
    if "turns" in header:
        header["turns"] = turns[-1]["turn"]
    if "round_over" in turns[-1]:
        turns[-1]["round_over"] = True
    file = tmp_path / "round.jsonl"

    def text():
        return "".join(f"{json.dumps(line)}\n" for line in [header, *turns]).encode()

    file.write_bytes(text())
    assert exit_code("replay", file) == 0
    parts = places(header), places(turns)

    def case(rng):
        with blaming(file), damage(rng, rng.choice(parts)):
            file.write_bytes(damaged_text(rng, text()) if rng.random() < 0.1 else text())
            exit_code("verify", file)
            return exit_code("replay", file) == 0

    fuzz(10, case)
