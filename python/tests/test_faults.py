"""Dead servers, dead clients, interrupts, forks and long runs."""

import contextlib
import gc
import os
import signal
import socket
import subprocess
import sys
import time

import gymnasium as gym
import numpy as np
import psutil
import pytest
import sidestep
from helpers import DUEL, assert_same, eventually, play, python, reseal, server_of
from sidestep import _socket, _wire


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("shared", [False, True])
def test_a_killed_server_raises_within_five_seconds_and_ever_after(server, make_vec, shared):
    envs = make_vec(DUEL, 2, endpoint=server.endpoint if shared else None)
    envs.reset()
    process = server.process if shared else server_of(envs)
    process.kill()
    process.wait()
    for call in (lambda: play(envs, 1), lambda: play(envs, 1), envs.reset):
        start = time.monotonic()
        with pytest.raises(sidestep.ServerError, match="lost the server"):
            call()
        assert time.monotonic() - start < 5


def test_a_restarted_server_does_not_pass_for_the_old_one(serve, make_vec, tmp_path):
    server = serve(bind=f"ipc://{tmp_path}/s")
    envs = make_vec(DUEL, 2, endpoint=server.endpoint)
    envs.reset()
    server.process.kill()
    server.process.wait()
    serve(bind=server.endpoint)
    with pytest.raises(sidestep.ServerError):
        play(envs, 1)


def test_a_shared_server_that_falls_silent_is_missed(server, make_vec, monkeypatch):
    monkeypatch.setattr("sidestep._connection._HEARTBEAT_MS", 100)
    monkeypatch.setattr("sidestep._connection._SILENCE_MS", 1500)
    envs = make_vec(DUEL, 2, endpoint=server.endpoint, timeout=20)
    server.process.send_signal(signal.SIGSTOP)
    with pytest.raises(sidestep.ServerError, match="lost the server"):
        envs.reset()


def test_no_server_is_an_error_and_not_a_hang(make_vec):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(sidestep.ServerError, match="no server answered"):
            make_vec(DUEL, 1, endpoint=f"tcp://127.0.0.1:{unheard.getsockname()[1]}", timeout=0.2)


def test_after_a_timeout_the_late_reply_is_not_taken_for_the_next(make_vec):
    envs = make_vec(DUEL, 2, timeout=1)
    expected = envs.reset(seed=1)
    server_of(envs).send_signal(signal.SIGSTOP)
    with pytest.raises(TimeoutError, match="did not answer in 1 s"):
        play(envs, 1)
    server_of(envs).send_signal(signal.SIGCONT)
    with pytest.raises(sidestep.ResetNeeded, match="interrupted"):
        play(envs, 1)
    assert_same(envs.reset(seed=1), expected)


def test_after_an_interrupt_anywhere_the_next_call_is_right_or_asks_for_a_reset(make_vec):
    envs = make_vec(DUEL, 2, percept=True)
    envs.reset(seed=1)
    future = [envs.step([0, 0])[0].tobytes() for _ in range(2000)]
    expected = [envs.reset(seed=1), play(envs, 2)]
    package, caught = os.path.dirname(sidestep.__file__), 0
    # A timer reads zero before its signal arrives, so only the handler can say that it is over.
    rung = []

    def interrupt(_, frame):
        rung.append(True)
        if frame.f_code.co_filename.startswith(package):
            raise KeyboardInterrupt

    # pytest's own clean-up must never be interrupted, hence a signal other than SIGINT.
    previous = signal.signal(signal.SIGALRM, interrupt)
    try:
        for microseconds in range(20, 1020, 2):
            envs.reset(seed=1)
            steps = 0
            rung.clear()
            with contextlib.suppress(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, microseconds * 1e-6)
                while not rung:
                    envs.step([0, 0])
                    steps += 1
            try:
                # The interrupted step was either played whole or not at all.
                assert envs.step([0, 0])[0].tobytes() in future[steps : steps + 2]
            except sidestep.ResetNeeded:
                caught += 1
            assert_same([envs.reset(seed=1), play(envs, 2)], expected)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert caught


