"""Any path works within any list or spec of players, whatever a sweep has put in it."""

import json
import shutil

import pytest
import sidestep
from helpers import DUEL, GUN, ROOT, VERSUS, assert_same, command, counts, erratic, play

BRIEF = {"battles": 1, "rounds": 1, "max_turns": 100}
FLAGS = ["--battles=1", "--set=rounds=1", "--set=max_turns=100"]
#: The game, the key of its opponents, and a list of them.
LISTS = [
    (DUEL, "shooter", "linear,{gun},mine={gun},knn:neighbours=8"),
    (GUN, "dodger", "{duel},still,mine={duel}"),
    (VERSUS, "opponent", "{duel}+linear,still+{gun},mine={duel}+{gun},{versus},{duel}+knn:neighbours=8"),
]
LEARNED = dict.fromkeys(("duel", "gun", "versus"), "learned")


@pytest.fixture(params=["gamma=0.9,lr=1e+3", "[64, 64]/at=12:30,knn"], ids=["ray", "hydra"])
def paths(request, tmp_path, monkeypatch):
    """The shipped policies and a map, by their relative paths in the folder of a sweep's trial."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / request.param).mkdir(parents=True)
    files = {game: ROOT / f"agents/weights/{game}-learned.safetensors" for game in LEARNED}
    files["map"] = ROOT / "env-core/src/arena/map/rooms.map"
    return {name: shutil.copy(file, request.param) for name, file in files.items()}


def game_of(env_id):
    return env_id.removeprefix("sidestep/").removesuffix("-v0").lower()


@pytest.mark.parametrize(("env_id", "key", "players"), LISTS)
def test_in_the_opponents_of_an_environment(make_vec, paths, env_id, key, players):
    ours, theirs = (make_vec(env_id, 8, **{key: players.format(**names)}) for names in (paths, LEARNED))
    assert_same(ours.reset(seed=1), theirs.reset(seed=1))
    assert_same(play(ours, 40), play(theirs, 40))


@pytest.mark.parametrize(("env_id", "key", "players"), LISTS)
def test_in_the_opponents_of_a_league(paths, tmp_path, env_id, key, players):
    game, typed = game_of(env_id), players.format(**paths)
    flags = ["eval", f"--game={game}", *FLAGS]
    expected = counts(command(*flags, "--agents=learned", f"--shooters={players.format(**LEARNED)}"))
    (tmp_path / "suite.toml").write_text(f"[variants.only]\n{key} = {json.dumps(typed)}")
    for flag in f"--shooters={typed}", f"--set={key}={typed}", f"--set={key}=[{typed}]", "--suite=suite.toml":
        assert counts(command(*flags, f"--agents=me={paths[game]}", flag)) == expected, flag
    assert counts(sidestep.evaluate(paths[game], game=game, shooters=typed, **BRIEF)) == expected
    if game == "duel":
        by_list = sidestep.evaluate(erratic, shooters=typed, **BRIEF)
        assert counts(sidestep.evaluate(erratic, suite="suite.toml", **BRIEF)) == counts(by_list)


def test_in_a_list_of_robots_that_meet_each_other(paths):
    flags, robots = ["eval", "--game=versus", *FLAGS], LISTS[2][2]
    ours, theirs = (command(*flags, f"--agents={robots.format(**names)}") for names in (paths, LEARNED))
    assert counts(ours) == counts(theirs)


def test_in_a_teacher_of_two_halves(make_vec, paths):
    ours, theirs = (make_vec(VERSUS, 2, teacher="{duel}+{gun}".format(**names)) for names in (paths, LEARNED))
    assert_same(ours.reset(seed=1), theirs.reset(seed=1))


def test_in_a_list_of_maps(paths):
    flags = ["eval", "--game=arena", "--agents=greedy", *FLAGS]
    ours, theirs = (command(*flags, f"--set=map={one},open,{one}") for one in (paths["map"], "rooms"))
    assert counts(ours) == counts(theirs)
