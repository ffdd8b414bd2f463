"""Snapshots, curricula, field names and what `info` can hold."""

import pickle
import struct

import numpy as np
import psutil
import pytest
import sidestep
from helpers import ARENA, BRIEF, DUEL, EXTRAS, GUN, MAGIC, assert_same, play, python, reseal, server_of


def test_a_snapshot_has_the_same_future_in_another_process(env_id, make_vec, tmp_path):
    # Long enough for guns and teachers to learn, and for battles to end on both sides of it.
    keys = BRIEF[env_id] | EXTRAS[env_id] | {"rounds": 4} | ({"teacher": "surfer"} if env_id == DUEL else {})
    envs = make_vec(env_id, 32, **keys)
    envs.reset(seed=0)
    play(envs, 100)
    envs.configure(max_turns=70)
    last = play(envs, 150)[-1]
    (tmp_path / "job").write_bytes(pickle.dumps((env_id, keys, envs.snapshot())))
    script = """
        import pickle
        env_id, keys, snapshot = pickle.load(open(sys.argv[1], "rb"))
        envs = gym.make_vec(env_id, 32, **keys)
        observations, _ = envs.unwrapped.restore(snapshot)
        envs.action_space.seed(0)
        future = [envs.step(envs.action_space.sample()) for _ in range(200)]
        pickle.dump((observations, future), sys.stdout.buffer)
    """
    assert_same(pickle.loads(python(script, tmp_path / "job").communicate()[0]), (last[0], play(envs, 200)))


def test_a_damaged_or_foreign_snapshot_is_refused_and_changes_nothing(make_vec):
    envs = make_vec(DUEL, 2)
    envs.reset(seed=0)
    good = envs.snapshot()
    play(envs, 5)
    before = envs.snapshot()
    schedule = b"\xa8schedule\x85\xaaframe_skip"
    max_turns = b"\xa9max_turns%b\xa3run\x00\xa3key"
    bad = [
        (b"", "not a snapshot"),
        ("text", "allowed: the bytes"),
        (good[:-1], "checksum"),
        (good + b"\0", "checksum"),
        (MAGIC + struct.pack("<I", 3) + good[len(MAGIC) + 4 :], "has format 3; this release reads 1 to 2"),
        *((reseal(good, end=end), "damaged") for end in (0, 100, -1)),
        (reseal(good, b"\xa4turn", b"\xa4tune"), "missing field `turn`"),
        (
            reseal(good, schedule + b"\x01", schedule + b"\x00"),
            "`frame_skip` cannot be 0; allowed: .* 1 to 1000",
        ),
        (reseal(good, max_turns % b"\x5a", max_turns % b"\x00"), "`max_turns` cannot be 0; allowed: .* 1 to"),
        (make_vec(DUEL, 3).snapshot(), "it has 3 environments, and these have 2"),
        (make_vec(ARENA, 2).snapshot(), "it has the game arena"),
        (make_vec(DUEL, 2, observation="scan").snapshot(), "`observation` differs"),
        (make_vec(DUEL, 2, action="orbit").snapshot(), "`action` differs"),
        (make_vec(DUEL, 2, teacher="still").snapshot(), "the teacher still"),
        (make_vec(DUEL, 2, autoreset_mode="disabled").snapshot(), "autoreset disabled"),
    ]
    flipped = [
        good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in [*range(40), *range(40, len(good), 37)]
    ]
    for snapshot, message in bad + [(snapshot, "snapshot") for snapshot in flipped]:
        with pytest.raises(sidestep.RefusedError, match=message):
            envs.restore(snapshot)
    assert envs.snapshot() == before


def test_an_index_out_of_range_is_refused_by_name_though_no_step_would_use_it_yet(make_vec):
    envs = make_vec(DUEL, 1)
    envs.reset(seed=0)
    play(envs, 5)
    # A moment gains a field, which takes its old segment and is not read.
    snapshot = reseal(envs.snapshot(), b"\x83\xa6driven", b"\x84\xa6driven")
    snapshot = reseal(snapshot, b"\xa7segment", b"\xa7segment\x2d\xa3old")
    with pytest.raises(sidestep.RefusedError, match=r"StoredTurn.segment is 45; allowed: 0 to 44"):
        envs.restore(snapshot)


def test_configure_takes_hold_in_each_environments_next_round(env_id, make_vec):
    slow_gun = {"gun_cooling_rate": 0.1, "context": True} if env_id == GUN else {}
    envs = make_vec(env_id, 2, max_turns=6, autoreset_mode="same-step", **slow_gun)
    envs.reset(seed=0)
    play(envs, 2)
    envs.reset(options={"reset_mask": np.array([False, True])})
    envs.configure(max_turns=3)
    assert envs.config["max_turns"] == 3
    steps = play(envs, 10)
    if env_id == GUN:
        # One step outlasts such a round.
        assert [step[4]["final_info"]["turn"].tolist() for step in steps[:2]] == [[6, 6], [3, 3]]
        return
    truncated = np.array([step[3] for step in steps])
    assert [np.flatnonzero(column).tolist() for column in truncated.T] == [[3, 6, 9], [5, 8]]


def test_configure_then_reseeding_equals_making_afresh(make_vec):
    keys = {
        "shooter": "pattern",
        "power": [1, 2],
        "field": [1000, 700],
        "frame_skip": 2,
        "dodger_gun": "linear",
    }
    changed, fresh = make_vec(DUEL, 2), make_vec(DUEL, 2, **keys)
    changed.configure(**keys)
    assert_same([changed.reset(seed=0), play(changed, 99)], [fresh.reset(seed=0), play(fresh, 99)])


