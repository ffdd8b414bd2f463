# /// script
# dependencies = ["scipy>=1.11,<2"]
# ///
"""Prints the guns' hit rates against a sample of robots, as Markdown.

The arguments are the robots' folders of results, in the order in which they were drawn.
"""

import json
import sys
from pathlib import Path
from statistics import fmean

from scipy import stats

RESULT = "leaderboard.json"


def hit_rates(folder: Path) -> dict[str, float]:
    """Each gun's, in percent."""
    cells = json.loads((folder / RESULT).read_text())["cells"]
    return {cell["shooter"]: 100 * cell["hit_rate"] for cell in cells}


def lead(differences: list[float]) -> str:
    """Their mean, with Student's 95% interval."""
    mean, reach = fmean(differences), stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences)
    return f"{mean:.2f} ({mean - reach:.2f} to {mean + reach:.2f})"


def main() -> None:
    folders = [Path(folder) for folder in sys.argv[1:]]
    rates = {folder.name: hit_rates(folder) for folder in folders if (folder / RESULT).exists()}
    means = {gun: fmean(row[gun] for row in rates.values()) for gun in next(iter(rates.values()))}
    guns = sorted(means, key=lambda gun: -means[gun])

    print("| gun | mean hit rate, % | lead of `learned` |\n|---|--:|--:|")
    for gun in guns:
        ahead = "" if gun == "learned" else lead([row["learned"] - row[gun] for row in rates.values()])
        print(f"| `{gun}` | {means[gun]:.2f} | {ahead} |")

    print(f"\n| hit rate, % | {' | '.join(f'`{gun}`' for gun in guns)} |\n|---|{'--:|' * len(guns)}")
    for robot, row in rates.items():
        print(f"| `{robot}` | {' | '.join(f'{row[gun]:.1f}' for gun in guns)} |")

    print("\nA lead is in points and paired by robot, and has its 95% interval beside it.")
    if unplayable := [f"`{folder.name}`" for folder in folders if folder.name not in rates]:
        print(f"These were drawn too, but could not play: {', '.join(unplayable)}.")


if __name__ == "__main__":
    main()
