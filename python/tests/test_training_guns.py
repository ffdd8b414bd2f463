"""Callable guns as the shooters of environments."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
import sidestep
from bare_client import Refusal
from gymnasium.vector import AutoresetMode
from helpers import ARENA, DUEL, EXTRAS, GUN, assert_same, erratic, play
from test_guns import FIRED_POWER, ROUND, TURN, Witness, wobbly, zeros

EVENTS = slice(16, 36)


class Drifting:
    """Aims further off with each turn of a battle, so that a wrong memory shows."""

    def __init__(self):
        self.turns = {}

    def reset(self, round_starts, battle_starts):
        self.turns |= dict.fromkeys(np.flatnonzero(battle_starts).tolist(), 0)

    def __call__(self, percepts):
        self.turns = {row: self.turns[row] + 1 for row in range(len(percepts))}
        return 0.002 * np.array(list(self.turns.values()))


class Fragile:
    """Head-on, but for one call."""

    def __init__(self, fault, call=5):
        self.fault, self.calls_left = fault, call

    def __call__(self, percepts):
        self.calls_left -= 1
        if self.calls_left:
            return zeros(percepts)
        if isinstance(self.fault, BaseException):
            raise self.fault
        return self.fault


def run(envs, steps, seed=3):
    """All that is returned from a seeded reset on, with the resets that a disabled autoreset needs."""
    results = [envs.reset(seed=seed)]
    envs.action_space.seed(seed)
    for _ in range(steps):
        results.append(envs.step(envs.action_space.sample()))
        over = results[-1][2] | results[-1][3]
        if over.any() and envs.unwrapped.autoreset_mode == AutoresetMode.DISABLED:
            results.append(envs.reset(options={"reset_mask": over}))
    return results


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {
            "frame_skip": 7,
            "power": [1, 3],
            "shooter_movement": "orbit",
            "dodger_gun": "linear",
            **EXTRAS[DUEL],
        },
        {"frame_skip": 4, "episode": "battle", "observation": "percept", "reward": "near-miss"},
        {"variants": [{"frame_skip": 2}, {"frame_skip": 5, "rules": "tank-royale"}], "action": "continuous"},
    ],
    ids=["plain", "busy", "battles", "variants"],
)
def test_a_gun_of_zeros_is_head_on(make_vec, mode, keys):
    own, built_in = (
        run(make_vec(DUEL, 9, shooter=shooter, autoreset_mode=mode, **keys), 100)
        for shooter in (zeros, "head-on")
    )
    assert_same(own, built_in)
    assert any((step[2] | step[3]).any() for step in own if len(step) == 5)


def test_callables_mix_with_built_in_guns_and_each_other(make_vec):
    def powerful(percepts):
        return zeros(percepts), np.full(len(percepts), 3)

    keys = {"frame_skip": 3, "context": True, "rounds": 1}
    own = make_vec(DUEL, 8, shooter={"b": zeros, "knn": "knn", "a": powerful}, **keys)
    results = run(own, 100)
    assert_same(results, run(make_vec(DUEL, 8, shooter=["b=head-on", "knn", "a=head-on"], **keys), 100))
    assert {name for *_, info in results for name in info["shooter"]} == {"a", "b", "knn"}
    assert own.config["shooter"] == ["b=own", "knn", "a=own"]


def test_each_variant_meets_its_own_callable(make_vec):
    variants = [{"shooter": {"z": wobbly}}, {"shooter": "linear"}, {"shooter": zeros}]
    mixed = run(make_vec(DUEL, 3, variants=variants, frame_skip=2), 60)
    for env, shooter in enumerate([wobbly, "linear", "head-on"]):
        alone = run(make_vec(DUEL, 3, shooter=shooter, frame_skip=2), 60)
        assert_same([step[0][env] for step in mixed], [step[0][env] for step in alone])


def test_a_single_environment_is_a_row_of_a_batch(make_vec):
    keys = {"shooter": wobbly, "frame_skip": 3}
    singles = make_vec(DUEL, 2, vectorization_mode="sync", **keys)
    ours, theirs = ([step[:4] for step in run(envs, 70)[1:]] for envs in (make_vec(DUEL, 2, **keys), singles))
    assert_same(ours, theirs)


def test_it_hits_as_often_as_in_evaluate(make_vec):
    def aside(percepts):
        return np.full(len(percepts), 0.25), np.full(len(percepts), 0.5)

    keys = {"rounds": 2, "max_turns": 200, "gun_cooling_rate": 1.0, "frame_skip": 5, "observation": "scan"}
    guns = {"aside": aside, "zeros": zeros}
    cells = sidestep.evaluate(erratic, shooters=guns, battles=150, **keys)["cells"]
    envs = make_vec(DUEL, 300, shooter=aside, **keys)
    observations, _ = envs.reset(seed=0)
    shots = hits = 0
    for _ in range(41):
        observations, *_, info = envs.step(erratic(observations))
        shots, hits = shots + np.sum(info.get("shots", 0)), hits + np.sum(info.get("hits", 0))
    assert hits / shots == pytest.approx(cells[0]["hit_rate"], abs=0.02)
    assert cells[1]["hit_rate"] > 3 * hits / shots


@pytest.mark.parametrize("mode", AutoresetMode)
def test_it_is_shown_each_turn_of_its_own_battles_once_and_told_of_each_start(make_vec, mode):
    gun = Witness()
    envs = make_vec(
        DUEL, 6, shooter=[gun, "linear"], frame_skip=4, rounds=2, max_turns=70, autoreset_mode=mode
    )
    run(envs, 110)
    seen = np.array(gun.seen)
    assert (seen.shape[1:], seen.dtype) == ((6, 42), np.float32)
    is_new = np.diff(seen[..., TURN], axis=0) != 0
    told = np.zeros((2, *seen.shape[:2]), bool)
    for call, *starts in gun.starts:
        told[:, call] = starts
    assert told[:, 0].all()
    before, after, (round_starts, battle_starts) = seen[:-1], seen[1:], told[:, 1:]
    assert ((after[..., TURN] == before[..., TURN] + 1) | round_starts)[is_new].all()
    assert not after[round_starts][:, TURN].any()
    assert (battle_starts == (round_starts & (after[..., ROUND] == 0))).all()
    assert 0 < battle_starts.sum() < round_starts.sum()
    # A row that is not playing stands still, and nothing happens in it.
    idle = ~is_new & ~round_starts
    quiet = before[idle]
    assert quiet[:, EVENTS].any()
    quiet[:, EVENTS] = 0
    assert_same(after[idle], quiet)
    assert after[..., FIRED_POWER].any()


def test_a_battle_starts_for_it_whenever_a_built_in_gun_would_forget(make_vec):
    gun = Witness()
    envs = make_vec(DUEL, 2, shooter=gun, rounds=9)

    def told():
        play(envs, 1)
        return [mask.tolist() for mask in gun.starts.pop()[1:]] if gun.starts else None

    run(envs, 1)
    gun.starts.clear()
    envs.reset(options={"reset_mask": np.array([False, True])})
    assert told() == [[False, True], [False, False]]
    # The first round of this battle is never played.
    envs.reset(seed=3)
    envs.reset()
    assert told() == [[True, True], [True, True]]
    envs.configure(rows=[0], shooter="linear")
    envs.reset()
    assert told() == [[False, True], [False, False]]
    envs.configure(shooter=gun)
    assert told() is None
    envs.reset()
    assert told() == [[True, True], [True, False]]


@pytest.mark.parametrize(
    ("fault", "error", "message"),
    [
        (KeyError("lost"), sidestep.RefusedError, "the gun `mine` raised KeyError: 'lost'"),
        ([0, np.nan], sidestep.RefusedError, "the gun `mine` gave nan as the aim of row 1"),
        ([0], sidestep.RefusedError, r"the gun `mine` cannot have the shape \(1,\)"),
        (None, sidestep.RefusedError, "the gun `mine` cannot be None"),
        (KeyboardInterrupt(), KeyboardInterrupt, None),
    ],
)
def test_a_gun_that_fails_is_named_and_a_reset_mends_the_batch(make_vec, fault, error, message):
    envs = make_vec(DUEL, 2, shooter={"mine": Fragile(fault)}, frame_skip=3)
    with pytest.raises(error, match=message) as caught:
        run(envs, 2)
    assert caught.value.__cause__ is (fault if isinstance(fault, Exception) else None)
    some = {"reset_mask": np.array([True, False])}
    for call in (lambda: play(envs, 1), lambda: envs.reset(options=some), envs.snapshot):
        with pytest.raises(sidestep.ResetNeeded):
            call()
    assert_same(run(envs, 40), run(make_vec(DUEL, 2, shooter="head-on", frame_skip=3), 40))


def test_a_refused_step_does_not_call_it(make_vec):
    gun = Witness()
    envs = make_vec(DUEL, 2, shooter=gun)
    envs.reset(seed=0)
    with pytest.raises(sidestep.RefusedError, match="out of range"):
        envs.step([0, 9])
    envs.step([0, 8])
    assert len(gun.seen) == 1


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
def test_a_copy_has_its_own_gun_and_the_same_future(make_vec, closing, clone):
    envs = make_vec(DUEL, 4, shooter=[Drifting(), "knn"], frame_skip=3)
    run(envs, 40)
    twin = closing(clone(envs))
    assert_same(play(envs, 60), play(twin, 60))


def test_a_snapshot_fits_only_environments_with_guns_of_the_same_names(make_vec, server):
    envs, other = (make_vec(DUEL, 3, shooter=wobbly, endpoint=place) for place in (None, server.endpoint))
    run(envs, 40)
    # The rounds under way still need the gun.
    envs.configure(shooter="linear")
    envs.send([0, 0, 0])
    snapshot = envs.snapshot()
    envs.recv()
    other.restore(snapshot)
    assert_same(play(envs, 80), play(other, 80))
    with pytest.raises(sidestep.RefusedError, match=r"""it has the client's guns \["gun"\]"""):
        make_vec(DUEL, 3).restore(snapshot)
    remembering = make_vec(DUEL, 3, shooter=Drifting())
    for call in (remembering.snapshot, lambda: remembering.restore(snapshot)):
        with pytest.raises(sidestep.RefusedError, match="cannot hold the memory of the gun `gun`"):
            call()


