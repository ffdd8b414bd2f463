"""Prints paired comparisons, from the leaderboard on the shipped maps and those on other maps."""

import json
import random
import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

Counts = dict[str, float]
Measure = Callable[[Sequence[Counts]], float]

RESAMPLES = 2000
TURNS_PER_MINUTE = 1200


def hit_rate(battles: Sequence[Counts]) -> float:
    return 100 * sum(battle["hits"] for battle in battles) / sum(battle["shots"] for battle in battles)


def goals_per_minute(battles: Sequence[Counts]) -> float:
    turns = sum(battle["turns"] + battle["forfeited_turns"] for battle in battles)
    return TURNS_PER_MINUTE * sum(battle["goals"] for battle in battles) / turns


def compare(cells: list[dict[str, Any]], measure: Measure, more: str, less: str) -> str:
    """Both agents' means over `cells`, and their difference with its bootstrap interval."""

    def mean(agent: str, numbers: Sequence[int]) -> float:
        own = [cell["battles"] for cell in cells if cell["agent"] == agent]
        return statistics.fmean(measure([battles[number] for number in numbers]) for battles in own)

    # Battles of one number have the same map and starts, so both agents get the same resample.
    numbers, rng = range(len(cells[0]["battles"])), random.Random(0)
    resamples = (rng.choices(numbers, k=len(numbers)) for _ in range(RESAMPLES))
    low, *_, high = statistics.quantiles((mean(more, it) - mean(less, it) for it in resamples), n=40)
    first, second = mean(more, numbers), mean(less, numbers)
    verdict = "yes" if low > 0 else "no" if high < 0 else "undecided"
    return f"{first:.2f} | {second:.2f} | {first - second:+.2f} | {low:+.2f} to {high:+.2f} | {verdict}"


def main(shipped: Path, *others: Path) -> None:
    cells = {path: json.loads(path.read_text())["cells"] for path in (shipped, *others)}

    print("| BrainWorks' claim | Figure | First | Second | Difference | 95% interval | Holds |")
    print("|---|---|--:|--:|--:|--:|---|")
    for shooter, measure, more, less, note in [
        ("anticipating", hit_rate, "greedy", "brainworks", ""),
        ("herder", goals_per_minute, "brainworks", "uniform", ""),
        ("leading", hit_rate, "straight", "brainworks", ""),
        ("leading", hit_rate, "greedy", "brainworks", "Control: "),
        ("leading", goals_per_minute, "brainworks", "uniform", "Control: "),
    ]:
        if measure is hit_rate:
            claim = f"`{shooter}` hits `{more}` more often than `{less}` | hit rate, %"
        else:
            claim = f"against `{shooter}`, `{more}` reaches more goals than `{less}` | goals a minute"
        against = [cell for cell in cells[shipped] if cell["shooter"] == shooter]
        print(f"| {note}{claim} | {compare(against, measure, more, less)} |")

    print(
        "\n| Goals a minute on | `learned` | `brainworks` | Difference | 95% interval | `learned` is ahead |"
    )
    print("|---|--:|--:|--:|--:|---|")
    for path, played in cells.items():
        name = "the shipped maps" if path == shipped else f"`{path.stem}`, never trained on"
        print(f"| {name} | {compare(played, goals_per_minute, 'learned', 'brainworks')} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
