# /// script
# dependencies = ["matplotlib>=3.8,<4"]
# ///
"""Draws the two plots from a folder of runs, and writes their figures as tables."""

import json
import sys
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

HERE = Path(__file__).parent
GUNS = {"1": 1, "4": 4, "16": 16, "64": 64, "endless": 2**31}
OBSERVATIONS = ["scan", "heard", "surf"]


class Rate(NamedTuple):
    """A hit rate and its interval, in percent."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"


Series = dict[str, list[Rate]]


def rate(result: Path, agent: str = "learner") -> Rate:
    place = next(place for place in json.loads(result.read_text())["ranking"] if place["agent"] == agent)
    return Rate(*(100 * figure for figure in (place["hit_rate"], *place["hit_rate_ci"])))


def errors(rates: list[Rate]) -> list[list[float]]:
    return [[each.value - each.low for each in rates], [each.high - each.value for each in rates]]


def lines(axes: Axes, series: Series) -> None:
    for label, rates in series.items():
        axes.errorbar(range(len(rates)), [each.value for each in rates], errors(rates), fmt="o-", label=label)


def bars(axes: Axes, series: Series) -> None:
    for shift, (label, rates) in zip((-0.2, 0.2), series.items(), strict=True):
        places = [place + shift for place in range(len(rates))]
        axes.bar(places, [each.value for each in rates], 0.4, yerr=errors(rates), label=label)


def finish(axes: Axes, heading: str, ticks: list[str]) -> None:
    baseline = rate(HERE.parent / "unseen/leaderboard.json", "goto-surfer")
    axes.axhline(baseline.value, color="grey", linestyle=":", label="goto-surfer on the test guns")
    axes.set_xticks(range(len(ticks)), ticks)
    axes.set(xlabel=heading, ylabel="hit rate, %", ylim=(0, None))
    axes.legend()


def table(heading: str, ticks: list[str], series: Series) -> str:
    rows = [[heading, *(f"{label}, %" for label in series)], ["---", *["--:"] * len(series)]]
    rows += [[tick, *map(str, rates)] for tick, *rates in zip(ticks, *series.values(), strict=True)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main() -> None:
    runs = Path(sys.argv[1])
    guns = {
        label: [rate(runs / f"guns-{count}/{kind}.json") for count in GUNS.values()]
        for label, kind in [("on its training guns", "training"), ("on the test guns", "test")]
    }
    memory = {
        label: [rate(runs / f"{observation}-{units}/test.json") for observation in OBSERVATIONS]
        for label, units in [("no memory", 0), ("a GRU of 64", 64)]
    }
    studies = [
        ("guns", lines, "training guns", list(GUNS), guns),
        ("memory", bars, "observation", OBSERVATIONS, memory),
    ]
    for name, draw, heading, ticks, series in studies:
        figure = Figure(figsize=(4.4, 3.2), layout="constrained")
        axes = figure.subplots()
        draw(axes, series)
        finish(axes, heading, ticks)
        figure.savefig(HERE / f"{name}.png", dpi=90)
        (HERE / f"{name}.md").write_text(table(heading, ticks, series))


if __name__ == "__main__":
    main()
