"""A real Ray, on loopback."""

import ipaddress
import shutil
import zipfile

import numpy as np
import psutil
import pytest
import sidestep
from helpers import DUEL, ROOT, SMALL_LEAGUE, command, eval_flags, untimed

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with sidestep.ray.local_cluster(num_cpus=2):
        yield


@pytest.mark.parametrize(("game", "agents"), [("duel", ["surfer", "random"]), ("arena", ["brainworks"])])
def test_ray_evaluate_and_eval_give_the_same_result(game, agents):
    league = SMALL_LEAGUE[game]
    expected = untimed(command("eval", "--agents", ",".join(agents), *eval_flags(league)))
    assert untimed(sidestep.ray.evaluate(agents, **league)) == expected
    assert untimed(sidestep.evaluate(agents, **league)) == expected


def test_a_callable_and_a_policy_file_travel_to_the_workers(tmp_path):
    def erratic(observations):
        return observations.view(np.uint32).sum(axis=1) % 9

    agents = [erratic, ROOT / "agents/weights/duel-learned.safetensors"]
    league = {key: value for key, value in SMALL_LEAGUE["duel"].items() if key != "shooters"}
    spread = sidestep.ray.evaluate(agents, out=tmp_path, **league)
    assert untimed(spread) == untimed(sidestep.evaluate(agents, **league))
    assert command("report", tmp_path) == spread


def test_a_file_is_sent_to_workers_that_lack_it_whatever_its_folder_is_called(tmp_path, monkeypatch):
    (tmp_path / "lr=3e-4").mkdir()
    file = shutil.copy(ROOT / "agents/weights/duel-learned.safetensors", tmp_path / "lr=3e-4/p.safetensors")
    # The workers stay in the folder that they started in.
    monkeypatch.chdir(tmp_path)
    agents, league = [file, "mine=lr=3e-4/p.safetensors"], SMALL_LEAGUE["duel"]
    assert untimed(sidestep.ray.evaluate(agents, **league)) == untimed(sidestep.evaluate(agents, **league))


@pytest.mark.parametrize("keys", [{}, {"suite": "full-duel", "rank": "shooters"}])
def test_callable_guns_and_labelled_ones_travel_too(keys):
    shooters = {"mine": lambda percepts: np.sin(percepts[:, 1]), "near": "knn:neighbours=2"}
    agents, league = (
        [lambda rows: [8] * len(rows), "learned"],
        SMALL_LEAGUE["duel"] | keys | {"shooters": shooters},
    )
    assert untimed(sidestep.ray.evaluate(agents, **league)) == untimed(sidestep.evaluate(agents, **league))


def test_a_workers_refusal_reaches_the_caller():
    with pytest.raises(sidestep.RefusedError, match="unknown agent `sensei`"):
        sidestep.ray.evaluate("sensei", shooters="linear")


def test_runners_with_consecutive_seeds_share_no_episode(closing):
    envs = closing(sidestep.ray.rllib_env({"id": DUEL, "num_envs": 8}))
    starts = np.concatenate([envs.reset(seed=seed)[0] for seed in range(3)])
    assert len(np.unique(starts, axis=0)) == 24


def test_the_local_cluster_is_on_loopback_alone():
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    assert not any("dashboard/dashboard.py" in " ".join(one.cmdline()) for one in processes)
    ours = {process.pid for process in processes}
    hosts = {one.laddr.ip.removeprefix("::ffff:") for one in psutil.net_connections() if one.pid in ours}
    assert hosts
    assert all(ipaddress.ip_address(host).is_loopback for host in hosts), hosts


def test_a_rumble_is_spread_over_tasks_and_carries_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sidestep.ray, "_OPPONENTS_PER_TASK", 2)
    for name in ("Fire", "Walls", "SpinBot", "Crazy"):
        with zipfile.ZipFile(f"sample.{name}_1.jar", "w") as jar:
            jar.write(f"/usr/share/games/robocode/robots/sample/{name}.class", f"sample/{name}.class")
    keys = {"robots": ".", "sample": 3, "seed": 4, "rounds": 2, "turn_millis": 10}
    result = sidestep.ray.rumble(["still+head-on", "champion"], out="out", **keys)
    assert (
        result["opponents"]
        == command("rumble", "--list", "--robots=.", "--sample=3", "--seed=4")["opponents"]
    )
    assert [place["agent"] for place in result["ranking"]] == ["champion", "still+head-on"]
    assert len(result["battles"]) == len(list(tmp_path.glob("out/battles/*.json"))) == 6
    assert sidestep.ray.rumble(["still+head-on", "champion"], out="out", **keys) == result
