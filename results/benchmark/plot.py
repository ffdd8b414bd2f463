# /// script
# dependencies = ["matplotlib>=3.8,<4"]
# ///
"""Draws curves.csv, with the test scores of the baselines."""

import csv
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

HERE = Path(__file__).parent
SCORES = json.loads((HERE.parents[1] / "python/sidestep/benchmark/baselines.json").read_text())
COLOURS = {"ppo-mlp": "C0", "ppo-gru": "C1"}
LINES = {"random-actions": ":", "oracle": "-."}
#: What each kind of task plots, and the factor from its measure.
MEASURES = {
    "dodge": ("hit rate, % (lower is better)", 100),
    "aim": ("hit rate, %", 100),
    "arena": ("goals a minute", 1),
}


def draw(axes: Axes, task: str, curves: dict) -> None:
    label, factor = MEASURES[task.split("-")[0]]
    for place, (name, row) in enumerate(SCORES[task].items(), 1):
        score = factor * row["score"]
        if name not in COLOURS:
            axes.axhline(score, color="grey", linestyle=LINES.get(name, "--"), label=name)
            continue
        for run, points in enumerate(curves[task, name].values()):
            turns, figures = np.transpose(points) * [[1e-6], [factor]]
            axes.plot(turns, figures, color=COLOURS[name], linewidth=1, label=None if run else name)
        errors = np.abs(factor * np.array(row["score_ci"]) - score)[:, None]
        axes.errorbar(turns[-1] * (1 + 0.04 * place), score, errors, fmt="o", color=COLOURS[name], capsize=3)
    axes.set(title=task, xlabel="million turns", ylabel=label)
    axes.legend(fontsize="small")


def main() -> None:
    curves = defaultdict(lambda: defaultdict(list))
    with open(HERE / "curves.csv") as file:
        for row in csv.DictReader(file):
            curves[row["task"], row["baseline"]][row["run"]].append(
                (int(row["turns"]), float(row["measure"]))
            )

    figure = Figure(figsize=(12, 7), layout="constrained")
    for place, task in enumerate(SCORES, 1):
        draw(figure.add_subplot(2, 3, place), task, curves)
    figure.text(
        0.72,
        0.25,
        "Curves: each run, in training\nDots: the test, with its 95% interval\nGrey lines: the test",
    )
    figure.savefig(HERE / "curves.png", dpi=80)


if __name__ == "__main__":
    main()
