"""Scores a folder of runs and the other baselines, and writes their figures and the runs' curves."""

import csv
import itertools
import json
import sys
from pathlib import Path

import numpy as np
from sidestep import benchmark
from train import MEMORIES, RUNS, folder

HERE = Path(__file__).parent
#: The best handcrafted player of each game, and the duel's oracle.
BUILT_IN = {"duel": ["goto-surfer", "oracle"], "gun": ["virtual-guns"], "arena": ["greedy"]}
#: The points of a curve.
POINTS = 40


def random_actions(task: str):
    envs, rng = benchmark.make(task, 1), np.random.default_rng(0)
    envs.close()
    return lambda observations: rng.integers(envs.single_action_space.n, size=len(observations))


def scores(runs: Path, task: str) -> dict:
    players = {
        baseline: [folder(runs, task, baseline, run) / "policy.safetensors" for run in RUNS]
        for baseline in MEMORIES
    }
    players["random-actions"] = [random_actions(task)]
    players |= {name: [name] for name in BUILT_IN[benchmark.spec(task).game]}
    return {name: score(task, policies) for name, policies in players.items()}


def score(task: str, policies: list) -> dict:
    result = benchmark.score(task, policies, threads=1)
    return {key: np.round(result[key], 5).tolist() for key in ("score", "score_ci", "scores")}


def curve(run: Path, spec: benchmark.Task):
    """Means over even stretches of a run: the turns at the end of each, the measure, and a step's reward."""
    metrics = np.genfromtxt(run / "metrics.csv", delimiter=",", names=True)
    stretches = np.ceil(POINTS * metrics["steps"] / metrics["steps"][-1])
    for stretch in np.unique(stretches):
        rows = metrics[stretches == stretch]
        figures = (f"{np.nanmean(rows[name]):.4g}" for name in (spec.measure, "reward"))
        yield int(rows["steps"][-1]) * spec.turns_per_step, *figures


def table(published: dict) -> str:
    lines = ["| task | baseline | score | 95% interval | each run |", "|---|---|--:|--:|--:|"]
    for task, rows in published.items():
        shown = ("{:.2%}" if benchmark.spec(task).measure == "hit_rate" else "{:.2f}").format
        for name, row in rows.items():
            interval = " to ".join(map(shown, row["score_ci"]))
            each = ", ".join(map(shown, row["scores"])) if name in MEMORIES else ""
            lines.append(f"| `{task}` | `{name}` | {shown(row['score'])} | {interval} | {each} |")
    return "\n".join(lines) + "\n"


def main() -> None:
    runs = Path(sys.argv[1])
    published = {task: scores(runs, task) for task in benchmark.TASKS}
    # The package holds them, so that they reach whoever has only the wheel.
    Path(benchmark.__file__).with_name("baselines.json").write_text(json.dumps(published) + "\n")
    (HERE / "table.md").write_text(table(published))

    with open(HERE / "curves.csv", "w") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["task", "baseline", "run", "turns", "measure", "reward"])
        for task, baseline, run in itertools.product(benchmark.TASKS, MEMORIES, RUNS):
            points = curve(folder(runs, task, baseline, run), benchmark.spec(task))
            rows.writerows([task, baseline, run, *point] for point in points)


if __name__ == "__main__":
    main()
