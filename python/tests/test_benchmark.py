"""The benchmark's tasks stay fixed, training cannot meet the test, and the baselines are of those tasks."""

import hashlib
import json
import re
import runpy
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
import sidestep
import tomllib
from helpers import ROOT, assert_same, counts
from sidestep import RefusedError, benchmark

#: What each task was when it was published. Add a task, but never change one.
PINNED = json.loads((ROOT / "python/tests/benchmark_tasks.json").read_text())
#: The seed that the league gives the test's first battle.
FIRST_TEST_SEED = 7962999311363837460
PAGE = ROOT / "docs/benchmark.md"
BASELINES = runpy.run_path(str(ROOT / "results/benchmark/train.py"))

on_every_task = pytest.mark.parametrize("task", benchmark.TASKS)
on_every_game = pytest.mark.parametrize("task", ["dodge-scan-v1", "aim-v1", "arena-v1"])


def always(action):
    return lambda observations: np.full(len(observations), action)


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def as_it_is(task):
    """A task's definition, and how its training and each battle of its test begin."""
    spec, envs = benchmark.spec(task), benchmark.make(task, 8)
    envs.reset(seed=0)
    reward = sum(envs.step(np.full(8, 8))[1].sum() for _ in range(50))
    envs.close()
    played = sidestep.evaluate(always(8), **spec.test() | {"rounds": 1, "max_turns": 120})
    names = ("turns", "shots", "hits", "goals")
    battles = [[battle[name] for name in names] for cell in counts(played) for battle in cell]
    return {
        "budget": [spec.turns, spec.steps],
        "measure": spec.measure,
        "spaces": digest([envs.fields, int(envs.single_action_space.n)]),
        "config": envs.config,
        "reward": round(float(reward), 3),
        "test": spec.test(),
        "battles": digest(battles),
    }


def test_no_published_task_is_gone():
    assert tuple(PINNED) == benchmark.TASKS


@on_every_task
def test_a_task_cannot_move_without_a_new_version(task):
    found = as_it_is(task)
    # The games may gain keys.
    found["config"] = {key: found["config"][key] for key in PINNED[task]["config"]}
    assert found == PINNED[task]


def opening(envs, seed):
    """The second observation of each environment, by which a gun has seen its dodger."""
    envs.reset(seed=seed)
    return envs.step(np.full(envs.num_envs, 8))[0]


@on_every_game
def test_runs_share_no_environment(task, closing):
    runs = [closing(benchmark.make(task, 16, run)) for run in (0, 1, 2, 0)]
    *different, again = (opening(envs, seed=0) for envs in runs)
    assert len(np.unique(np.concatenate(different), axis=0)) == 3 * 16
    assert_same(again, different[0])


@on_every_game
def test_the_tests_own_seed_does_not_give_its_battle(task, closing):
    seen = []

    def spy(observations):
        seen.append(observations[0].copy())
        return always(8)(observations)

    spec = benchmark.spec(task)
    sidestep.evaluate(spy, **spec.test() | {"battles": 1, "rounds": 1, "max_turns": 100})
    keys = {key: value for key, value in spec.test().items() if key not in ("game", "battles", "seed")}
    keys |= {"shooter": "direct"} if spec.game == "arena" else {}
    assert_same(opening(closing(gym.make_vec(spec.env_id, 1, **keys)), FIRST_TEST_SEED)[0], seen[1])
    assert not np.array_equal(opening(closing(benchmark.make(task, 1)), FIRST_TEST_SEED)[0], seen[1])


@pytest.mark.parametrize("task", ["dodge-scan-v1", "aim-v1"])
def test_training_and_the_test_draw_from_different_opponents(task, closing):
    def seeds(keys):
        envs = closing(gym.make_vec(benchmark.spec(task).env_id, 64, context=True, **keys))
        return [int(name.rpartition("=")[2]) for name in envs.reset(seed=FIRST_TEST_SEED)[1]["shooter"]]

    spec = benchmark.spec(task)
    training = closing(benchmark.make(task, 1)).config
    assert max(seeds(training)) < min(seeds(training | {spec.seeds_key: spec.test()[spec.seeds_key]}))


def test_training_does_not_draw_the_map_of_a_test_battle(closing):
    def walls(envs):
        envs.reset(seed=FIRST_TEST_SEED)
        # A corner of each tile, where bodies seldom are.
        return envs.render()[0][2::32, 2::32]

    spec = benchmark.spec("arena-v1")
    keys = [spec.training_config(0) | {"run": spec.test()["run"]}, *map(spec.training_config, range(3))]
    test, *others = (
        walls(closing(gym.make_vec(spec.env_id, 1, render_mode="rgb_array", **one))) for one in keys
    )
    assert all((other != test).any(axis=2).sum() > 15 for other in others)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task", ["dodge-scan-v1", "aim-v1"])
def test_a_library_that_seeds_every_episode_still_plays_whole_battles(task, closing):
    envs = closing(benchmark.make(task, 1, autoreset_mode="disabled"))
    for seed in range(2):
        envs.reset(seed=seed)
        rounds, is_over = 0, False
        while not is_over:
            *_, terminated, truncated, info = envs.step(np.array([4]))
            rounds += "shots" in info
            is_over = terminated[0] or truncated[0]
        assert rounds == 35


