import contextlib

import gymnasium as gym
import pytest
from bare_client import Client
from helpers import BRIEF, ROOT, Server


@pytest.fixture(params=BRIEF)
def env_id(request):
    return request.param


@pytest.fixture
def closing():
    with contextlib.ExitStack() as stack:
        yield lambda thing: stack.enter_context(contextlib.closing(thing))


@pytest.fixture
def make(closing):
    """`gym.make`, with brief rounds."""
    return lambda env_id, **keys: closing(gym.make(env_id, **BRIEF[env_id] | keys))


@pytest.fixture
def make_vec(closing):
    """`gym.make_vec`, with brief rounds."""
    return lambda env_id, count, **keys: closing(gym.make_vec(env_id, count, **BRIEF[env_id] | keys))


@pytest.fixture
def own_map(tmp_path):
    """The file of a map, as Windows saves it."""
    path = tmp_path / "own.map"
    text = (ROOT / "env-core/src/arena/map/rooms.map").read_text()
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return path


@pytest.fixture
def serve():
    """Starts servers, given their flags."""
    servers = []

    def start(*flags, **keys):
        servers.append(Server(*flags, **keys))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def client(server, closing):
    return closing(Client(server.endpoint))
