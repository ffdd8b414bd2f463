"""Policies on the leaderboard."""

import json

import numpy as np
import pytest
import sidestep
from helpers import ARENA, DUEL, SMALL_LEAGUE, command, eval_flags, untimed

STAND_STILL = 4


def still(observations):
    return np.full(len(observations), STAND_STILL)


def erratic(observations):
    """Depends on its own row's observation, and on nothing else."""
    return (observations.view(np.uint32).sum(axis=1) % 9).astype(np.int64)


@pytest.mark.parametrize(("game", "agent"), [("duel", "surfer"), ("arena", "brainworks")])
def test_a_name_gives_what_eval_prints(game, agent):
    league = SMALL_LEAGUE[game]
    result = sidestep.evaluate(agent, **league)
    assert untimed(result) == untimed(command("eval", "--agents", agent, *eval_flags(league)))
    assert list(result["timing"]["microseconds_per_decision"]) == [agent]


def test_a_callable_meets_the_same_starts_and_shots_as_an_agent():
    league = SMALL_LEAGUE["duel"]
    result = sidestep.evaluate(still, name="still", **league)
    assert untimed(result) == untimed(command("eval", "--agents", "still", *eval_flags(league)))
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


def test_a_late_typo_is_refused_before_anything_is_played():
    with pytest.raises(sidestep.RefusedError, match="unknown agent `sufer`"):
        sidestep.evaluate({"mine": lambda _: pytest.fail("it played"), "base": "sufer"})


def test_a_key_need_not_be_a_string():
    assert sidestep.evaluate({1000: "still"}, **SMALL_LEAGUE["duel"])["ranking"][0]["agent"] == "1000"
