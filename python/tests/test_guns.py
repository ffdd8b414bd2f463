"""Callable guns in the league."""

import functools
import gzip
import shutil
import subprocess

import numpy as np
import pytest
import sidestep
from bare_client import Refusal
from helpers import DUEL, ROOT, command, counts, erratic, untimed

LEAGUE = {"battles": 2, "seed": 5, "rounds": 3, "max_turns": 200}
LEARNED = ROOT / "agents/weights/duel-learned.safetensors"
ROUND, TURN, FIRED_POWER = 0, 1, 26


def zeros(percepts):
    return np.zeros(len(percepts))


def wobbly(percepts):
    return 0.3 * np.sin(percepts[:, TURN])


class Witness:
    """A gun that keeps all that it is shown."""

    def __init__(self, answer=zeros):
        self.answer, self.seen, self.starts = answer, [], []

    def reset(self, round_starts, battle_starts):
        self.starts.append((len(self.seen), round_starts, battle_starts))

    def __call__(self, percepts):
        self.seen.append(percepts)
        return self.answer(percepts)


@pytest.mark.parametrize("policy", ["random", "surfer:flattener=off", "oracle", "learned", LEARNED, erratic])
@pytest.mark.parametrize(
    "keys",
    [{}, {"frame_skip": 7, "power": [1, 3], "shooter_movement": "orbit", "dodger_gun": "linear"}],
    ids=["plain", "busy"],
)
def test_a_gun_of_zeros_is_head_on(policy, keys):
    own = sidestep.evaluate(policy, shooters={"mine": zeros, "knn": "knn"}, **LEAGUE, **keys)
    built_in = sidestep.evaluate(policy, shooters={"mine": "head-on", "knn": "knn"}, **LEAGUE, **keys)
    assert own["cells"] == built_in["cells"]
    assert own.get("identities") == built_in.get("identities")
    assert own["config"]["shooter"] == ["mine=own", "knn"]


def test_a_gun_that_leads_its_target_outranks_head_on(make):
    field = make(DUEL, observation="percept").unwrapped.field

    def leading(percepts):
        velocity, heading, bearing = (
            percepts[:, field(f"enemy_{name}")].ravel() for name in ("velocity", "heading", "bearing")
        )
        return np.arcsin(velocity * np.sin(heading - bearing) / 11)

    def circles(observations):
        return np.zeros(len(observations), int)

    shooters = {"trailing": lambda percepts: -leading(percepts), "leading": leading, "head-on": "head-on"}
    result = sidestep.evaluate(
        circles, shooters=shooters, rank="shooters", action="orbit", battles=2, rounds=3
    )
    first, *others = result["ranking"]
    assert first["shooter"] == "leading"
    assert all(first["hit_rate"] > place["hit_rate"] + 0.2 for place in others)


@pytest.mark.parametrize(("given", "fired"), [(1.5, 1.5), (7, 3.0), (-1, 0.1)])
def test_a_second_column_is_the_power(given, fired):
    gun = Witness(lambda percepts: [[0, given]] * len(percepts))
    sidestep.evaluate("random", shooters=gun, power=2, **LEAGUE)
    assert np.unique(np.array(gun.seen)[..., FIRED_POWER]).tolist() == pytest.approx([0, fired])


@pytest.mark.parametrize(("policy", "waits"), [("learned", False), (erratic, True)])
def test_a_gun_is_shown_every_turn_of_its_own_battles_and_told_of_every_start(policy, waits):
    gun = Witness()
    keys = LEAGUE | {"gun_cooling_rate": 1, "max_turns": 1000, "frame_skip": 5}
    result = sidestep.evaluate(policy, shooters={"linear": "linear", "mine": gun, "other": wobbly}, **keys)

    seen = np.array(gun.seen)
    assert (seen.shape[1:], seen.dtype) == ((2, 42), np.float32)
    waiting = 0
    for row, battle in enumerate(result["cells"][1]["battles"]):
        rounds, turns = seen[:, row, ROUND], seen[:, row, TURN]
        is_new = np.diff(turns, prepend=-1) != 0
        starts = np.flatnonzero(is_new & (turns == 0))
        assert rounds[starts].tolist() == [0, 1, 2]
        assert is_new.sum() == battle["turns"]
        assert [call for call, round_starts, _ in gun.starts if round_starts[row]] == starts.tolist()
        assert [call for call, _, battle_starts in gun.starts if battle_starts[row]] == [0]
        last = np.flatnonzero(is_new)[-1]
        # A row stands still only between rounds, and then nothing happens in it.
        waited = np.flatnonzero(~is_new[:last])
        assert all(turns[call + is_new[call:].argmax()] == 0 for call in waited)
        assert (turns == 0).sum() == 3
        assert not seen[~is_new, row, FIRED_POWER].any()
        waiting += len(waited)
    assert (waiting > 0) == waits


