"""The wire, as a client in another language meets it."""

import json
import random
import re
import threading

import pytest
import sidestep
import zmq
from bare_client import Client, Refusal
from helpers import BRIEF, DUEL, ROOT, assert_same, play


def actions(*choices):
    return [("actions", "int64", [len(choices)], choices)]


@pytest.mark.parametrize("kind", [zmq.DEALER, zmq.REQ])
def test_a_bare_client_gets_what_the_package_gets(server, closing, make_vec, kind):
    client, envs = closing(Client(server.endpoint, kind)), make_vec(DUEL, 2)
    made = client.call("make", game="duel", envs=2, config=BRIEF[DUEL])
    session = made["session"]
    assert [field["name"] for field in made["fields"]] == envs.fields
    assert made["action_space"] == {"kind": "discrete", "choices": 9}

    reply = client.call("reset", [("seeds", "uint64", [2], [7, 8])], session=session)
    assert reply["observations"] == envs.reset(seed=7)[0].ravel().tolist()
    rounds = 0
    for step in range(200):
        reply = client.call("step", actions(step % 9, 4), session=session)
        *arrays, info = envs.step([step % 9, 4])
        for name, array in zip(["observations", "rewards", "terminated", "truncated"], arrays, strict=True):
            assert reply[name] == array.ravel().tolist()
        if "rounds" in reply:
            rounds += len(reply["rounds"]["rows"])
            assert reply["rounds"]["hits"] == info["hits"][reply["rounds"]["rows"]].tolist()
    assert rounds >= 4

    client.call("close", session=session)
    assert client.call("hello")["usage"] == {"clients": 0, "memory": 0}
    with pytest.raises(Refusal, match="no-session"):
        client.call("step", actions(0, 0), session=session)


