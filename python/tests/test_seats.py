"""The other seat: guns, whole robots, policies as opponents, and PettingZoo."""

import pickle
import shutil

import gymnasium as gym
import numpy as np
import pytest
import sidestep
from helpers import BRIEF, DUEL, GUN, ROOT, VERSUS, assert_same, command, counts, play, untimed
from pettingzoo.test import parallel_api_test, parallel_seed_test
from safetensors import safe_open
from safetensors.numpy import save_file

BOTH = {key: value for key, value in BRIEF[VERSUS].items() if key != "opponent"}


@pytest.fixture
def policies(tmp_path):
    """The shipped policies under another digest, which no server has of itself."""
    paths = {}
    for game in ("duel", "gun", "versus"):
        paths[game] = tmp_path / "lr=1+2" / f"{game}.safetensors"
        paths[game].parent.mkdir(exist_ok=True)
        with safe_open(ROOT / f"agents/weights/{game}-learned.safetensors", "np") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            save_file(tensors, paths[game], {"sidestep": file.metadata()["sidestep"] + " "})
    return paths


OPPONENTS = [
    (DUEL, "shooter", "{gun}", "learned"),
    (GUN, "dodger", "{duel}", "learned"),
    (VERSUS, "opponent", "{versus}", "learned"),
    (VERSUS, "opponent", "mine={duel}+{gun}", "learned+learned"),
    (VERSUS, "gun", "{gun}", "learned"),
]


@pytest.mark.parametrize(("env_id", "key", "path", "name"), OPPONENTS)
def test_a_policy_travels_as_bytes_and_outlives_its_file(make_vec, server, policies, env_id, key, path, name):
    envs = make_vec(env_id, 2, **{key: path.format(**policies)}, endpoint=server.endpoint)
    built_in = make_vec(env_id, 2, **{key: name})
    shutil.rmtree(policies["gun"].parent)
    assert_same(envs.reset(seed=1), built_in.reset(seed=1))
    assert_same(play(envs, 60), play(built_in, 60))

    # Another process, which has never seen the file, and whose own config names none.
    other = make_vec(env_id, 2, **{key: "linear"} if key == "gun" else {})
    other.restore(envs.snapshot())
    pickled = pickle.dumps(envs)
    future = play(envs, 60)
    envs.close()
    assert_same(play(other, 60), future)
    copy = pickle.loads(pickled)
    assert_same(play(copy, 60), future)
    copy.close()
    assert_same(envs.reset(seed=1), built_in.reset(seed=1))


def test_a_snapshot_keeps_the_policy_of_a_round_that_its_config_no_longer_names(make_vec, server, policies):
    envs, other = make_vec(VERSUS, 2), make_vec(VERSUS, 2, endpoint=server.endpoint)
    envs.configure(opponent=policies["versus"])
    envs.reset(seed=0)
    envs.configure(opponent="rammer")
    other.restore(envs.snapshot())
    assert_same(play(other, 100), play(envs, 100))


def test_a_bad_policy_is_refused_with_the_cause(make, policies, tmp_path):
    (cut := tmp_path / "cut.safetensors").write_bytes(policies["gun"].read_bytes()[:999])
    for env_id, keys, cause in [
        (DUEL, {"shooter": cut}, "cut.safetensors: the policy is damaged"),
        (DUEL, {"shooter": str(policies["duel"])}, "for the game `duel`, not `gun`"),
        (GUN, {"dodger": ["random", policies["gun"]]}, "for the game `gun`, not `duel`"),
        (VERSUS, {"opponent": f"{tmp_path}/gone.safetensors+knn"}, "cannot read the policy .*gone"),
        (VERSUS, {"opponent": "policy:sha256=" + 64 * "a"}, "no policy with the digest"),
        (DUEL, {"hindsight": True}, "`hindsight` needs"),
        (GUN, {"points": True}, "`points`"),
    ]:
        with pytest.raises(sidestep.RefusedError, match=cause):
            make(env_id, **keys)


def test_the_server_opens_no_policy(client, policies):
    with pytest.raises(Exception, match="not opened here"):
        client.call("make", game="gun", config={"dodger": f"a={policies['duel']}"})