def test_ctrl_c_in_a_terminal_spares_the_private_server():
    script = """
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        envs = gym.make_vec("sidestep/Duel-v0", 256, frame_skip=50)
        first = envs.reset(seed=0)[0]
        try:
            print(flush=True)
            while True:
                envs.step(envs.action_space.sample())
        except KeyboardInterrupt:
            print(np.array_equal(envs.reset(seed=0)[0], first))
    """
    client = python(script, start_new_session=True)
    client.stdout.readline()
    time.sleep(0.05)
    os.killpg(client.pid, signal.SIGINT)
    assert client.communicate()[0] == b"True\n"


@pytest.mark.skipif(sys.version_info < (3, 11), reason="Python 3.10 cannot ask for this")
def test_the_private_server_is_in_the_clients_session_so_that_each_can_yield_to_the_other(make_vec):
    assert os.getsid(server_of(make_vec(DUEL, 1)).pid) == os.getsid(0)


def test_a_killed_client_leaves_no_server_and_no_file_even_if_it_had_forked(tmp_path):
    script = """
        envs = gym.make_vec("sidestep/Duel-v0", 2)
        if os.fork():
            print(envs._batch.connection.server.process.pid, flush=True)
        sys.stdin.read()
    """
    with python(script, stdin=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}) as client:
        server = int(client.stdout.readline())
        client.kill()
        eventually(lambda: is_gone(server))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("transport", ["tcp", "ipc"])
def test_a_shared_server_keeps_a_paused_clients_batch_and_frees_a_killed_ones(
    serve, make_vec, tmp_path, transport
):
    server = serve(bind="tcp://localhost:0" if transport == "tcp" else f"ipc://{tmp_path}/s")
    witness = make_vec(DUEL, 1, endpoint=server.endpoint)

    def clients():
        return witness._batch.connection.call("hello")[0]["usage"]["clients"]

    script = """
        envs = gym.make_vec("sidestep/Duel-v0", 2, endpoint=sys.argv[1])
        while True:
            print(len(envs.reset()[0]), flush=True)
            sys.stdin.readline()
    """
    with python(script, server.endpoint, stdin=subprocess.PIPE, bufsize=0) as client:
        client.stdout.readline()
        client.send_signal(signal.SIGSTOP)
        make_vec(DUEL, 1, endpoint=server.endpoint).close()
        time.sleep(0.5)
        assert clients() == 2
        client.send_signal(signal.SIGCONT)
        client.stdin.write(b"\n")
        assert client.stdout.readline() == b"2\n"
        client.kill()
    eventually(lambda: clients() == 1)
    witness.reset()


def test_closing_or_dropping_an_environment_stops_its_server():
    closed, dropped = gym.make(DUEL), gym.make_vec(DUEL, 2)
    servers = [server_of(closed), server_of(dropped)]
    closed.reset()
    closed.close()
    closed.close()
    del dropped
    gc.collect()
    assert all(is_gone(server.pid) for server in servers)
    with pytest.raises(sidestep.ServerError, match="closed"):
        closed.unwrapped.step(0)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_refused_make_leaves_no_server_and_no_complaint(make_vec):
    before = psutil.Process().children()
    with pytest.raises(sidestep.RefusedError):
        make_vec(DUEL, 0)
    gc.collect()
    assert psutil.Process().children() == before


def test_a_forked_child_neither_uses_nor_closes_its_parents_environments():
    script = """
        envs = gym.make_vec("sidestep/Duel-v0", 2)
        first = envs.reset(seed=0)[0]
        if os.fork() == 0:
            try:
                envs.step([0, 0])
            except sidestep.ServerError as error:
                print("forked" in str(error))
            envs.close()
            print(np.array_equal(gym.make_vec("sidestep/Duel-v0", 2).reset(seed=0)[0], first))
            sys.exit()
        print(os.wait()[1] == 0 and np.array_equal(envs.reset(seed=0)[0], first))
    """
    assert python(script).communicate(timeout=60)[0].split() == [b"True"] * 3


