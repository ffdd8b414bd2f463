"""The examples and the manual, run as written."""

import json
import os
import re
import subprocess
import sys

import pytest
from helpers import ROOT, command
from sidestep._command import executable


@pytest.mark.slow
@pytest.mark.parametrize("example", ["sb3_ppo", "rllib_ppo"])
def test_an_example_ends_with_a_lower_hit_rate_than_random(example, tmp_path):
    rates = hit_rates(example, tmp_path)
    learner = example.replace("_", "-")
    assert rates.keys() == {learner, "random", "surfer"}
    assert rates[learner] < rates["random"]


@pytest.mark.slow
def test_self_play_learns_to_move_better_than_random():
    printed = subprocess.check_output([sys.executable, ROOT / "python/examples/self_play.py"], text=True)
    print(printed)
    assert float(re.search(r"(\S+)%$", printed)[1]) > 52


def hit_rates(example, folder=None):
    script = ROOT / f"python/examples/{example}.py"
    printed = subprocess.check_output([sys.executable, script], cwd=folder, text=True)
    print(printed)
    return {name: float(rate) for name, rate in re.findall(r"^(\S+) +hit rate (\S+)%$", printed, re.M)}


def test_the_example_gun_beats_those_that_do_not_learn():
    rates = hit_rates("own_gun")
    assert rates["mine"] > 1.5 * max(rates["head-on"], rates["linear"])


def test_the_example_dodger_is_hit_half_as_often_as_random():
    rates = hit_rates("own_dodger")
    assert rates["mine"] < rates["random"] / 2


def test_the_code_of_the_leagues_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    in_simulation = (ROOT / "docs/evaluate.md").read_text().split("## In real Robocode")[0]
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", in_simulation, re.DOTALL)), names)
    assert names["result"]["cells"][0]["shots"] > 0


@pytest.mark.parametrize("page", ["docs/gun.md", "docs/versus.md"])
def test_the_code_of_the_other_seats_pages_runs(page):
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)), names)
    assert names["rewards"] is not None
    for name in names.keys() & {"envs", "env", "robots"}:
        names[name].close()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before_extras = (ROOT / page).read_text().split("## Stable-Baselines3")[0]
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", before_extras, re.DOTALL)), names)
    names["envs"].close()
    assert len(names["observations"]) == names["envs"].num_envs
    assert page != "README.md" or names["result"]["cells"][0]["shots"] > 0


def test_the_tutorial_ends_in_a_report_with_replays(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["info"]["hits"] > names["info"]["shots"] / 2

    # test_packaging.py covers the installation. The rest runs on the built binaries, with small budgets.
    install, *commands = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    assert install.endswith("pip install .\n")
    script = "".join(commands)
    for full, brief in [
        ("./x train --steps 3000000", "sidestep-train --steps 1 --set envs=8"),
        ("--battles 20", "--battles 2 --set rounds=1"),
    ]:
        assert full in script
        script = script.replace(full, brief)
    path = f"{executable().parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)

    assert all((tmp_path / file).is_file() for file in re.findall(r"`(runs/\S+)`", page))
    ranking = json.loads((tmp_path / "runs/league/leaderboard.json").read_text())["ranking"]
    assert {row["agent"] for row in ranking} == {"mine", "random", "surfer", "goto-surfer"}
    assert "mine-vs-generated-in-unseen-worst" in (tmp_path / "runs/league/index.html").read_text()


def test_the_arenas_tutorial_ends_in_a_report_in_which_dodging_pays(tmp_path):
    page = (ROOT / "docs/tutorial-arena.md").read_text()
    (tmp_path / "weapons.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    install, *commands = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    assert install.endswith('pip install ".[play]"\n')
    # Nobody presses a key, in short rounds in a window that SDL does not show.
    script = re.sub(r"(sidestep\.play .*)", r"\1 --set max_turns=40 --speed 100", "".join(commands))
    path = os.pathsep.join([str(executable().parent), os.path.dirname(sys.executable), os.environ["PATH"]])
    variables = os.environ | {"PATH": path, "SDL_VIDEODRIVER": "dummy"}
    printed = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=variables, text=True)

    assert printed.count("**you**") == 2
    assert "brainworks-vs-direct-worst" in (tmp_path / re.search(r"`(runs/\S+)`", page)[1]).read_text()
    result = json.loads((tmp_path / "runs/weapons/leaderboard.json").read_text())
    assert [weapon["name"] for weapon in result["config"]["weapons"]] == ["shotgun", "ring"]
    assert result["ranking"][-1]["agent"] == "straight"

    weak = tmp_path / "weak.toml"
    weak.write_text(re.sub(r"damage.*", "", (tmp_path / "weapons.toml").read_text()))
    result = command("eval", "--game=arena", "--config", weak, "--agents=straight,brainworks", "--battles=10")
    assert result["ranking"][0]["agent"] == "straight"


@pytest.mark.slow
def test_the_dodge_runs_in_a_crate_of_its_own(tmp_path):
    """A doctest runs the same program quickly, but cannot check the line for Cargo.toml."""
    section = (ROOT / "docs/arena.md").read_text().split("## In your own game")[1]
    dependency, program = re.findall(r"```(?:toml|rust)\n(.*?)```", section, re.DOTALL)
    (tmp_path / "sidestep").symlink_to(ROOT)
    game = tmp_path / "game"
    subprocess.run(["cargo", "new", "--quiet", "--vcs=none", game], check=True)
    with (game / "Cargo.toml").open("a") as manifest:
        manifest.write(dependency)
    (game / "src/main.rs").write_text(program)
    subprocess.run(["cargo", "run", "--quiet"], cwd=game, check=True)
