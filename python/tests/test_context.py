"""What an episode faced, and a config for each environment."""

import copy
import pickle
import time
import warnings

import numpy as np
import pytest
import sidestep
from gymnasium.vector import AutoresetMode
from helpers import ARENA, DUEL, EXTRAS, GUN, VERSUS, assert_same, fitted, play, reseal

COUNTS = ("shots", "hits", "damage", "goals")
VARIANTS = {
    DUEL: [
        {},
        {"shooter_movement": ["orbit", "ram"], "power": [1, 3], "frame_skip": 2},
        {"shooter": "knn", "field": [[500, 500], [900, 600]], "rules": "tank-royale", "episode": "battle"},
    ],
    ARENA: [{}, {"map": "rooms", "shooter": "herder"}, {"hunters": 1, "max_turns": 25, "episode": "battle"}],
    GUN: [{}, {"dodger": "mirror", "shooter_movement": "orbit", "power": 1}, {"episode": "battle"}],
    VERSUS: [{}, {"opponent": "shielder", "reward": "energy", "frame_skip": 2}, {"episode": "battle"}],
}


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("episode", ["round", "battle"])
def test_context_is_the_same_in_a_vector_in_single_environments_and_over_tcp(
    env_id, make_vec, server, mode, episode
):
    keys = {"context": True, "percept": True, "episode": episode, "frame_skip": 4}
    ours, remote = (
        make_vec(env_id, 3, autoreset_mode=mode, endpoint=at, **keys) for at in (None, server.endpoint)
    )
    singles = make_vec(env_id, 3, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **keys)
    expected = [singles.reset(seed=3), play(singles, 150)]
    assert any(step[2].any() or step[3].any() for step in expected[1])
    for envs in ours, remote:
        assert_same([envs.reset(seed=3), play(envs, 150)], expected)


def test_every_info_has_the_same_keys_and_the_true_counts(env_id, make):
    plain, told = make(env_id, episode="battle"), make(env_id, episode="battle", context=True)
    plain.reset(seed=1)
    first = told.reset(seed=1)[1]
    assert (first["battle"], first["round"], first["turn"], first["episode_shots"]) == (0, 0, 0, 0)
    totals, rounds, over = dict.fromkeys(COUNTS, 0), 0, False
    while not over:
        *_, terminated, truncated, info = told.step(action := fitted(4, told.action_space))
        counts, over = plain.step(action)[4], terminated or truncated
        assert {key: type(value) for key, value in info.items()} == {
            key: type(one) for key, one in first.items()
        }
        assert info["round_ended"] == ("shots" in counts)
        rounds += info["round_ended"]
        assert info["round"] == rounds - over
        for name in COUNTS:
            assert info[name] == counts.get(name, 0)
            totals[name] += info[name]
            assert info[f"episode_{name}"] >= totals[name]
        assert ("episode_shots" in counts) == over
    # The last info has the last round's counts, as it always had, and the battle's beside them.
    assert rounds == 3
    assert totals["shots"] > counts["shots"]
    for last in info, counts:
        assert {name: last[f"episode_{name}"] for name in COUNTS} == totals
    assert told.reset()[1] | {"shooter": None} == first | {"shooter": None, "battle": 1}