@pytest.mark.parametrize("keys", [{"observation": "scan"}, {"action": "orbit"}, {"power": 9}, {"x": 1}])
def test_a_refused_configure_changes_nothing(make_vec, keys):
    envs = make_vec(DUEL, 1)
    before = envs.snapshot()
    with pytest.raises(ValueError, match=f"`{next(iter(keys))}`"):
        envs.configure(max_turns=5, **keys)
    assert envs.snapshot() == before


def test_a_battle_as_an_episode_still_reports_each_round(env_id, make):
    env = make(env_id, episode="battle", max_turns=3, rounds=3)
    env.reset(seed=0)
    # A gun's first step waits for it to cool.
    ends = [False, True] if env_id == GUN else [False, False, True]
    steps = play(env, 3 * len(ends))
    assert ["shots" in step[4] for step in steps] == ends * 3
    assert [step[2] or step[3] for step in steps] == [False] * (len(steps) - 1) + [True]


def hit_rate(envs, choose, steps):
    info = envs.reset(seed=0)[1]
    shots = hits = 0
    for _ in range(steps):
        info = envs.step(choose(info))[4]
        shots, hits = shots + np.sum(info.get("shots", 0)), hits + np.sum(info.get("hits", 0))
    return hits / shots


@pytest.mark.parametrize("action", ["drive", "continuous"])
def test_following_the_teacher_dodges(make_vec, action):
    keys = {"shooter": "head-on", "gun_cooling_rate": 0.1, "max_turns": 400, "action": action}
    rates = [
        hit_rate(make_vec(DUEL, 8, teacher=teacher, **keys), lambda info: info["teacher_action"], 400)
        for teacher in ("gun-prediction", "still")
    ]
    assert rates[0] < 0.1 < 0.8 < rates[1]


def test_extras_are_absent_unless_asked_for_and_change_nothing(env_id, make_vec):
    plain, rich = make_vec(env_id, 4), make_vec(env_id, 4, **EXTRAS[env_id])
    assert plain.reset(seed=0)[1] == {}
    assert rich.reset(seed=0)[1]["teacher_action"] in rich.action_space
    assert_same([step[:4] for step in play(plain, 150)], [step[:4] for step in play(rich, 150)])


def test_true_bullets_fly_from_the_enemy_of_the_percept(make):
    env = make(DUEL, true_bullets=2, percept=True, shooter="head-on", gun_cooling_rate=0.1)
    env.reset(seed=0)
    infos = [step[4] for step in play(env, 45)]
    first, second = [info for info in infos if info["true_bullets"][0].any()][:2]
    percept = dict(zip(env.unwrapped.percept_fields, first["percept"], strict=True))
    x, y, *velocity, damage = first["true_bullets"][0]
    assert (np.hypot(*velocity), damage) == pytest.approx((11, 16))
    assert np.hypot(x - percept["enemy_x"], y - percept["enemy_y"]) == pytest.approx(11)
    assert second["true_bullets"][0, :2] == pytest.approx(np.add((x, y), velocity))
    assert not first["true_bullets"][1].any()


def test_fields_slice_an_observation_by_name(env_id, make_vec):
    envs = make_vec(env_id, 1)
    fields = envs.fields
    assert len(set(fields)) == envs.single_observation_space.shape[0]
    assert [envs.field(name) for name in fields] == list(range(len(fields)))
    group = next(name for name in fields if "." in name).rsplit(".", 1)[0]
    assert fields[envs.field(group)] == [name for name in fields if name.startswith(f"{group}.")]
    with pytest.raises(ValueError, match="unknown field `mood`; allowed"):
        envs.field("mood")


def test_a_map_is_read_by_the_client_and_never_by_the_server(make_vec, client, own_map):
    expected = make_vec(ARENA, 2, map=own_map.read_text("utf-8-sig")).reset(seed=0)
    for named in (own_map, str(own_map), [own_map]):
        assert_same(make_vec(ARENA, 2, map=named).reset(seed=0), expected)
    with pytest.raises(sidestep.RefusedError, match=r"cannot read the map lost\.map"):
        make_vec(ARENA, 2, map="lost.map")
    reply = client.exchange(client.frames("make", game="arena", config={"map": str(own_map)}))
    assert reply["error"]["kind"] == "invalid"


def test_a_file_too_long_for_a_map_is_refused_unread(make_vec, tmp_path):
    with (tmp_path / "huge.map").open("wb") as file:
        file.truncate(4 << 30)
    with pytest.raises(sidestep.RefusedError, match=r"huge\.map: it is too long; allowed: up to 8 MiB"):
        make_vec(ARENA, 1, map=["open", tmp_path / "huge.map"])


def test_restored_environments_share_a_large_map(make_vec):
    rows = ("".join("@" if x % 8 < 3 and y % 8 < 3 else "." for x in range(256)) for y in range(256))
    envs = make_vec(ARENA, 64, map="\n".join(rows), hunters=1, threads=1)
    envs.reset(seed=0)
    server = psutil.Process(server_of(envs).pid)
    snapshot, before = envs.snapshot(), server.memory_info().rss
    envs.restore(snapshot)
    # The old batch and the new stand side by side for a moment.
    assert server.memory_info().rss < 2.5 * before
