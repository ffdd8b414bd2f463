"""Policies on the leaderboard."""

import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sidestep
from helpers import (
    ARENA,
    DUEL,
    ROOT,
    SMALL_LEAGUE,
    command,
    counts,
    erratic,
    eval_flags,
    eventually,
    python,
    untimed,
)

STAND_STILL = 4


def apart_from_identity(result):
    """A callable is not the built-in agent that it plays like."""
    return untimed(result) | {"identities": None}


def still(observations):
    return np.full(len(observations), STAND_STILL)


@pytest.mark.parametrize(("game", "agent"), [("duel", "surfer"), ("arena", "brainworks")])
def test_a_name_gives_what_eval_prints(game, agent):
    league = SMALL_LEAGUE[game]
    result = sidestep.evaluate(agent, **league)
    assert untimed(result) == untimed(command("eval", "--agents", agent, *eval_flags(league)))
    assert list(result["timing"]["microseconds_per_decision"]) == [agent]


def test_a_callable_meets_the_same_starts_and_shots_as_an_agent():
    league = SMALL_LEAGUE["duel"]
    result = sidestep.evaluate(still, name="still", **league)
    built_in = command("eval", "--agents", "still", *eval_flags(league))
    assert apart_from_identity(result) == apart_from_identity(built_in)
    assert [one["identities"][0]["identity"] for one in (result, built_in)] == ["own", "still@1"]
    assert result["timing"]["microseconds_per_decision"]["still"] > 0


@pytest.mark.parametrize("game", SMALL_LEAGUE)
def test_a_battles_counts_depend_on_no_other_row(game, server):
    league = SMALL_LEAGUE[game]
    few = sidestep.evaluate(erratic, **league | {"shooters": league["shooters"][-1], "battles": 1})
    many = sidestep.evaluate(erratic, **league | {"battles": 130}, endpoint=server.endpoint)
    assert few["cells"][0]["battles"] == many["cells"][-1]["battles"][:1]
    rounds = {battle["rounds"] for cell in many["cells"] for battle in cell["battles"]}
    assert rounds == {league["rounds"]}, "short battles are not played again while long ones last"


def test_rows_stay_in_place_and_reset_is_told_of_every_start(make):
    class Counter:
        rounds = battles = 0

        def reset(self, round_starts, battle_starts):
            self.rounds, self.battles = self.rounds + round_starts, self.battles + battle_starts

        def __call__(self, observations):
            assert observations.shape == (4, width)
            assert self.rounds.all()
            return np.zeros((4, 2))

    keys = {"observation": "scan", "action": "continuous", "frame_skip": 3}
    width, policy = len(make(DUEL, **keys).unwrapped.fields), Counter()
    result = sidestep.evaluate(policy, **SMALL_LEAGUE["duel"], **keys)
    assert (policy.rounds.tolist(), policy.battles.tolist()) == ([3] * 4, [1] * 4)
    assert result["cells"][0]["runs"][0]["settings"] == keys | {"run": 0}


def test_report_merges_a_callables_result_with_the_agents(tmp_path):
    league = SMALL_LEAGUE["duel"]
    mine = sidestep.evaluate(erratic, name="<mine>, v2", out=tmp_path / "mine", **league)
    assert json.loads((tmp_path / "mine/leaderboard.json").read_text()) == mine
    command("eval", "--agents", "random", "--out", tmp_path / "theirs", *eval_flags(league))
    merged = command("report", tmp_path / "mine", tmp_path / "theirs")
    assert {place["agent"] for place in merged["ranking"]} == {"<mine>, v2", "random"}
    together = sidestep.evaluate({"<mine>, v2": erratic, "random": "random"}, **league)
    assert untimed(together) == untimed(merged)