def test_the_shooter_is_the_one_that_the_battle_drew(make_vec):
    guns = ["head-on", "knn:neighbours=8", "linear"]
    mixed = make_vec(DUEL, 24, shooter=guns, context=True)
    names = mixed.reset(seed=0)[1]["shooter"]
    assert set(names) == set(guns)
    actions = np.repeat(np.arange(80)[:, None] // 20 * 8 % 9, 24, axis=1)
    seen = np.array([mixed.step(row)[0] for row in actions])
    for gun in guns:
        alone = make_vec(DUEL, 24, shooter=gun)
        alone.reset(seed=0)
        assert_same(np.array([alone.step(row)[0] for row in actions])[:, names == gun], seen[:, names == gun])


def test_variants_equal_separate_batches(env_id, make_vec):
    variants, keys = VARIANTS[env_id], {"context": True, **EXTRAS[env_id]}
    whole = make_vec(env_id, 200, variants=variants, **keys)
    actions = fitted(np.random.default_rng(0).integers(9, size=(150, 200)), whole.single_action_space)

    def future(envs, rows):
        observations, info = envs.reset(seed=np.arange(200)[rows])
        steps = [envs.step(row) for row in actions[:, rows]]
        return [
            observations,
            *info.values(),
            *(array for step in steps for array in [*step[:4], *step[4].values()]),
        ]

    together = future(whole, slice(None))
    for index, variant in enumerate(variants):
        rows = slice(index, None, len(variants))
        part = make_vec(env_id, len(range(200)[rows]), **keys | variant)
        assert_same([array[rows] for array in together], future(part, rows))
        assert whole.configs[rows] == part.configs


@pytest.mark.parametrize("rows", [np.array([False, True, False, True]), [1, 3], (np.int8(3), 1)])
def test_configuring_some_rows_equals_variants(make_vec, rows):
    changed, made = (
        make_vec(DUEL, 4),
        make_vec(DUEL, 4, variants=[{"power": 2}, {"power": 2, "shooter": "knn"}]),
    )
    changed.configure(rows=rows, shooter="knn")
    changed.configure(power=2)
    changed.configure(rows=[], power=1)
    assert changed.configs == made.configs
    assert changed.config == made.configs[0] != made.configs[1]
    assert_same([changed.reset(seed=0), play(changed, 100)], [made.reset(seed=0), play(made, 100)])


def test_snapshots_copies_and_reopening_keep_each_rows_config(env_id, make_vec, closing):
    envs = make_vec(env_id, 4, variants=VARIANTS[env_id], context=True)
    envs.reset(seed=0)
    envs.configure(rows=[0], max_turns=7)
    last = play(envs, 100)[-1]
    other = make_vec(env_id, 4, context=True)
    info = other.restore(envs.snapshot())[1]
    for name in ("shooter", "round", "episode_shots", "episode_damage"):
        assert_same(info[name], last[4][name])
    twins = [other, closing(copy.deepcopy(envs)), closing(pickle.loads(pickle.dumps(envs)))]
    expected = play(envs, 200)
    for twin in twins:
        assert twin.configs == envs.configs
        assert_same(play(twin, 200), expected)
    other.close()
    assert_same([other.reset(seed=1), play(other, 50)], [envs.reset(seed=1), play(envs, 50)])


def test_configuring_row_by_row_is_kept_by_copies_and_does_not_grow(make_vec, closing):
    envs = make_vec(DUEL, 5, max_episode_steps=3)
    expected = envs.unwrapped.configs
    for run in range(1, 60):
        rows = [run % 5, run * run % 5]
        envs.unwrapped.configure(rows=rows, run=run, rounds=2 + run % 2)
        for row in rows:
            expected[row] |= {"run": run, "rounds": 2 + run % 2}
        assert envs.unwrapped.configs == expected
        assert len(envs.unwrapped._batch.description["variants"]) <= 14
    envs.reset(seed=0)
    assert [step[3].all() for step in play(envs, 3)] == [False, False, True]
    assert closing(copy.deepcopy(envs)).unwrapped.configs == expected
    envs.close()
    envs.reset()
    assert envs.unwrapped.configs == expected


def test_configuring_row_by_row_and_copying_take_time_by_the_rows_and_not_their_square(make_vec, closing):
    def seconds_a_row(count):
        envs = make_vec(DUEL, count, shooter="linear").unwrapped
        start = time.perf_counter()
        for row in range(count):
            envs.configure(rows=[row], run=row)
        closing(copy.deepcopy(envs))
        return (time.perf_counter() - start) / count

    small, large = (min(seconds_a_row(count) for _ in range(2)) for count in (50, 1000))
    assert large < 5 * small


def test_of_many_map_files_the_one_at_fault_is_named(make_vec, tmp_path):
    maps = [tmp_path / f"{width}.map" for width in (40, 281, 50)]
    for file in maps:
        file.write_text(("." * int(file.stem) + "\n") * 4)
    for keys in {"map": maps}, {"map": maps[1]}, {"variants": [{"map": file} for file in maps]}:
        with pytest.raises(sidestep.RefusedError, match=r"281\.map: line 1: the map is too large") as refusal:
            make_vec(ARENA, 2, **keys)
        assert "40.map" not in str(refusal.value)


def test_a_snapshot_whose_rows_name_no_variant_is_refused(make_vec):
    envs = make_vec(DUEL, 2, variants=[{}, {"power": 1}])
    for places in (b"\x92\x00\x07", b"\x91\x00"):
        with pytest.raises(sidestep.RefusedError, match="damaged"):
            envs.restore(reseal(envs.snapshot(), b"variant_of\x92\x00\x01", b"variant_of" + places))


def test_variants_may_all_choose_the_same_spaces(make_vec):
    envs = make_vec(DUEL, 2, variants=[{"observation": "scan"}, {"observation": "scan", "power": 1}])
    assert envs.fields == make_vec(DUEL, 1, observation="scan").fields


@pytest.mark.parametrize(
    ("variants", "message"),
    [
        ([{}, {}, {"power": 9}], "in variant 2: `power` cannot be 9; allowed"),
        ([{"pwer": 1}], "in variant 0: unknown key `pwer`"),
        ([{}, {"observation": "scan"}], "in variant 1: `observation` differs"),
        ([{}, {"action": "orbit", "observation": "waves"}], "in variant 1: `action` differs"),
        *(
            (bad, "`variants` cannot be .*; allowed: a list")
            for bad in ([], {"power": 1}, ["knn"], 3, [{}] * 4097)
        ),
    ],
)
def test_a_bad_variant_is_named(make_vec, variants, message):
    with pytest.raises(sidestep.RefusedError, match=message):
        make_vec(DUEL, 2, variants=variants)


@pytest.mark.parametrize("rows", [[True], [2], [-1], [0.5], "all", [[0]], [[0], [0, 1]]])
def test_bad_rows_are_refused(make_vec, rows):
    with pytest.raises(sidestep.RefusedError, match=r"`rows` cannot .*allowed: bool of shape \(2,\)"):
        make_vec(DUEL, 2).configure(rows=rows, power=1)


def test_the_percept_observation_lies_in_its_space(make_vec):
    envs = make_vec(DUEL, 8, observation="percept", dodger_gun="linear", field=[5000, 400])
    envs.reset(seed=0)
    assert np.isfinite([envs.single_observation_space.low, envs.single_observation_space.high]).all()
    assert all(step[0] in envs.observation_space for step in play(envs, 100))


def reseed_warnings(env, episodes, seed):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for episode in range(episodes):
            env.reset(seed=seed(episode))
            while not any(env.step(env.action_space.sample())[2:4]):
                pass
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize(
    ("env_id", "key", "learners", "others"),
    [
        (DUEL, "shooter", ["guess-factor", "linear=knn", "learned", "g=generated"], ["knn=linear"]),
        (GUN, "dodger", ["surfer:waves=1", "still=surfer", "learned"], ["x=random", "mirror"]),
        (
            VERSUS,
            "opponent",
            ["champion", "mirror", "x=still+knn", "surfer+linear"],
            ["x=still+linear", "rammer"],
        ),
        (ARENA, "shooter", [], ["herder"]),
    ],
)
def test_reseeding_again_and_again_warns_once_if_the_opponent_learns(make, env_id, key, learners, others):
    for opponent in learners + others:
        warned = reseed_warnings(make(env_id, **{key: opponent}, max_turns=2), 20, lambda episode: episode)
        assert ["forget all" in warning for warning in warned] == [True] * (opponent in learners), opponent


@pytest.mark.parametrize(
    ("keys", "seed"),
    [
        ({"shooter": "linear"}, lambda episode: episode),
        ({"episode": "battle"}, lambda episode: episode),
        ({"rounds": 1}, lambda episode: episode),
        ({}, lambda episode: None if episode % 3 else episode),
    ],
)
def test_reseeding_that_costs_no_gun_its_memory_does_not_warn(make, keys, seed):
    assert not reseed_warnings(make(DUEL, **{"shooter": "knn", "max_turns": 2} | keys), 30, seed)
