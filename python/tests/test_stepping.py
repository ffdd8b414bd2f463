"""The ways of a step: shared memory and messages, at once and by halves, alone and among many."""

import concurrent.futures
import contextlib
import copy
import gc
import os
import signal
import socket
import sys
import threading
import time
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import psutil
import pytest
import sidestep
from bare_client import Client, Refusal
from gymnasium.vector import AutoresetMode
from helpers import BRIEF, DUEL, EXTRAS, assert_same, eventually, fitted, play, python, server_of
from sidestep._waiter import Waiter

shares_memory = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, steps go by message")


def shared_mappings(pid):
    with open(f"/proc/{pid}/maps") as maps:
        return sum("memfd:sidestep" in line for line in maps)


@shares_memory
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize(("count", "extras"), [(3, True), (700, False)])
def test_shared_memory_and_tcp_give_the_same(env_id, make_vec, server, mode, count, extras):
    keys = {"autoreset_mode": mode, "frame_skip": 5, **(EXTRAS[env_id] if extras else {})}
    private, remote = (
        make_vec(env_id, count, **keys),
        make_vec(env_id, count, endpoint=server.endpoint, **keys),
    )
    assert_same(private.reset(seed=0), remote.reset(seed=0))
    for seed in range(20):
        # Lists of all lengths, so that pages are lent, run out and come back.
        assert_same(play(private, seed % 6, seed), play(remote, seed % 6, seed))
    assert shared_mappings(server_of(private).pid) > 0
    assert shared_mappings(server.process.pid) == 0


def test_without_shared_memory_steps_go_by_message(make_vec, monkeypatch):
    def no_room(_):
        raise OSError("Cannot allocate memory")

    usual, cramped = make_vec(DUEL, 64), make_vec(DUEL, 64)
    expected = [usual.reset(seed=0), play(usual, 100)]
    monkeypatch.setattr("sidestep._memory.mapped", no_room)
    assert_same([cramped.reset(seed=0), play(cramped, 100)], expected)


def test_only_a_private_server_shares_memory(client):
    with pytest.raises(Refusal, match="--private"):
        client.call("share", session=client.call("make")["session"])


@shares_memory
@pytest.mark.parametrize("hold", [lambda array: array[5, ::2], memoryview, np.from_dlpack])
def test_a_page_is_used_again_only_once_nothing_refers_to_it(make_vec, hold):
    envs = make_vec(DUEL, 256)
    envs.reset(seed=0)
    first = play(envs, 1)[0][0]
    address, held = first.ctypes.data, hold(first)
    expected = np.array(held)
    del first
    assert address not in {play(envs, 1)[0][0].ctypes.data for _ in range(5)}
    assert_same(np.array(held), expected)
    del held
    assert play(envs, 1)[0][0].ctypes.data == address


@shares_memory
def test_observations_outlive_their_environments_and_hold_no_file():
    files = psutil.Process().num_fds()
    envs = gym.make_vec(DUEL, 256)
    envs.reset(seed=0)
    observations = play(envs, 1)[0][0]
    expected = observations.copy()
    envs.close()
    assert_same(observations, expected)
    assert psutil.Process().num_fds() == files
    del observations
    assert shared_mappings(os.getpid()) == 0


def test_after_a_fork_each_process_has_its_own_observations():
    script = """
        envs = gym.make_vec("sidestep/Duel-v0", 256)
        envs.reset(seed=0)
        theirs, ours = (envs.step(np.full(256, 8))[0] for _ in range(2))
        copies = theirs.copy(), ours.copy()
        stepped, tell = os.pipe()
        if os.fork() == 0:
            os.read(stepped, 1)
            ours[:] = 7
            os._exit(0 if np.array_equal(theirs, copies[0]) else 1)
        del theirs
        for _ in range(20):
            envs.step(np.full(256, 8))
        os.write(tell, b"!")
        print(os.wait()[1] == 0, np.array_equal(ours, copies[1]))
    """
    assert python(script).communicate(timeout=60)[0].split() == [b"True"] * 2


@pytest.mark.parametrize("shared", [False, True])
def test_send_and_recv_equal_step_with_two_batches_in_flight(env_id, make_vec, server, shared):
    endpoint = server.endpoint if shared else None
    halves = [make_vec(env_id, 40, endpoint=endpoint, **EXTRAS[env_id]) for _ in range(2)]
    wholes = [make_vec(env_id, 40, **EXTRAS[env_id]) for _ in range(2)]
    for seed, envs in enumerate(halves + wholes):
        envs.reset(seed=seed % 2)
    for actions in fitted(
        np.random.default_rng(0).integers(9, size=(100, 40)), wholes[0].single_action_space
    ):
        sent = actions.copy()
        for envs in halves:
            envs.send(sent)
        sent[:] = 0
        assert_same([envs.recv() for envs in halves], [envs.step(actions) for envs in wholes])