@pytest.mark.parametrize("game", SMALL_LEAGUE)
def test_recording_changes_no_result_and_loses_no_file(game, tmp_path):
    league, rounds = SMALL_LEAGUE[game], tmp_path / "rounds"
    agents = {"mine": erratic, "theirs": "random" if game == "duel" else "greedy"}
    result = sidestep.evaluate(agents, out=tmp_path / "out", record=rounds, **league)
    assert untimed(result) == untimed(sidestep.evaluate(agents, **league))
    files = {file.name: file.read_bytes() for file in rounds.iterdir()}
    assert len(files) == len(list(tmp_path.glob("out/*/*-vs-*.html"))) == 3 * len(result["cells"])
    if game == "duel":
        assert command("verify", *rounds.iterdir())["diverged"] == []

    sidestep.evaluate(agents, record=rounds, **league | {"seed": 6})
    assert {file.name: file.read_bytes() for file in rounds.glob("earlier/1/*")} == files


def test_a_map_is_given_by_its_path(tmp_path, make, own_map):
    league = SMALL_LEAGUE["arena"] | {"map": own_map}
    result = sidestep.evaluate([erratic, "greedy"], **league)
    assert result["config"]["map"] == make(ARENA, map=own_map).unwrapped.config["map"]


@pytest.mark.parametrize("policy", ["still", still])
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"shooters": ["sniper"]}, "sniper.*allowed: head-on"),
        ({"shooters": []}, "`shooter` cannot be"),
        ({"power": float("nan")}, '`power` cannot be "nan"'),
        ({"battle": 1}, "unknown key `battle`"),
        ({"battles": 0}, "`battles` cannot be 0; allowed"),
        ({"seed": -1}, "seed"),
        ({"game": "chess"}, "chess.*allowed: duel, arena"),
        ({"name": " "}, "`name` cannot be"),
        ({"out": "/dev/null/out"}, "cannot write to the folder"),
        ({"out": b"out"}, "cannot write to the folder.*allowed: the path"),
        ({"record": "a\0b"}, "cannot write to the folder.*allowed: the path"),
        ({"battles": 1.5}, "`battles` cannot be 1.5; allowed"),
        ({"battles": 10**5000}, "`battles` cannot be .*; allowed"),
        ({"seed": object()}, "`seed` cannot be <object.*; allowed"),
        ({"threads": 0}, "`threads` cannot be 0; allowed: a whole number from 1"),
        ({"rank": "guns"}, "`rank` cannot be 'guns'; allowed: agents, shooters"),
        ({"engine": np.zeros(2)}, "`engine` cannot be .*; allowed: sidestep, robocode"),
        ({"robots": "robots/"}, "`robots`.*allowed: engine='robocode'"),
        ({"shooters": ["walls=java:sample.Walls"]}, "sample.Walls.*allowed: engine='robocode'"),
        ({"engine": "robocode", "endpoint": "ipc://nowhere"}, "`endpoint` cannot be given with"),
        ({"engine": "robocode", "robots": [3]}, "`robots` cannot be 3; allowed: the path"),
        ({"engine": "robocode", "game": "arena"}, "arena.*allowed: duel"),
        ({"engine": "robocode", "shooters": []}, "`shooter` cannot be.*allowed"),
        ({"suite": "hardest"}, "unknown suite `hardest`; allowed: five-guns"),
        ({"suite": 3}, "`suite` cannot be 3; allowed"),
        ({"suite": "a\0b"}, "NUL"),
        ({"shooters": 3}, "a shooter cannot be 3; allowed: a name or a callable"),
        ({"shooters": ["linear", None]}, "a shooter cannot be None; allowed"),
        ({"shooters": {"a=b": "linear"}}, "a shooter's name cannot be 'a=b'; allowed"),
        ({"shooters": {"": still}}, "a gun's name cannot be ''; allowed"),
        ({"shooters": [still, erratic]}, "two shooters are named `gun`"),
        ({"shooters": [still, "sniper"]}, "sniper.*allowed: head-on"),
        ({"shooters": "knn:neighbours=0"}, "neighbours.*allowed"),
        ({"shooters": still, "game": "arena"}, "callable gun; allowed: duel"),
    ],
)
def test_a_bad_keyword_is_explained(policy, keys, message):
    with pytest.raises(sidestep.RefusedError, match=message):
        sidestep.evaluate(policy, **keys)


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        ("sensei", "unknown agent `sensei`; allowed: still"),
        (7, "allowed: a name, a path or a callable"),
        ([], "no policy"),
        ({"ppo": []}, r"a policy cannot be \[\]"),
        ([still, erratic], "two policies are named `policy`"),
        (lambda observations: [0], r"shape \[1\]; expected int64 of shape \[4\]"),
        (lambda observations: [0, 0, 0, 9], "action 9 of environment 3 is out of range"),
    ],
)
def test_a_bad_policy_is_explained(policy, message):
    with pytest.raises(sidestep.RefusedError, match=message):
        sidestep.evaluate(policy, **SMALL_LEAGUE["duel"])