def test_a_long_temporary_folder_and_an_empty_path_are_no_obstacle(tmp_path):
    folder = tmp_path / ("long" * 30)
    folder.mkdir()
    client = python(
        "gym.make('sidestep/Duel-v0').reset()", env=os.environ | {"TMPDIR": str(folder), "PATH": ""}
    )
    client.communicate()
    assert client.returncode == 0


def test_an_idle_server_uses_no_cpu(server, make_vec):
    envs = make_vec(DUEL, 256, endpoint=server.endpoint)
    envs.reset()
    play(envs, 5)
    time.sleep(0.2)
    process = psutil.Process(server.process.pid)
    before = sum(process.cpu_times()[:2])
    time.sleep(1)
    assert sum(process.cpu_times()[:2]) - before < 0.015


@pytest.mark.parametrize("steps", [1_000_000, pytest.param(100_000_000, marks=pytest.mark.slow)])
def test_memory_is_flat(make_vec, steps):
    envs = make_vec(DUEL, 1024, shooter="linear", observation="scan")
    processes = [psutil.Process(), psutil.Process(server_of(envs).pid)]
    actions = np.random.default_rng(0).integers(9, size=(64, 1024))
    envs.reset(seed=0)

    def memory_after(steps):
        for step in range(steps // 1024):
            envs.step(actions[step % 64])
        return np.array([process.memory_info().rss for process in processes])

    warm = memory_after(1_000_000)
    growth = memory_after(steps) - warm
    print(f"growth in bytes of client and server: {growth}")
    assert growth.max() < 4 << 20


def test_a_refused_configure_or_restore_holds_no_more_memory(server, make_vec, client):
    envs = make_vec(DUEL, 64, shooter="linear", endpoint=server.endpoint)
    envs.reset(seed=0)
    learning = make_vec(DUEL, 64, shooter="knn")
    learning.reset(seed=0)
    held = client.call("hello")["usage"]
    with pytest.raises(sidestep.RefusedError, match="observation"):
        envs.configure(shooter="knn", observation="scan")
    with pytest.raises(sidestep.RefusedError, match="damaged"):
        envs.restore(reseal(learning.snapshot(), b"\xa4turn", b"\xa4tune"))
    assert client.call("hello")["usage"] == held


def test_an_interrupt_while_reading_anothers_reply_does_not_leave_it_waiting(server, closing, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    socket = closing(_socket.Socket(server.endpoint, 10))
    theirs, ours = (socket.send({"op": "close", "session": "none"}, {}, None, 10) for _ in range(2))
    monkeypatch.setattr(_wire, "receive_arrays", interrupted)
    with pytest.raises(KeyboardInterrupt):
        socket.receive(ours, 10)
    monkeypatch.undo()
    with pytest.raises(sidestep.ServerTimeout, match="an interrupt in another thread"):
        socket.receive(theirs, 10)


def test_a_client_removes_the_folder_of_one_that_was_killed_as_its_server_started(tmp_path_factory):
    stall = "sidestep._server.Socket = lambda *_: (print(flush=True), time.sleep(60))\n"
    folder = tmp_path_factory.mktemp("short")
    script, variables = "gym.make('sidestep/Duel-v0')", os.environ | {"TMPDIR": str(folder)}
    with python(f"import sidestep._server\n{stall}{script}", env=variables) as stalled:
        stalled.stdout.readline()
        python(script, env=variables).communicate()
        assert len(list(folder.iterdir())) == 1
        stalled.kill()
    python(script, env=variables).communicate()
    assert not list(folder.iterdir())


def test_under_a_limit_on_file_size_steps_go_by_message_and_a_result_is_refused(tmp_path):
    script = """
        import resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        envs = gym.make_vec("sidestep/Duel-v0", 64, shooter="linear")
        envs.reset(seed=0)
        envs.step(envs.action_space.sample())
        try:
            sidestep._command.run("eval", "--agents=still", "--set=rounds=1", f"--out={sys.argv[1]}")
        except sidestep.RefusedError as error:
            print(error)
    """
    assert b"File too large" in python(script, tmp_path).communicate()[0]
