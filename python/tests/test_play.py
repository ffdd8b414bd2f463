"""Playing by keyboard, with key events posted to a window that SDL does not show."""

import json
import signal
import sys

import numpy as np
import pygame
import pytest
import sidestep
from helpers import ARENA, DUEL, GUN
from sidestep._battle import Battle
from sidestep.play import main

pytestmark = pytest.mark.filterwarnings("ignore:.*matplotlib")

UP, DOWN, LEFT, RIGHT = pygame.K_UP, pygame.K_DOWN, pygame.K_LEFT, pygame.K_RIGHT
# Shots land within a few turns.
CLOSE_DUEL = ["--set=field=[400,400]", "--set=gun_cooling_rate=1", "--shooter=head-on"]


@pytest.fixture(autouse=True)
def unseen_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs the command, calling `at_frame` with each frame's number, and returns what it prints."""

    def run(*flags, at_frame=lambda frame: None, code=0):
        frames = iter(range(1000))
        monkeypatch.setattr(pygame.display, "flip", lambda: at_frame(next(frames)))
        # With no countdown, a frame is a step.
        monkeypatch.setattr("sidestep._window._COUNTDOWN_SECONDS", 0)
        monkeypatch.setattr("sidestep._window._LARGEST_ZOOM", 0.25)
        assert main(["--speed=100", *flags]) == code
        return capsys.readouterr().out

    return run


def press(*keys, kind=pygame.KEYDOWN):
    for key in keys:
        pygame.event.post(pygame.event.Event(kind, key=key))


def rows(printed):
    return {row.pop("agent"): row for row in json.loads(printed)["ranking"]}


def test_gymnasiums_play_stands_still_without_keys_and_steers_with_them(make):
    from gymnasium.utils.play import play

    script = [[], [UP], [pygame.K_d], [pygame.K_w], [DOWN], [pygame.K_ESCAPE]]
    actions = []

    def after_step(_before, _after, action, *_):
        press(*script[len(actions)])
        actions.append(action)

    play(make(DUEL, render_mode="rgb_array"), fps=1000, callback=after_step)
    assert actions == [4, 4, 7, 8, 8, 5]


def change(env, keys, *names):
    """How these numbers of the percept change while `keys` are held for three turns."""
    action = env.unwrapped.get_keys_to_action()[tuple(sorted(keys)) or ""]
    before = env.reset(seed=0)[1]["percept"]
    after = [env.step(action)[4]["percept"] for _ in range(3)][-1]
    return [np.sign(after - before)[env.unwrapped.percept_fields.index(name)] for name in names]


@pytest.mark.parametrize(
    ("env_id", "config", "names", "up"),
    [
        (DUEL, {"action": "drive"}, ["heading", "velocity"], 1),
        (DUEL, {"action": "continuous"}, ["heading", "velocity"], 1),
        (ARENA, {}, ["x", "y"], -1),
    ],
)
def test_the_arrows_do_what_they_show(make, env_id, config, names, up):
    env = make(env_id, percept=True, **config)
    for across, x in ([LEFT], -1), ([], 0), ([RIGHT], 1):
        for along, y in ([DOWN], -up), ([], 0), ([UP], up):
            assert change(env, across + along, *names) == [x, y]


def test_right_orbits_clockwise_and_the_gun_has_no_keys(make):
    actions = make(DUEL, action="orbit").unwrapped.get_keys_to_action()
    assert [actions[keys] for keys in [(RIGHT,), "", (LEFT,)]] == [0, 1, 2]
    with pytest.raises(sidestep.RefusedError, match="allowed: duel, arena"):
        make(GUN).unwrapped.get_keys_to_action()


def test_a_player_who_touches_nothing_scores_as_still_does(run):
    printed = run(*CLOSE_DUEL, "--set=rounds=2", "--set=max_turns=30", "--agents=still,oracle", "--json")
    result, figures = json.loads(printed), rows(printed)
    assert (result["finished"], result["rounds_played"]) == (True, 2)
    assert figures["you"] == figures["still"]
    assert figures["you"]["hits"] > 0
    assert result["ranking"][0]["agent"] == "oracle"