def test_numbers_as_people_type_them():
    league = SMALL_LEAGUE["duel"]
    typed = league | {"battles": 2.0, "seed": np.int64(league["seed"]), "shooters": "Linear, guess_factor"}
    for policy in ("still", still):
        assert untimed(sidestep.evaluate(policy, **typed)) == untimed(sidestep.evaluate(policy, **league))


def test_the_package_and_its_command_are_one_release(client):
    assert sidestep.__version__ == client.call("hello")["version"]
    assert f"\nversion: {sidestep.__version__}\n" in (ROOT / "CITATION.cff").read_text()


def test_a_late_typo_is_refused_before_anything_is_played():
    with pytest.raises(sidestep.RefusedError, match="unknown agent `sufer`"):
        sidestep.evaluate({"mine": lambda _: pytest.fail("it played"), "base": "sufer"})


def test_a_key_need_not_be_a_string():
    assert sidestep.evaluate({1000: "still"}, **SMALL_LEAGUE["duel"])["ranking"][0]["agent"] == "1000"


def test_a_list_under_one_name_is_pooled_as_eval_pools_a_label():
    league = SMALL_LEAGUE["duel"]
    files = [ROOT / f"tests/compatibility/policy-{number}.safetensors" for number in (1, 2)]
    agents = ",".join(f"ppo={file}" for file in files)
    result = sidestep.evaluate({"ppo": files}, **league)
    assert untimed(result) == untimed(command("eval", "--agents", agents, *eval_flags(league)))


def test_callable_training_seeds_each_keep_their_battles_and_their_rounds(tmp_path):
    league = SMALL_LEAGUE["duel"] | {"shooters": "linear"}
    seeds = [still, erratic, still]
    cell = sidestep.evaluate({"ppo": seeds}, record=tmp_path, **league)["cells"][0]
    alone = [sidestep.evaluate(seed, **league)["cells"][0]["battles"] for seed in seeds]
    assert cell["battles"] == [battle | {"run": run} for run, own in enumerate(alone) for battle in own]
    assert {"ppo-vs-linear-last.jsonl.gz", "ppo-vs-linear-last-2.jsonl.gz"} <= {
        file.name for file in tmp_path.iterdir()
    }


@pytest.mark.parametrize("policy", ["still", still])
def test_a_suite_gives_what_eval_prints(policy):
    league = {"battles": 1, "rounds": 2, "max_turns": 150}
    result = sidestep.evaluate(policy, name="still", suite="Full_Duel", **league)
    flags = ["--agents=still", "--suite=full-duel", "--battles=1", "--set=rounds=2", "--set=max_turns=150"]
    assert apart_from_identity(result) == apart_from_identity(command("eval", *flags))


def test_a_suites_file_names_its_maps_from_its_own_folder(own_map, server):
    suite = own_map.with_name("suite.toml")
    text = 'game = "arena"\n[variants.Own]\nmap = "own.map"\n[variants.open]\nmap = "open"\n'
    suite.write_text(text, encoding="utf-8-sig", newline="\r\n")
    league = SMALL_LEAGUE["arena"] | {"suite": suite}
    result = sidestep.evaluate([erratic, "greedy"], endpoint=server.endpoint, **league)
    assert [variant["name"] for variant in result["variants"]] == ["Own", "open"]
    alone = sidestep.evaluate([erratic, "greedy"], map=own_map, **SMALL_LEAGUE["arena"])
    assert [cell["battles"] for cell in result["cells"] if cell["variant"] == "Own"] == counts(alone)