@pytest.mark.parametrize(
    ("env_id", "keys", "space"),
    [
        (GUN, {}, gym.spaces.Discrete(31)),
        (GUN, {"power": [1, 3]}, gym.spaces.MultiDiscrete([31, 7])),
        (VERSUS, {}, gym.spaces.MultiDiscrete([9, 31, 7])),
        (VERSUS, {"action": "direct"}, gym.spaces.MultiDiscrete([5, 7, 11, 9, 6])),
        (VERSUS, {"gun": "knn"}, gym.spaces.Discrete(9)),
        (VERSUS, {"body": "random"}, gym.spaces.MultiDiscrete([31, 7])),
    ],
)
def test_the_action_has_a_part_for_each_thing_that_the_learner_picks(make, env_id, keys, space):
    env = make(env_id, **keys)
    assert env.action_space == space
    env.reset(seed=0)
    with pytest.raises(sidestep.RefusedError, match="allowed"):
        env.step(np.full(space.shape, 31))


def test_hindsight_teaches_a_gun_where_a_still_dodger_is(make_vec):
    envs = make_vec(GUN, 8, dodger="still", hindsight=True)
    envs.reset(seed=0)
    infos = [envs.step(np.zeros(8, int))[4] for _ in range(40)]
    labels = np.concatenate([info["hindsight"][info["hindsight_age"] >= 0] for info in infos])
    assert len(labels) > 50
    assert labels[:, 15].all()
    assert labels[:, 0].mean() < 0.2


def test_a_teachers_action_is_one_that_the_robot_can_take_and_wins(make):
    env = make(
        VERSUS,
        teacher="random+linear",
        opponent="still+random",
        points=True,
        gun_cooling_rate=0.1,
        max_turns=9999,
    )
    (_, info), reward, over = env.reset(seed=0), 0, False
    while not over:
        _, gained, over, _, info = env.step(info["teacher_action"])
        reward += gained
    assert info["points"][0] > 2 * info["points"][1]
    assert 100 * reward == pytest.approx(info["points"][0] - info["points"][1])


def test_the_step_that_ends_a_round_of_a_battle_has_that_rounds_points(make):
    env = make(VERSUS, opponent="rammer", episode="battle", rounds=3, points=True, context=True)
    env.reset(seed=0)
    reward, leads, over = 0, [], False
    while not over:
        _, gained, over, _, info = env.step([0, 0, 0])
        reward += gained
        if info["round_ended"]:
            leads.append(info["points"][0] - info["points"][1])
    assert len(leads) == 3
    assert 0 not in leads
    assert sum(leads) == pytest.approx(100 * reward)


def test_a_robot_with_its_own_controls_can_be_taught_to_lock_its_radar_and_win(make_vec):
    keys = {"opponent": "still+random", "teacher": "random+linear", "gun_cooling_rate": 0.1, "max_turns": 999}
    envs = make_vec(VERSUS, 11, action="direct", observation="scan", **keys)
    scanned = envs.fields.index("controls.scanned")
    observations, info = envs.reset(seed=0)
    assert not observations[:, scanned].any()
    seen, rewards = [], 0
    for _ in range(600):
        observations, reward, _, _, info = envs.step(info["teacher_action"])
        seen.append(observations[:, scanned])
        rewards += reward
    assert np.mean(seen) > 0.8
    assert np.mean(rewards) > 0


def test_evaluate_takes_guns_and_robots_as_names_paths_and_callables(policies):
    brief = {"battles": 2, "rounds": 1, "max_turns": 300}
    guns = sidestep.evaluate(
        {"middle": lambda rows: [15] * len(rows), "knn": "knn"}, game="gun", shooters="still", **brief
    )
    assert [place["hit_rate"] for place in guns["ranking"]] == [1, 1]

    def ahead(rows):
        return np.tile([7, 15, 3], (len(rows), 1))

    by_path, by_name = (
        sidestep.evaluate(ahead, game="versus", shooters=[one], **brief)
        for one in (policies["versus"], "learned")
    )
    assert counts(by_path) == counts(by_name)
    robots = sidestep.evaluate(["rammer", policies["versus"]], game="versus", **brief)
    flags = [
        f"--battles={brief['battles']}",
        *(f"--set={key}={brief[key]}" for key in brief.keys() - {"battles"}),
    ]
    robin = command("eval", "--game=versus", f"--agents=rammer,{policies['versus']}", *flags)
    assert untimed(robots) == untimed(robin)
    assert len(sidestep.evaluate(["rammer", ahead], game="versus", **brief)["cells"]) == 12


