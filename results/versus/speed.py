"""Prints how fast one thread steps duels with both seats outside, beside `Duel-v0`, as Markdown."""

import json
import subprocess
import sys
from statistics import median

BASE = "`Duel-v0`"
ROWS = {
    BASE: [],
    "`Duel-v0` against `linear`": ["--set=shooter=linear"],
    "Both seats outside": ["--game=versus", "--set=seats=2"],
}
PASSES = 5


def rate(flags: list[str]) -> float:
    command = [sys.argv[1], "bench", "--threads=1", "--seconds=1", "--json", *flags]
    return float(json.loads(subprocess.check_output(command))["steps_per_second"])


def main() -> None:
    # In passes, so that a slow moment of the machine's falls on all rows alike.
    passes = [{title: rate(flags) for title, flags in ROWS.items()} for _ in range(PASSES)]
    print(f"| 4,096 duels with `waves` | Duels a second | Times {BASE} |\n|---|--:|--:|")
    for title in ROWS:
        ratio = median(rates[title] / rates[BASE] for rates in passes)
        print(f"| {title} | {median(rates[title] for rates in passes):,.0f} | {ratio:.2f} |")


if __name__ == "__main__":
    main()