def test_a_single_environment_sends_too(make):
    halved, whole = make(DUEL).unwrapped, make(DUEL)
    assert_same(halved.reset(seed=0), whole.reset(seed=0))
    halved.send(8)
    assert_same(halved.recv(), whole.step(8))


@pytest.mark.parametrize("shared", [False, True])
def test_what_may_come_between_send_and_recv(make_vec, server, shared):
    envs, twin = make_vec(DUEL, 2, endpoint=server.endpoint if shared else None), make_vec(DUEL, 2)
    assert_same(envs.reset(seed=0), twin.reset(seed=0))
    with pytest.raises(sidestep.RefusedError, match=r"no step to recv\(\)"):
        envs.recv()
    envs.send([8, 8])
    some = {"reset_mask": np.array([True, False])}
    for call in (envs.send, envs.step, lambda _: envs.reset(options=some), lambda _: copy.deepcopy(envs)):
        with pytest.raises(sidestep.RefusedError, match=r"cannot follow send\(\)"):
            call([0, 0])
    with pytest.raises(sidestep.RefusedError, match="not a snapshot"):
        envs.restore(b"")
    expected = twin.step([8, 8])
    assert envs.snapshot() == twin.snapshot()
    assert_same(envs.recv(), expected)

    envs.send([0, 9])
    with pytest.raises(sidestep.RefusedError, match="action 9"):
        envs.recv()
    envs.send([8, 8])
    assert_same([envs.reset(seed=1), play(envs, 3)], [twin.reset(seed=1), play(twin, 3)])


def test_512_single_environments_live_under_a_limit_of_1024_files():
    script = """
        import psutil, resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
        files = psutil.Process().num_fds()
        envs = [gym.make("sidestep/Duel-v0", shooter="linear") for _ in range(520)]
        for seed, env in enumerate(envs):
            env.reset(seed=seed)
        batch = gym.make_vec("sidestep/Duel-v0", 520, shooter="linear")
        batch.reset(seed=0)
        print(np.array_equal([env.step(8)[0] for env in envs], batch.step([8] * 520)[0]))
        (server,) = psutil.Process().children()
        print(psutil.Process().num_fds() - files < 20, server.num_fds() < 30)
    """
    assert python(script).communicate(timeout=120)[0].split() == [b"True"] * 3


def test_512_single_environments_take_under_256_mb_with_their_server():
    script = """
        import psutil
        envs = [gym.make("sidestep/Duel-v0") for _ in range(512)]
        for seed, env in enumerate(envs):
            env.reset(seed=seed)
            for _ in range(50):
                env.step(8)
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        print(sum(process.memory_info().rss for process in processes))
    """
    assert int(python(script).communicate(timeout=120)[0]) < 256e6


def test_running_out_of_files_is_said(server):
    script = """
        import resource
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        try:
            held = [gym.make("sidestep/Duel-v0", endpoint=sys.argv[1]) for _ in range(64)]
        except sidestep.ServerError as error:
            print(error)
    """
    assert b"open files" in python(script, server.endpoint).communicate(timeout=60)[0]


@shares_memory
def test_closing_or_dropping_one_environment_frees_it_and_spares_the_others(make_vec):
    kept = make_vec(DUEL, 2)
    expected = [kept.reset(seed=0), play(kept, 5)]
    closed, dropped = gym.make(DUEL), gym.make(DUEL)
    for env in closed, dropped:
        env.reset()
        env.step(0)
    server = server_of(kept)
    assert shared_mappings(server.pid) == 3
    closed.close()
    del dropped, env
    gc.collect()
    eventually(lambda: shared_mappings(server.pid) == 1)
    assert_same([kept.reset(seed=0), play(kept, 5)], expected)


def test_after_its_server_dies_a_process_gets_another(make_vec):
    old = make_vec(DUEL, 2)
    expected = [old.reset(seed=0), play(old, 2)]
    server_of(old).kill()
    with pytest.raises(sidestep.ServerError, match="lost the server"):
        play(old, 1)
    server_of(old).wait()
    new = make_vec(DUEL, 2)
    old.close()
    assert_same([new.reset(seed=0), play(new, 2)], expected)


def test_a_step_that_timed_out_is_not_taken_for_a_later_one_of_any_environment(make_vec):
    hasty, other = make_vec(DUEL, 64, timeout=2), make_vec(DUEL, 64)
    expected = [hasty.reset(seed=0), play(hasty, 3)]
    server_of(hasty).send_signal(signal.SIGSTOP)
    eventually(lambda: psutil.Process(server_of(hasty).pid).status() == psutil.STATUS_STOPPED)
    time.sleep(0.1)
    with pytest.raises(sidestep.ServerTimeout):
        play(hasty, 1, seed=9)
    server_of(hasty).send_signal(signal.SIGCONT)
    assert_same([other.reset(seed=0), play(other, 3)], expected)
    assert_same([hasty.reset(seed=0), play(hasty, 3)], expected)