def test_a_gun_with_a_memory_serves_one_caller_at_a_time(make_vec):
    gun = Drifting()
    with pytest.raises(sidestep.RefusedError, match="a copy of its own"):
        run(make_vec(DUEL, 2, shooter=gun, vectorization_mode="sync"), 2)
    envs = make_vec(DUEL, 2, shooter=gun)
    first = run(envs, 30)
    sidestep.evaluate(erratic, shooters=gun, battles=1, rounds=1, max_turns=3)
    with pytest.raises(sidestep.RefusedError, match="a copy of its own"):
        play(envs, 1)
    assert_same(run(envs, 30), first)


def test_what_cannot_be_played_is_refused(make_vec):
    envs = make_vec(DUEL, 1, shooter={"mine": zeros})
    envs.configure(shooter=["mine=own", "knn"])
    for call, message in [
        (lambda: envs.configure(shooter=wobbly), "cannot add the callable gun `gun`.*`mine=own`"),
        (lambda: envs.configure(shooter={"mine": wobbly}), "two shooters are named `mine`"),
        (lambda: envs.configure(shooter="other=own"), "no shooter `own`"),
        (lambda: gym.make(DUEL, **envs.config), "no shooter `own`"),
        (lambda: gym.make(DUEL, shooter=[zeros, wobbly]), "two shooters are named `gun`"),
        (lambda: gym.make(DUEL, shooter=zeros, variants=[{"shooter": wobbly}]), "two shooters are named"),
        (lambda: gym.make(ARENA, shooter=zeros), "`game` cannot be arena"),
        (lambda: gym.make(GUN, dodger=zeros), "cannot be a setting"),
    ]:
        with pytest.raises(sidestep.RefusedError, match=message):
            call()


def test_a_bare_client_gives_actions_and_then_aims(client):
    session = client.call("make", guns=["mine"], config={"shooter": "mine=own", "frame_skip": 2})["session"]
    actions, aims = ("actions", "int64", [1], [4]), ("aims", "float64", [1, 2], [0, np.nan])
    with pytest.raises(Refusal, match="cannot take `aims`"):
        client.call("step", [aims], session=session)
    reply = client.call("step", [actions], session=session)
    assert (reply["gun"], reply["gun_battle_starts"], len(reply["percepts"])) == ([0], [True], 42)
    with pytest.raises(Refusal, match="cannot take `actions`"):
        client.call("step", [actions], session=session)
    with pytest.raises(Refusal, match="reset-needed"):
        client.call("reset", [("mask", "bool", [1], [False])], session=session)
    assert client.call("step", [aims], session=session)["percepts"][TURN] == 1
    assert "observations" in client.call("step", [aims], session=session)