def runs_for_the_goal(share):
    """A policy of the arena that stands still in all but that share of its steps."""
    envs, rng = benchmark.make("arena-v1", 1), np.random.default_rng(0)
    envs.close()
    helps = [envs.field(f"moves.{action}.help") for action in range(1, 9)]
    return lambda rows: (1 + rows[:, helps].argmax(1)) * (rng.random(len(rows)) < share)


@pytest.fixture
def brief_test(monkeypatch):
    whole = benchmark.Task.test
    monkeypatch.setattr(benchmark.Task, "test", lambda task: whole(task) | {"battles": 20, "max_turns": 200})


@pytest.mark.usefixtures("brief_test")
def test_the_interval_covers_both_the_opponents_and_the_training_seeds():
    def scored(*shares):
        result = benchmark.score("arena-v1", [runs_for_the_goal(share) for share in shares])
        return result, np.diff(result["score_ci"])[0]

    (one, of_opponents), (_, of_alike) = scored(1), scored(1, 1, 1)
    assert one["score_ci"][0] < one["score"] < one["score_ci"][1]
    # More seeds meet the same opponents, so they say no more about others.
    assert of_alike == pytest.approx(of_opponents)

    unlike, of_both = scored(1, 1, 0.3)
    assert unlike["scores"][:2] == [one["score"]] * 2
    assert unlike["score"] == pytest.approx(np.mean(unlike["scores"]))
    of_seeds = 2 * 4.303 * np.std(unlike["scores"], ddof=1) / np.sqrt(3)
    assert of_both > max(of_opponents, of_seeds)


def test_bad_input_is_refused_before_anything_plays():
    def never(observations):
        raise AssertionError

    with pytest.raises(RefusedError, match="allowed: dodge-scan-v1, "):
        benchmark.make("dodge-scan", 1)
    for run in -1, 2**64 - 1, 0.5, "1", True:
        with pytest.raises(RefusedError, match="`run` cannot be"):
            benchmark.make("aim-v1", 1, run)
    for policies in [], never, "surfer":
        with pytest.raises(RefusedError, match="a list with a policy for each training seed"):
            benchmark.score("dodge-scan-v1", policies)
    with pytest.raises(RefusedError, match="nobody"):
        benchmark.score("dodge-scan-v1", [never, "nobody"])
    with pytest.raises(RefusedError, match="observation='surf'; allowed in dodge-scan-v1: 'scan'"):
        benchmark.score("dodge-scan-v1", [never, "learned"])
    with pytest.raises(RefusedError, match="gunsight='turns'; allowed in aim-v1: 'shots'"):
        benchmark.score("aim-v1", [never, "learned"])


@pytest.mark.slow
@on_every_task
def test_the_trainer_plays_the_task_that_make_gives(task, closing, tmp_path):
    command = BASELINES["command"](task, "ppo-gru", 2)
    brief = ["--steps=1", "--set=envs=1", "--set=rollout=2"]
    subprocess.run([*command, *brief, f"--out={tmp_path}"], check=True, capture_output=True)
    trained = tomllib.loads((tmp_path / "config.toml").read_text())
    for key, value in closing(benchmark.make(task, 1, run=2)).config.items():
        assert trained[key] == ("none" if value is None else value)
    assert (trained["bonus"], trained["variants"]) == ({}, [])


@on_every_task
def test_the_pages_have_the_packages_budgets_and_baselines(task):
    spec, score = benchmark.spec(task), benchmark.baselines(task)["ppo-mlp"]["score"]
    assert re.search(rf"\| `{task}` \|.*\| {spec.turns // 10**6}M \|", PAGE.read_text())
    shown = f"{score:.2%}" if spec.measure == "hit_rate" else f"{score:.2f}"
    assert f"| `{task}` | `ppo-mlp` | {shown} |" in (ROOT / "results/benchmark/table.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "player"), [("dodge-surf-v1", "goto-surfer"), ("aim-v1", "virtual-guns"), ("arena-v1", "greedy")]
)
def test_the_whole_test_still_gives_the_published_score(task, player):
    published = benchmark.baselines(task)[player]["score"]
    assert benchmark.score(task, [player])["score"] == pytest.approx(published, rel=0.01)


@pytest.mark.slow
def test_the_pages_learner_beats_random_actions():
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)), names)
    assert names["result"]["score_ci"][0] > benchmark.baselines("arena-v1")["random-actions"]["score_ci"][1]


@pytest.mark.slow
def test_the_pytorch_script_reproduces_the_trainers_baseline():
    script = ROOT / "python/examples/torch_ppo.py"
    ppo = tomllib.loads(BASELINES["CONFIG"].read_text())
    names = runpy.run_path(str(script))
    settings = {name.lower(): value for name, value in names.items() if name.isupper()}
    assert settings == {key: ppo[key] for key in settings}

    printed = subprocess.check_output([sys.executable, script, "--task=arena-v1"], text=True)
    print(printed)
    low, high = benchmark.baselines("arena-v1")["ppo-mlp"]["score_ci"]
    assert low < float(re.search(r"torch-ppo +(\S+)", printed)[1]) < high