def test_held_keys_reach_a_goal_and_a_round_counts_for_its_full_time(run):
    # The goal is always the other cell, so running to and fro scores.
    corridor = json.dumps("####\n#..#\n####\n")

    def to_and_fro(frame):
        if frame % 10 == 0:
            held, freed = (LEFT, RIGHT) if frame % 20 else (RIGHT, LEFT)
            press(*[freed][:frame], kind=pygame.KEYUP)
            press(held)

    config = [f"--set={one}" for one in (f"map={corridor}", "hunters=0", "rounds=1", "max_turns=30")]
    figures = rows(run("--game=arena", *config, "--json", at_frame=to_and_fro))
    assert figures.keys() == {"you", "straight", "greedy", "uniform", "brainworks", "learned"}
    assert figures["you"]["goals"] >= 2
    assert figures["you"]["goals_per_minute"] == pytest.approx(40 * figures["you"]["goals"])


@pytest.mark.parametrize(
    ("stop", "code"),
    [
        (lambda: pygame.event.post(pygame.event.Event(pygame.QUIT)), 0),
        (lambda: signal.raise_signal(signal.SIGINT), 130),
    ],
    ids=["closing", "ctrl-c"],
)
def test_stopping_gives_everyones_figures_up_to_that_turn(run, stop, code):
    flags = [*CLOSE_DUEL, "--agents=idle=still", "--json"]
    printed = run(*flags, at_frame=lambda frame: frame == 28 and stop(), code=code)
    figures = rows(printed)
    assert not json.loads(printed)["finished"]
    assert figures["you"] == figures["idle"]
    assert 0 < figures["you"]["damage"] < 100


def test_space_pauses(run):
    script = {0: [pygame.K_SPACE], 30: [pygame.K_ESCAPE]}
    printed = run(*CLOSE_DUEL, "--agents=still", at_frame=lambda frame: press(*script.get(frame, [])))
    assert "You stopped with 0 of 3 rounds over" in printed
    assert "| **you** |          |    0 |     0 |      0 |" in printed


def test_the_window_shows_the_players_view(run, monkeypatch, make):
    shown = []
    monkeypatch.setattr("sidestep._window.show", lambda battle, _: shown.append(battle.env.render()))
    run("--agents=still")
    env = make(DUEL, render_mode="rgb_array", render_view="player")
    env.reset(seed=0)
    assert np.array_equal(shown[0], env.render())


def test_a_battle_adds_up_the_counts_of_its_rounds(make, closing):
    config = {"shooter": "linear", "teacher": "random", "gun_cooling_rate": 1.0, "max_turns": 90, "rounds": 3}
    battle = Battle("duel", 4, **config)
    closing(battle.env)
    battle.follow_teacher(3 * 90)
    env = make(DUEL, episode="battle", **config)
    _, info = env.reset(seed=4)
    while "episode_shots" not in info:
        *_, info = env.step(info["teacher_action"])
    assert battle.is_over
    assert battle.counts() == {name: info[f"episode_{name}"] for name in battle.counts()}


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--shooter=nobody", "nobody"),
        ("--agents=nobody", "nobody"),
        ("--set=power=9", "`power`"),
        ("--set=power", "KEY=VALUE"),
        ("--set=teacher=still", "unknown key `teacher`"),
        ("--config=none-such.toml", "none-such.toml"),
        ("--seed=-1", "seed"),
        ("--speed=nan", "`--speed`"),
    ],
)
def test_bad_input_is_refused_by_name(flag, cause, capsys):
    assert main([flag]) == 2
    assert cause in capsys.readouterr().err


def test_a_missing_pygame_or_display_is_explained(monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none-such")
    assert main(["--agents=still"]) == 2
    assert "cannot open a window" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "pygame", None)
    assert main(["--agents=still"]) == 2
    assert "pip install pygame-ce" in capsys.readouterr().err
