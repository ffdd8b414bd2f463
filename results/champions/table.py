# /// script
# dependencies = ["scipy>=1.11,<2"]
# ///
"""Prints the damage that each agent of a result took, and the paired differences, as Markdown."""

import json
import sys
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from scipy import stats

Entry = dict[str, Any]
#: A figure for each battle, by the seed and the number that fix its starts.
ByStart = dict[tuple[int, int], float]


def damage(cells: list[Entry]) -> ByStart:
    """The damage a round, as a mean over `cells`. Their battles of one start count as one."""
    figures: dict[tuple[int, int], list[float]] = {}
    for cell in cells:
        seeds = {run["run"]: run["seed"] for run in cell["runs"]}
        for battle in cell["battles"]:
            start = seeds[battle["run"]], battle["battle"]
            figures.setdefault(start, []).append(battle["damage"] / battle["rounds"])
    return {start: fmean(each) for start, each in figures.items()}


def interval(figures: ByStart) -> tuple[float, float] | None:
    """Student's 95% interval for their mean. One battle gives none."""
    if len(figures) < 2:
        return None
    values = list(figures.values())
    reach = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return fmean(values) - reach, fmean(values) + reach


def estimate(figures: ByStart) -> str:
    ends = interval(figures)
    mean = f"{fmean(figures.values()):.1f}"
    return f"{mean} ({ends[0]:.1f} to {ends[1]:.1f})" if ends else mean


def hit_rate(entry: Entry) -> str:
    if entry["hit_rate"] is None:
        return "no shots"
    low, high = entry["hit_rate_ci"]
    return f"{100 * entry['hit_rate']:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def shots_a_round(cell: Entry) -> float:
    return cell["shots"] / sum(battle["rounds"] for battle in cell["battles"])


def print_row(*columns: str) -> None:
    print(f"| {' | '.join(columns)} |")


def print_figures(against: str, entry: Entry, cells: list[Entry]) -> None:
    """The row of `entry`, which is one cell or an agent's mean over its `cells`."""
    print_row(
        f"`{entry['agent']}`",
        against,
        estimate(damage(cells)),
        hit_rate(entry),
        f"{entry['mean_distance']:.0f}",
        f"{fmean(map(shots_a_round, cells)):.0f}",
        f"{100 * entry['survival']:.0f}",
        f"{entry['wall_hits_per_round']:.2f}",
    )


def print_difference(first: str, second: str, taken: dict[str, ByStart]) -> None:
    paired = {start: taken[first][start] - taken[second][start] for start in taken[first]}
    ends = interval(paired)
    is_clear = ends is not None and ends[1] < 0
    print_row(f"`{first}`", f"`{second}`", estimate(paired), "yes" if is_clear else "undecided")


def main(path: Path) -> None:
    result = json.loads(path.read_text())
    places = {place["agent"]: place for place in result["ranking"]}
    cells = {agent: [cell for cell in result["cells"] if cell["agent"] == agent] for agent in places}
    taken = {agent: damage(own) for agent, own in cells.items()}
    agents = sorted(places, key=lambda agent: fmean(taken[agent].values()))

    figures = [
        "Damage a round",
        "Hit rate, %",
        "Distance",
        "Shots a round",
        "Survival, %",
        "Wall hits a round",
    ]
    print_row("Agent", "Against", *figures)
    print_row("---", "---", *["--:"] * len(figures))
    for agent in agents:
        print_figures("**all**", places[agent], cells[agent])
    for agent in agents:
        for cell in cells[agent]:
            print_figures(cell["shooter"], cell, [cell])

    print()
    print_row("First", "Second", "First's damage less second's", "First takes less")
    print_row("---", "---", "--:", "---")
    for first, second in combinations(agents, 2):
        print_difference(first, second, taken)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
