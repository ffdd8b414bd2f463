"""The picture of only what a player may know."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
import sidestep
import sidestep.pettingzoo
from helpers import ARENA, BRIEF, DUEL, GUN, VERSUS, assert_same, changed, play
from states import HERE, PLAYER_VIEW

BLUE, ORANGE, WHITE = [86, 180, 233], [230, 159, 0], [235, 238, 245]
FRONT, LOST, FLOOR = [156, 165, 182], [112, 84, 24], [22, 26, 34]
TRUTH = {"render_mode": "rgb_array"}
PLAYER = TRUTH | {"render_view": "player"}
SMALL = PLAYER | {"render_size": (84, 84)}
STAND = 4
#: At the default size, the scoreboard's rows, and the side of its dots.
BOARD, DOT = 30, 3
DIGITS = {
    "### #.# #.# #.# ###": "0",
    ".#. ##. .#. .#. ###": "1",
    "### ..# ### #.. ###": "2",
    "### ..# ### ..# ###": "3",
    "#.# #.# ### ..# ..#": "4",
    "### #.. ### ..# ###": "5",
    "### #.. ### #.# ###": "6",
    "### ..# ..# ..# ..#": "7",
    "### #.# ### #.# ###": "8",
    "### #.# ### ..# ###": "9",
    ". # . # .": ":",
}


def where(picture, colour):
    return (picture == colour).all(axis=2)


def read(picture, colour):
    """What the scoreboard says in one colour."""
    dots = where(picture, colour)[4 * DOT : 9 * DOT : DOT, ::DOT]
    edges = np.flatnonzero(np.diff(dots.any(axis=0), prepend=False, append=False))
    signs = (np.where(dots[:, left:right], "#", ".") for left, right in edges.reshape(-1, 2))
    return "".join(DIGITS[" ".join(map("".join, sign))] for sign in signs)


def percept(env, info):
    return dict(zip(env.unwrapped.percept_fields, info["percept"], strict=True))


@pytest.mark.parametrize("rules", ["classic", "tank-royale"])
def test_shots_that_miss_look_alike_wherever_they_fly(make, rules):
    def film(view, aim):
        keys = {"rules": rules, "gun_cooling_rate": 0.1, "max_turns": 150, "render_size": (84, 84)}
        env = make(DUEL, **view, **keys, shooter=lambda percepts: np.full(len(percepts), aim))
        env.reset(seed=2)
        return np.array([(env.step(STAND), env.render())[1] for _ in range(150)])

    left = film(PLAYER, -0.4)
    assert_same(left, film(PLAYER, 0.7))
    assert len(np.unique(left, axis=0)) > 100, "the waves move"
    assert (film(TRUTH, -0.4) != film(TRUTH, 0.7)).any(axis=(1, 2, 3)).sum() > 100


@pytest.mark.parametrize(
    ("env_id", "keys", "match"), [(DUEL, {}, "game"), (VERSUS, {"opponent": "still+head-on"}, "game/duel")]
)
def test_two_states_that_differ_only_in_an_unseen_bullet_give_one_picture(make, env_id, keys, match):
    player, truth = (make(env_id, **view, **keys, true_bullets=True).unwrapped for view in (PLAYER, TRUTH))
    player.reset(seed=2)
    for _ in range(10):
        x = player.step(np.zeros(player.action_space.shape, np.int64))[4]["true_bullets"][0, 0]
    whole = player.snapshot()
    path = f"1/env/{match}/world/Classic/0/bullets"
    lacking = changed(whole, path, lambda bullets: [one for one in bullets if one["position"]["x"] != x])

    def shown(env, snapshot):
        return env.restore(snapshot)[1]["true_bullets"].any(axis=1).sum(), env.render()

    (bullets, picture), (fewer, other) = shown(player, whole), shown(player, lacking)
    assert fewer == bullets - 1
    assert_same(picture, other)
    assert not np.array_equal(shown(truth, whole)[1], shown(truth, lacking)[1])


def test_the_duels_scoreboard_has_both_energies_and_the_shots_dodged_and_taken(make):
    env = make(DUEL, **PLAYER, shooter="random", percept=True, gun_cooling_rate=0.1, max_turns=400)
    env.reset(seed=2)
    full_bar = where(env.render(), BLUE)[DOT].sum()
    *_, (*_, info) = (env.step(STAND) for _ in range(400))
    picture, seen = env.render(), percept(env, info)
    assert int(read(picture, BLUE)) == np.ceil(seen["energy"]) < 100
    assert int(read(picture, ORANGE)) == np.ceil(seen["enemy_energy"])
    bar = where(picture, BLUE)[DOT].sum() / full_bar
    assert bar == pytest.approx(seen["energy"] / 100, abs=0.01)
    dodged, taken = map(int, read(picture, WHITE).split(":"))
    assert taken == info["hits"] > 0
    # The tally waits for a miss to reach a wall.
    assert 0 < info["shots"] - taken <= dodged <= info["shots"] - taken + 3


def test_the_arenas_has_health_goals_and_hits(make):
    env = make(ARENA, **PLAYER, percept=True, teacher="straight", health=5000, max_turns=300)
    _, info = env.reset(seed=0)
    for _ in range(300):
        *_, info = env.step(info["teacher_action"])
    assert min(info["goals"], info["hits"]) > 0
    assert read(env.render(), WHITE) == f"{info['goals']}:{info['hits']}"
    assert int(read(env.render(), BLUE)) == np.ceil(percept(env, info)["health"])


def test_the_guns_has_hits_and_misses(make):
    env = make(GUN, **PLAYER, dodger="random", gun_cooling_rate=0.1, max_turns=400)
    env.reset(seed=0)
    while "shots" not in (info := env.step(15)[4]):
        pass
    assert 0 < info["hits"] < info["shots"]
    assert read(env.render(), WHITE) == f"{info['hits']}:{info['shots'] - info['hits']}"


def test_each_seat_is_blue_in_its_own_picture_and_has_its_points_first(closing):
    keys = PLAYER | {"gun": "head-on"}
    both, rows = (
        closing(sidestep.pettingzoo.parallel_env(**keys)),
        closing(sidestep.pettingzoo.vector_env(1, **keys)),
    )
    turns = closing(sidestep.pettingzoo.env(**keys))
    for env in both, rows, turns:
        env.reset(seed=1)
    for _ in range(120):
        *_, infos = both.step({"red": STAND, "blue": 8})
        rows.step([STAND, 8])
        turns.step(STAND)
        turns.step(8)
    red, blue = both.render(), both.render("blue")
    points = [round(infos[seat]["points"]) for seat in ("red", "blue")]
    assert points[0] != points[1]
    assert [read(red, WHITE), read(blue, WHITE)] == ["{}:{}".format(*points), "{1}:{0}".format(*points)]
    assert read(red, BLUE) == read(blue, ORANGE)
    assert_same(rows.render(), [red, blue])
    assert_same(turns.render(), red)
    turns.step(STAND)
    assert_same(turns.render(), blue)
    with pytest.raises(sidestep.RefusedError, match="no agent 'green'"):
        both.render("green")


@pytest.mark.parametrize("rules", ["classic", "tank-royale"])
def test_a_robot_and_its_own_bullets_are_where_they_truly_are(make, rules):
    keys = {"rules": rules, "dodger_gun": "random", "shooter": "random", "gun_cooling_rate": 0.1}
    # The two fields are of one size.
    player = make(DUEL, **PLAYER, **keys, render_size=(480 + BOARD, 640))
    truth = make(DUEL, **TRUTH, **keys)
    player.reset(seed=2)
    truth.reset(seed=2)
    areas = []
    for _ in range(15):
        for env in [player, truth] * 6:
            env.step(STAND)
        ours, true = where(player.render()[BOARD:], BLUE), truth.render()
        assert ours[where(true, BLUE)].all()
        # In the truth, an enemy bullet may cover some of it.
        assert not ours[where(true, FLOOR)].any()
        areas.append(ours.sum())
    assert max(areas) > areas[0] + 50, "bullets have flown"


def test_an_enemy_that_the_radar_has_not_found_is_not_drawn(make):
    env = make(VERSUS, **PLAYER, action="direct", observation="scan", opponent="random+head-on")
    env.reset(seed=2)
    # The radar spins, and nothing else moves.
    action = env.action_space.nvec // 2
    action[3:] = 0
    kinds, is_known = set(), False
    for _ in range(24):
        is_scanned = bool(env.step(action)[0][env.unwrapped.field("controls.scanned")])
        is_known |= is_scanned
        field = env.render()[BOARD:]
        shown = tuple(bool(where(field, colour).sum() > 100) for colour in (ORANGE, LOST))
        assert shown == (is_scanned, is_known and not is_scanned)
        kinds.add(shown)
    assert len(kinds) == 3


@pytest.mark.parametrize("autoreset", list(gym.vector.AutoresetMode)[:2], ids=lambda mode: mode.name)
def test_pictures_are_the_same_through_shared_memory_and_messages(make_vec, server, env_id, autoreset):
    keys = SMALL | {"autoreset_mode": autoreset, "frame_skip": 5}
    near, far = make_vec(env_id, 2, **keys), make_vec(env_id, 2, **keys, endpoint=server.endpoint)

    def film(envs):
        envs.reset(seed=0)
        start = envs.unwrapped.snapshot()
        pictures = [(play(envs, 1 + step % 2, step), envs.render(), envs.render())[1:] for step in range(20)]
        for change in lambda: envs.reset(seed=1), lambda: envs.unwrapped.restore(start):
            # This step brings pictures that nobody takes.
            play(envs, 1)
            change()
            pictures.append(envs.render())
        return pictures

    assert_same(film(near), film(far))


def test_the_picture_is_the_same_under_any_observation_and_frame_skip(make):
    def picture(frame_skip=1, **keys):
        env = make(DUEL, **SMALL, shooter="linear", frame_skip=frame_skip, **keys)
        env.reset(seed=0)
        for _ in range(30 // frame_skip):
            env.step(8)
        return env.render()

    assert_same([picture(observation="scan"), picture(frame_skip=5)], [picture()] * 2)


def test_a_copy_and_a_snapshot_remember_what_the_player_knew(make, closing, env_id):
    env, restored = make(env_id, **SMALL), make(env_id, **SMALL)
    env.reset(seed=1)
    play(env, 8)
    restored.reset()
    restored.unwrapped.restore(env.unwrapped.snapshot())
    others = [restored, closing(copy.deepcopy(env)), closing(pickle.loads(pickle.dumps(env)))]
    for _ in range(2):
        assert_same([other.render() for other in others], [env.render()] * 3)
        for one in env, *others:
            play(one, 2)


def test_a_stored_view_has_its_waves_and_an_older_snapshot_starts_without(closing):
    envs = closing(PLAYER_VIEW.open())
    assert where(envs.render()[0], FRONT).any()
    assert read(envs.render()[0], WHITE) != "0:0"

    envs = closing(gym.make_vec(DUEL, 1, **PLAYER, teacher="surfer"))
    envs.restore((HERE / "duel-snapshot-1.bin").read_bytes())
    assert not where(envs.render()[0], FRONT).any()
    play(envs, 25)
    assert where(envs.render()[0], FRONT).any()


@pytest.mark.parametrize("name", ["states-1/duel", "states-2/both-seats", "states-2/arena"])
def test_an_older_pickle_still_draws_the_truth(closing, name):
    env = closing(pickle.loads((HERE / f"{name}.pickle").read_bytes()))
    assert env.unwrapped._batch.render()[0].shape == (480, 640, 3)


@pytest.mark.parametrize("view", [PLAYER, TRUTH], ids=["player", "truth"])
@pytest.mark.parametrize("size", [(32, 32), (84, 84), (40, 300), [300, 40]], ids=str)
def test_pixels_of_any_size_are_an_observation_that_shows_the_player(make, env_id, view, size):
    env = gym.wrappers.AddRenderObservation(make(env_id, **view, render_size=size))
    picture, _ = env.reset(seed=0)
    assert picture.shape == env.observation_space.shape == (*size, 3)
    field = picture[10:] if view is PLAYER else picture
    assert (np.abs(field.astype(int) - BLUE).max(axis=2) < 60).any()
    assert env.observation_space.contains(play(env, 2)[-1][0])


def test_the_view_changes_nothing_in_the_game(make_vec, env_id):
    plain, viewed = make_vec(env_id, 2), make_vec(env_id, 2, **SMALL)
    assert_same(plain.reset(seed=0), viewed.reset(seed=0))
    assert_same(play(plain, 100), play(viewed, 100))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"render_view": "mine"}, "`render_view` cannot be .*allowed: truth, player"),
        ({"render_size": 84}, "`render_size` cannot be 84"),
        ({"render_size": (84, 84, 3)}, "allowed: a height and a width"),
        ({"render_size": (31, 84)}, "from 32 to 2048"),
        ({"render_waves": True}, "draws its own waves"),
    ],
)
def test_a_bad_view_or_size_is_refused(closing, keys, words):
    with pytest.raises(sidestep.RefusedError, match=words):
        closing(gym.make_vec(DUEL, 1, **BRIEF[DUEL] | PLAYER | keys)).render()