def test_the_manuals_client_runs_as_written(server, capsys):
    manual = (ROOT / "docs/protocol.md").read_text()
    (source,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(source.replace("tcp://127.0.0.1:5555", server.endpoint), {})
    assert "shots" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("op", "arrays", "keys", "message"),
    [
        ("jump", [], {}, "unknown name `jump`; allowed: hello, make"),
        ("step", [], {}, "needs the array `actions`"),
        ("step", actions(0), {}, r"int64 of shape \[1\]; expected int64 of shape \[2\]"),
        ("step", actions(0, 9), {}, "action 9 of environment 1 is out of range; allowed: 0 to 8"),
        ("step", [("actions", "float32", [2], [0, 0])], {}, "float32 .*; expected int64"),
        ("step", [("actions", "int64", [2], [0])], {}, "has 8 bytes; .* takes 16"),
        ("step", [("actions", "int64", [2**63, 2**63], [0])], {}, "has 8 bytes"),
        ("step", actions(0, 0) * 2, {}, "once each"),
        ("step", actions(0, 0), {"speed": 1}, "unknown key `speed`"),
        ("step", actions(0, 0), {"session": "0" * 32}, "no-session"),
        ("step", actions(0, 0), {"protocol": 2}, "client speaks protocol 2 and the server, .* protocol 1"),
        ("reset", [("seed", "uint64", [2], [1, 2])], {}, "cannot take `seed`"),
        ("render", [], {"rows": [2]}, "no row 2; allowed: 0 to 1"),
        ("reset", actions(0) * 20, {}, "21 frames; allowed: 8"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(client, op, arrays, keys, message):
    session = client.call("make", envs=2)["session"]
    before = client.call("snapshot", session=session)["snapshot"]
    with pytest.raises(Refusal, match=message):
        client.call(op, arrays, **{"session": session} | keys)
    assert client.call("snapshot", session=session)["snapshot"] == before


def test_the_package_says_so_when_protocols_differ(server, make_vec, monkeypatch):
    monkeypatch.setattr("sidestep._wire.PROTOCOL", 2)
    with pytest.raises(sidestep.ServerError, match=r"protocol 2 .* protocol 1; install the same release"):
        make_vec(DUEL, 1, endpoint=server.endpoint)


def malformed(rng, frames):
    """One of the ways in which a client under development gets the good request `frames` wrong."""
    header = json.loads(frames[0])
    junk = rng.choice([None, -1, 1e300, "", "\0", [], [[]], {}, {"a": 1}, "x" * 5000, 2**70])
    return rng.choice(
        [
            [rng.randbytes(rng.randrange(1, 40)) for _ in range(rng.randrange(1, 12))],
            [frames[0][: rng.randrange(1, len(frames[0]))], *frames[1:]],
            [frames[0], frames[1][: rng.randrange(len(frames[1]))]],
            [frames[0]],
            [*frames, b""],
            [b"[" * 1000],
            [json.dumps(header | {rng.choice([*header.keys() - {"id"}, "x"]): junk}).encode(), frames[1]],
            [json.dumps({"protocol": 1, "op": "make", rng.choice(["game", "envs"]): junk}).encode()],
            [json.dumps({"protocol": 1, "op": "make", "config": {"power": junk}}).encode()],
        ]
    )


def test_ten_thousand_malformed_messages_change_nothing_for_another_client(server, client, make_vec):
    alone, beside = make_vec(DUEL, 4), make_vec(DUEL, 4, endpoint=server.endpoint)
    assert_same(alone.reset(seed=1), beside.reset(seed=1))
    good = client.frames("step", actions(0), session=client.call("make")["session"])
    rng = random.Random(0)
    for burst in range(100):
        for _ in range(100):
            assert client.exchange(malformed(rng, good))["error"]["kind"] != "internal"
        assert_same(play(alone, 2, burst), play(beside, 2, burst))
    assert client.call("hello")["usage"]["clients"] == 2


def test_a_client_that_never_reads_holds_up_nobody(server, client, make_vec):
    session = client.call("make", envs=256)["session"]
    for _ in range(3000):
        client.socket.send_multipart(client.frames("reset", session=session))
    envs = make_vec(DUEL, 1, endpoint=server.endpoint, timeout=30)
    assert_same(envs.reset(seed=0), make_vec(DUEL, 1).reset(seed=0))


def test_a_long_step_holds_up_nobody(server, client, make_vec):
    session = client.call("make", envs=4096, config={"frame_skip": 1000, "shooter": "knn"})["session"]
    client.socket.send_multipart(client.frames("step", actions(*[0] * 4096), session=session))
    envs = make_vec(DUEL, 200, endpoint=server.endpoint)
    envs.reset()
    play(envs, 3)
    assert not client.socket.poll(0)


def test_eight_clients_at_once_each_get_what_they_would_alone(env_id, server, make_vec):
    def run(envs, seed, results):
        results[seed] = [envs.reset(seed=1000 * seed), play(envs, 100, seed)]

    together, alone = {}, {}
    clients = [make_vec(env_id, 1 + 20 * seed, endpoint=server.endpoint) for seed in range(8)]
    threads = [threading.Thread(target=run, args=(envs, seed, together)) for seed, envs in enumerate(clients)]
    for thread in threads:
        thread.start()
    for seed, thread in enumerate(threads):
        run(make_vec(env_id, 1 + 20 * seed), seed, alone)
        thread.join()
    assert_same(alone, together)


def test_each_limit_is_refused_by_name_and_room_is_given_back(serve, make_vec):
    server = serve("--max-clients", "2", "--max-envs", "3000", "--max-memory", "40", "--max-message", "1")

    def join(count, **keys):
        return make_vec(DUEL, count, endpoint=server.endpoint, **{"shooter": "linear", **keys})

    with pytest.raises(sidestep.RefusedError, match=r"3001 environments .* 3000 \(--max-envs\)"):
        join(3001)
    with pytest.raises(sidestep.RefusedError, match=r"40 MiB in all \(--max-memory\)"):
        join(3000, shooter="knn")
    first, second = join(1), join(1000, gun_cooling_rate=0.1)
    with pytest.raises(sidestep.RefusedError, match="--max-memory"):
        second.configure(shooter="knn")
    with pytest.raises(sidestep.RefusedError, match=r"allowed: 2 \(--max-clients\)"):
        join(1)
    with pytest.raises(sidestep.RefusedError, match=r"allowed: 1048576 \(--max-message\)"):
        first.restore(bytes(1_500_000))
    second.close()
    assert_same(first.reset(seed=0), join(1).reset(seed=0))


def test_absurd_requests_are_refused_by_default(make_vec):
    with pytest.raises(sidestep.RefusedError, match="--max-envs"):
        make_vec(DUEL, 10**12)
    with pytest.raises(sidestep.RefusedError, match=r"the header has \d+ bytes"):
        make_vec(DUEL, 1, shooter="x" * 2**24)