@pytest.mark.parametrize("battles", [1, 2, 3])
def test_a_pair_of_aims_and_powers_is_two_columns_however_many_rows_there_are(battles):
    def played(answer):
        def gun(percepts):
            return answer(wobbly(percepts), np.full(len(percepts), 1.5))

        return counts(sidestep.evaluate("random", shooters=gun, **LEAGUE | {"battles": battles}))

    expected = played(lambda aims, powers: np.column_stack([aims, powers]))
    assert played(lambda aims, powers: (aims, powers)) == expected
    assert played(lambda aims, powers: (list(aims), list(powers))) == expected
    assert played(lambda aims, powers: tuple(zip(aims, powers, strict=True))) == expected


def test_so_is_a_policys_pair_of_axes():
    def played(answer):
        def policy(observations):
            return answer([np.ones(len(observations)), np.full(len(observations), -0.2)])

        return counts(sidestep.evaluate(policy, shooters="linear", action="continuous", **LEAGUE))

    assert played(tuple) == played(np.column_stack)


def test_a_recurrent_policy_is_asked_the_same_beside_a_callable_gun():
    def seen_by_policy(gun):
        policy = Witness(erratic)
        sidestep.evaluate(policy, shooters=[gun], frame_skip=4, gun_cooling_rate=1, **LEAGUE)
        return np.array(policy.seen).tolist(), [(call, list(a), list(b)) for call, a, b in policy.starts]

    assert seen_by_policy(zeros) == seen_by_policy("head-on")


def fails_later(percepts):
    return [1 / int(50 - turn) for turn in percepts[:, TURN]]


class FailsToReset(Witness):
    def reset(self, round_starts, battle_starts):
        raise KeyError("memory")


@pytest.mark.parametrize(
    ("gun", "message"),
    [
        (fails_later, "raised ZeroDivisionError"),
        (FailsToReset(), "raised KeyError: 'memory'"),
        (lambda percepts: [0, np.nan], "gave nan as the aim of row 1; allowed"),
        (lambda percepts: [[0, 1], [0, np.nan]], "gave nan as the power of row 1; allowed"),
        (lambda percepts: [np.inf, 0], "gave inf as the aim of row 0; allowed"),
        (lambda percepts: 0.0, r"shape \(\); allowed: aims of shape \(2,\)"),
        (lambda percepts: np.zeros(3), r"shape \(3,\); allowed"),
        (lambda percepts: np.zeros((2, 3)), r"shape \(2, 3\); allowed"),
        (lambda percepts: [[0], [0, 1]], "allowed: aims"),
        (lambda percepts: None, "cannot be None; allowed"),
        (lambda percepts: ["0", "1"], "allowed: aims"),
    ],
)
def test_a_bad_gun_is_named_and_the_server_serves_on(gun, message, server, client):
    keys = LEAGUE | {"endpoint": server.endpoint}
    with pytest.raises(sidestep.RefusedError, match=f"gun `my gun`.*{message}"):
        sidestep.evaluate(erratic, shooters={"good": zeros, "my gun": gun}, **keys)
    assert client.call("hello")["usage"]["clients"] == 0
    assert sidestep.evaluate("still", shooters=zeros, **keys)["cells"][0]["hits"] > 0


def test_a_huge_aim_is_only_an_angle():
    result = sidestep.evaluate("still", shooters=lambda percepts: [1e308, -1e308], **LEAGUE)
    assert result["cells"][0]["shots"] > 0


@pytest.mark.parametrize("policy", ["surfer", erratic])
def test_rounds_against_a_callable_gun_are_recorded_as_they_were_played(policy, tmp_path):
    keys = LEAGUE | {"shooters": {"mine": wobbly}, "frame_skip": 3, "battles": 1, "rounds": 1}
    result = sidestep.evaluate(policy, record=tmp_path / "rounds", out=tmp_path / "out", **keys)
    assert untimed(result) == untimed(sidestep.evaluate(policy, **keys))
    assert command("report", tmp_path / "out") == result
    files = sorted((tmp_path / "rounds").iterdir())
    assert command("verify", *files)["diverged"] == []

    keys["shooters"] = {"mine": zeros}
    sidestep.evaluate(policy, record=tmp_path / "zeros", **keys)
    wobbled, straight = (
        turns_of(folder / files[0].name)[:60] for folder in (files[0].parent, tmp_path / "zeros")
    )
    assert wobbled != straight


def aiming_at(aim):
    return lambda percepts: np.full(len(percepts), aim)