def test_a_callable_cannot_play_variants_of_unlike_spaces(tmp_path):
    suite = tmp_path / "suite.toml"
    suite.write_text('[variants.a]\nobservation = "scan"\n[variants.b]\nobservation = "waves"\n')
    with pytest.raises(sidestep.RefusedError, match="the variants `a` and `b` differ"):
        sidestep.evaluate(still, suite=suite)
    assert sidestep.evaluate(still, suite=suite, observation="scan", **SMALL_LEAGUE["duel"])["cells"]


def test_shooters_take_labels_and_options_and_can_be_ranked():
    league = SMALL_LEAGUE["duel"] | {"shooters": ["near=knn:neighbours=2", "head-on"]}
    expected = command("eval", "--agents=still", "--rank=shooters", *eval_flags(league))
    league["shooters"] = {"near": "knn:neighbours=2", "head-on": "head-on"}
    for policy in ("still", still):
        result = sidestep.evaluate(policy, name="still", rank="Shooters", **league)
        assert apart_from_identity(result) == apart_from_identity(expected)


@pytest.mark.parametrize("second_gun", ["linear", "circular"])
def test_two_unnamed_callables_are_never_one_agent(second_gun, tmp_path):
    league = SMALL_LEAGUE["duel"]
    sidestep.evaluate(still, out=tmp_path / "a", **league | {"shooters": "linear"})
    sidestep.evaluate(erratic, out=tmp_path / "b", **league | {"shooters": second_gun})
    assert len({cell["agent"] for cell in command("report", tmp_path / "a", tmp_path / "b")["cells"]}) == 2
    assert [place["agent"] for place in command("report", tmp_path / "a", tmp_path / "a")["ranking"]] == [
        "policy"
    ]


def test_leagues_that_record_into_one_folder_at_once_lose_no_round(tmp_path):
    league = {"shooters": ["linear"], "battles": 1, "rounds": 1}

    def contents(folder):
        return {file.read_bytes() for file in folder.rglob("*.jsonl.gz")}

    def play(seed):
        sidestep.evaluate("random", seed=seed, record=tmp_path / "shared", **league)

    for seed in range(4):
        sidestep.evaluate("random", seed=seed, record=tmp_path / "apart" / str(seed), **league)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(4)))
    assert len(contents(tmp_path / "apart")) >= 4
    assert contents(tmp_path / "shared") == contents(tmp_path / "apart")


def test_a_result_is_saved_though_its_recordings_cannot_be(tmp_path):
    def spoiler(observations):
        shutil.rmtree(tmp_path / "rounds", ignore_errors=True)
        (tmp_path / "rounds").touch()
        return still(observations)

    folders = {"out": tmp_path / "out", "record": tmp_path / "rounds"}
    with pytest.raises(sidestep.SidestepError, match=r"cannot write to the folder .*rounds"):
        sidestep.evaluate(spoiler, shooters=["linear"], battles=1, rounds=1, max_turns=50, **folders)
    assert (tmp_path / "out" / "leaderboard.json").exists()


def test_what_a_killed_evaluate_left_is_removed_by_the_next(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    slow = python("sidestep.evaluate('surfer', shooters='knn', battles=10000)", start_new_session=True)
    quick = "sidestep.evaluate('still', shooters='linear', battles=1, rounds=1)"
    try:
        eventually(lambda: any(tmp_path.glob("sidestep*/*")))
        python(quick).communicate()
        assert any(tmp_path.glob("sidestep*")), "it is still in use"
    finally:
        os.killpg(slow.pid, signal.SIGKILL)
        slow.communicate()
    own = tmp_path / "sidestep-py-results"
    (own / "notes").mkdir(parents=True)
    python(quick).communicate()
    assert set(tmp_path.rglob("*")) == {own, own / "notes"}
