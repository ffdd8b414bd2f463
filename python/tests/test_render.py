"""Pictures: the waves, and bodies on a large map."""

import copy

import numpy as np
import pytest
import sidestep
from helpers import ARENA, DUEL

SHOOTER, FRONT, DANGER = [230, 159, 0], [156, 165, 182], [176, 64, 84]
STAND = 4


def places(picture, colour):
    """Where on a field of 800 by 600 the pixels of a colour are."""
    rows, columns = np.nonzero((picture == colour).all(axis=2))
    return np.stack([(columns + 0.5) * 1.25, 600 - (rows + 0.5) * 1.25], axis=1)


@pytest.mark.parametrize("rules", ["classic", "tank-royale"])
def test_each_front_is_as_far_from_the_shooter_as_a_true_bullet(make, rules):
    keys = {"render_mode": "rgb_array", "shooter": "head-on", "rules": rules, "true_bullets": True}
    keys |= {"gun_cooling_rate": 0.1, "max_turns": 200}
    plain, waves = make(DUEL, **keys), make(DUEL, **keys, render_waves=True)
    plain.reset(seed=3)
    waves.reset(seed=3)
    assert np.array_equal(plain.render(), waves.render()), "nothing has been fired yet"
    body = places(plain.render(), SHOOTER)
    shooter = (body.min(axis=0) + body.max(axis=0)) / 2

    front_pixels = danger_pixels = 0
    for _ in range(20):
        for _ in range(5):
            plain.step(STAND)
            bullets = waves.step(STAND)[4]["true_bullets"]
        picture = waves.render()
        flown = np.linalg.norm(bullets[bullets[:, 4] > 0, :2] - shooter, axis=1)
        fronts = np.linalg.norm(places(picture, FRONT) - shooter, axis=1)
        assert (np.abs(fronts[:, None] - flown) < 3).any(axis=1).all()
        front_pixels += len(fronts)
        danger_pixels += len(places(picture, DANGER))
    assert front_pixels > 200
    assert danger_pixels > 0, "the first hit makes head-on dangerous"
    assert len(places(plain.render(), FRONT)) == len(places(plain.render(), DANGER)) == 0


def test_a_vector_and_a_copy_draw_the_same_waves(make, make_vec, closing):
    keys = {"render_mode": "rgb_array", "render_waves": True}
    env, envs = make(DUEL, **keys), make_vec(DUEL, 2, **keys)
    env.reset(seed=1)
    envs.reset(seed=0)
    for _ in range(20):
        env.step(STAND)
        envs.step([STAND, STAND])
    assert len(places(env.render(), FRONT)) > 0
    assert np.array_equal(envs.render()[1], env.render())
    assert np.array_equal(closing(copy.deepcopy(env)).render(), env.render())


@pytest.mark.parametrize(("env_id", "keys"), [(DUEL, {"observation": "scan"}), (ARENA, {})])
def test_waves_that_nobody_tracks_are_refused(make_vec, env_id, keys):
    envs = make_vec(env_id, 1, render_mode="rgb_array", render_waves=True, **keys)
    envs.reset(seed=0)
    with pytest.raises(sidestep.SidestepError, match="no waves to draw; allowed: the duel"):
        envs.render()


def test_a_large_map_still_shows_who_is_where(make_vec):
    blocks = "\n".join(
        "".join("@" if x % 8 < 3 and y % 8 < 3 else "." for x in range(256)) for y in range(256)
    )
    envs = make_vec(ARENA, 2, map=blocks, render_mode="rgb_array")
    envs.reset(seed=0)
    one, other = envs.render()
    # The two differ in where the dodger, the hunter and the goal are, and each covers 3 by 3 pixels or more.
    assert (one != other).any(axis=2).sum() >= 2 * 3 * 9