def test_threads_share_the_private_server(make_vec):
    def run(seed):
        with contextlib.closing(gym.make_vec(DUEL, 1 + 10 * seed, **BRIEF[DUEL])) as envs:
            return [[envs.reset(seed=seed), play(envs, 10, seed), envs.snapshot()] for _ in range(10)]

    with concurrent.futures.ThreadPoolExecutor(8) as threads:
        assert_same(list(threads.map(run, range(8))), list(map(run, range(8))))


def test_a_wait_that_lost_the_cpu_is_followed_by_a_sleep_and_not_by_a_spin(monkeypatch):
    clock, calls = [0.0], []

    def crowded_yield():
        calls.append("yield")
        clock[0] += 0.004

    monkeypatch.setattr("sidestep._waiter.monotonic", lambda: clock[0])
    monkeypatch.setattr("sidestep._waiter.sched_yield", crowded_yield)
    semaphore = SimpleNamespace(try_wait=lambda: -1, wait=lambda _: calls.append("sleep") or True)
    waiter = Waiter(semaphore, check=None)
    for _ in range(5):
        waiter.wait()
    assert calls == ["sleep", "yield", "sleep", "sleep", "sleep", "sleep"]
    clock[0] += 1
    waiter.wait()
    assert calls[6:] == ["yield", "sleep"]


def test_a_killed_server_leaves_no_file_and_its_arrays_stay_whole(make_vec, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    envs = make_vec(DUEL, 256)
    envs.reset(seed=0)
    observations = play(envs, 1)[0][0]
    expected = observations.copy()
    server_of(envs).kill()
    server_of(envs).wait()
    with pytest.raises(sidestep.ServerError, match="lost the server"):
        play(envs, 1)
    assert_same(observations, expected)
    assert not list(tmp_path.iterdir())


def test_a_long_wait_in_one_thread_holds_up_no_other(make_vec):
    slow, quick = (
        make_vec(DUEL, 2048, frame_skip=1000, max_turns=1000, shooter="knn", threads=1),
        make_vec(DUEL, 1),
    )
    slow.reset(seed=0)
    slow.send(np.zeros(2048, int))
    with concurrent.futures.ThreadPoolExecutor(1) as threads:
        waiting = threads.submit(slow.configure, power=1)
        for _ in range(5):
            quick.reset()
        assert not waiting.done()
        server_of(slow).kill()


def test_the_queued_steps_of_a_client_that_has_gone_are_not_played(server, closing, client):
    config = {"frame_skip": 1000, "max_turns": 1000, "shooter": "linear"}
    actions = [("actions", "int64", [512], [0] * 512)]
    process = psutil.Process(server.process.pid)

    def cpu_seconds(steps, leave):
        guest = closing(Client(server.endpoint))
        session = guest.call("make", envs=512, config=config, autoreset="same-step", threads=1)["session"]
        before = sum(process.cpu_times()[:2])
        for _ in range(steps):
            guest.socket.send_multipart(guest.frames("step", actions, session=session))
        for _ in range(1 if leave else steps):
            guest.socket.recv_multipart()
        guest.close()
        eventually(lambda: client.call("hello")["usage"]["clients"] == 0, 60)
        return sum(process.cpu_times()[:2]) - before

    assert cpu_seconds(16, leave=True) < cpu_seconds(16, leave=False) / 2


@contextlib.contextmanager
def slow_line(endpoint, bytes_a_second):
    """An endpoint on loopback that passes one connection on to `endpoint`, slowly."""

    def pump(source, sink):
        with contextlib.suppress(OSError):
            while chunk := source.recv(16384):
                sink.sendall(chunk)
                time.sleep(len(chunk) / bytes_a_second)

    def accept():
        with listener.accept()[0] as near, socket.create_connection(("127.0.0.1", port)) as far:
            threading.Thread(target=pump, args=(far, near), daemon=True).start()
            pump(near, far)

    port = int(endpoint.rsplit(":", 1)[1])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"tcp://127.0.0.1:{listener.getsockname()[1]}"


def test_a_reply_that_takes_longer_than_the_heartbeat_allows_still_comes(server, make_vec, monkeypatch):
    monkeypatch.setattr("sidestep._connection._HEARTBEAT_MS", 100)
    monkeypatch.setattr("sidestep._connection._SILENCE_MS", 1500)
    near = make_vec(DUEL, 16, render_mode="rgb_array")
    near.reset(seed=0)
    with slow_line(server.endpoint, 6e6) as endpoint:
        far = make_vec(DUEL, 16, render_mode="rgb_array", endpoint=endpoint)
        far.reset(seed=0)
        assert_same(far.render(), near.render())
        far.close()


@pytest.mark.parametrize("count", [32768, *(pytest.param(n, marks=pytest.mark.slow) for n in (32767, 32769))])
def test_long_arrays_go_both_ways_in_parts(server, make_vec, count):
    keys = {"shooter": "head-on", "observation": "scan"}
    near, far = make_vec(DUEL, count, **keys), make_vec(DUEL, count, endpoint=server.endpoint, **keys)
    assert_same([far.reset(seed=0), play(far, 1)], [near.reset(seed=0), play(near, 1)])