def leading(percepts, lead=0.0):
    return np.full(len(percepts), lead)


def closing_over(lead):
    return lambda percepts: leading(percepts, lead)


class Leading:
    def __init__(self, lead):
        self.lead, self.calls = lead, 0

    def __call__(self, percepts):
        self.calls += 1
        return leading(percepts, self.lead)


@pytest.mark.parametrize("make", [lambda lead: functools.partial(leading, lead=lead), closing_over, Leading])
def test_a_named_guns_settings_are_part_of_what_it_is(make):
    def identity(lead, seed):
        result = sidestep.evaluate("random", shooters={"g": make(lead)}, battles=1, rounds=1, seed=seed)
        return result["shooter_identities"]

    assert identity(0.0, seed=0) == identity(0.0, seed=1) != identity(0.1, seed=1)


def test_two_guns_are_never_one_and_the_parts_of_one_are(tmp_path):
    def guns_of(*parts):
        folders = [tmp_path / str(index) for index in range(len(parts))]
        for folder, (agent, shooters) in zip(folders, parts, strict=True):
            sidestep.evaluate(agent, shooters=shooters, out=folder, **LEAGUE)
        return len({cell["shooter"] for cell in command("report", *folders)["cells"]})

    assert guns_of(("still", aiming_at(0.0)), ("still", aiming_at(1.0))) == 2
    assert guns_of(("still", {"mine": zeros}), ("random", {"mine": wobbly})) == 2
    learner = Witness()
    assert guns_of(("still", {"mine": learner}), ("random", {"mine": learner})) == 1
    assert guns_of(("still", {"mine": aiming_at(0.0)}), ("random", {"mine": aiming_at(1.0)})) == 2
    # These differ in an array, and only their battles tell them apart.
    with pytest.raises(subprocess.CalledProcessError):
        guns_of(*[("still", {"mine": closing_over(np.array(lead))}) for lead in (0.0, 1.0)])


def turns_of(recording):
    return gzip.decompress(recording.read_bytes()).splitlines()[1:]


def test_a_gun_plays_every_variant_of_a_suite():
    keys = LEAGUE | {"suite": "full-duel"}
    gun = Witness()
    own = sidestep.evaluate("random", shooters={"head-on": gun}, **keys)
    assert own["cells"] == sidestep.evaluate("random", shooters="head-on", **keys)["cells"]
    assert len(gun.seen[0]) == 2 * LEAGUE["battles"]


@pytest.mark.parametrize("spell", [str, lambda path: path, lambda path: f"mine={path}"])
@pytest.mark.parametrize("gun", ["head-on", zeros])
def test_a_policy_plays_from_a_folder_that_is_named_after_its_parameters(spell, gun, tmp_path):
    (tmp_path / "trial_gamma=0.99,lr=0.0003").mkdir()
    file = shutil.copy(LEARNED, tmp_path / "trial_gamma=0.99,lr=0.0003/policy.safetensors")
    result = sidestep.evaluate(spell(file), shooters=gun, **LEAGUE)
    assert result["ranking"][0]["agent"] == ("mine" if str(spell(file)).startswith("mine=") else str(file))
    assert counts(result) == counts(sidestep.evaluate("learned", shooters="head-on", **LEAGUE))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"agent": str(LEARNED)}, "unknown agent"),
        ({"agent": "java:sample.Walls"}, "needs the real engine"),
        ({"agent": "still", "guns": []}, "need `guns`"),
        ({"guns": ["theirs"]}, "`theirs` is not in the config's `shooter`"),
        ({"config": {"shooter": "mine"}}, "must be a list of texts"),
        ({"game": "arena"}, "allowed: duel"),
        ({"suite": str(ROOT / "configs/suites/ladder.toml")}, "allowed: an object"),
        ({"engine": "robocode"}, "unknown key `engine`"),
        ({"arrays": [("policy", "uint8", [1], [0])]}, "damaged"),
    ],
)
def test_a_server_opens_no_file_and_runs_no_java(keys, message, client):
    with pytest.raises(Refusal, match=f"invalid: .*{message}"):
        client.call("league", **{"config": {"shooter": ["mine"]}, "guns": ["mine"]} | keys)


def test_a_refused_aim_changes_nothing(client):
    opened = client.call("league", config={"shooter": ["mine"]}, guns=["mine"], agent="still", battles=1)

    def step(aim):
        return client.call("step", [("aims", "float64", [1, 2], [aim, np.nan])], session=opened["session"])

    with pytest.raises(Refusal, match="the aim of row 0 is NaN"):
        step(np.nan)
    assert step(0.0)["percepts"][opened["percept_columns"].index("turn")] == 1