@pytest.mark.parametrize("keys", [{}, {"gun": "linear"}, {"body": "random"}, {"action": "direct"}])
def test_pettingzoos_own_tests_pass(closing, keys):
    def make():
        return closing(sidestep.pettingzoo.parallel_env(**BOTH, **keys))

    parallel_api_test(make(), num_cycles=300)
    parallel_seed_test(make)


def test_the_batched_form_is_the_parallel_one_with_a_row_for_each_robot(closing):
    rows = closing(
        sidestep.pettingzoo.vector_env(3, points=True, autoreset_mode="SameStep", **BOTH | {"max_turns": 999})
    )
    env = closing(sidestep.pettingzoo.parallel_env(**BOTH | {"max_turns": 999}))
    assert_same(list(rows.reset(seed=4)[0][2:4]), list(env.reset(seed=5)[0].values()))
    rows.action_space.seed(0)
    while env.agents:
        actions = rows.action_space.sample()
        observations, rewards, terminated, _, info = rows.step(actions)
        own = env.step({"red": actions[2], "blue": actions[3]})
        if not env.agents:
            observations, info = info["final_obs"], info["final_info"]
        assert_same(list(observations[2:4]), list(own[0].values()))
        assert rewards[2:4].tolist() == list(own[1].values())
        assert rewards[2] == -rewards[3]
        assert terminated[2:4].tolist() == list(own[2].values())
        assert info["points"][2:4].tolist() == [one["points"] for one in own[4].values()]
    assert terminated[2]
    with pytest.raises(sidestep.ResetNeeded):
        env.step({"red": actions[2], "blue": actions[3]})


def test_hindsight_tells_of_as_many_waves_whether_an_episode_is_a_round_or_a_battle(make):
    def waves(episode, episodes):
        env, count = make(GUN, dodger="still", episode=episode, hindsight=True), 0
        for number in range(episodes):
            assert (env.reset(seed=None if number else 0)[1]["hindsight_age"] == -1).all()
            over = False
            while not over:
                *_, terminated, truncated, info = env.step(15)
                count += (info["hindsight_age"] >= 0).sum()
                over = terminated or truncated
        return count

    assert waves("round", 3) == waves("battle", 1) > 0


def test_both_seats_learn_from_the_shot_that_ends_a_round(closing):
    env = closing(sidestep.pettingzoo.parallel_env(body="still"))
    learned = []
    for winner, loser in [("red", "blue"), ("blue", "red")]:
        env.reset(seed=3)
        while env.agents:
            env.step({winner: [15, 6], loser: [0, 0]})
        learned.append(env.reset()[0][winner][env.duel.field("red.experience")])
    assert learned[0] == learned[1] > 0


def test_a_teacher_and_a_suite_may_name_policies_by_their_paths(make_vec, closing, policies):
    by_path = make_vec(VERSUS, 2, teacher=f"{policies['duel']}+{policies['gun']}")
    by_name = make_vec(VERSUS, 2, teacher="learned+learned")
    assert_same(by_path.reset(seed=0), by_name.reset(seed=0))
    assert_same(play(closing(pickle.loads(pickle.dumps(by_path))), 50), play(by_name, 50))

    suite = policies["gun"].with_name("suite.toml")
    suite.write_text("[variants.own]\nshooter = 'gun.safetensors'\nrounds = 1")
    result = sidestep.evaluate(lambda rows: [8] * len(rows), suite=suite, battles=1)
    assert result["cells"][0]["shooter"] == "gun.safetensors"


def test_a_callable_meets_the_labelled_policies_of_a_suite(tmp_path):
    (tmp_path / "gun.safetensors").write_bytes(
        (ROOT / "tests/compatibility/policy-1-gun.safetensors").read_bytes()
    )
    suite = tmp_path / "suite.toml"
    suite.write_text("""[variants.a]\nshooter = ["shipped=learned", 'own = gun.safetensors']\n""")
    result = sidestep.evaluate(lambda rows: [8] * len(rows), suite=suite, battles=1, rounds=1)
    assert [cell["shooter"] for cell in result["cells"]] == ["shipped", "own"]
