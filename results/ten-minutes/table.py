"""Prints a Markdown row for each finished run in a folder, and one for their mean."""

import json
import sys
from pathlib import Path
from statistics import fmean


def figures(run: Path) -> dict[str, float]:
    """The table's figures for one run, by heading."""
    summary = json.loads((run / "summary.json").read_text())
    result = json.loads((run / "league/leaderboard.json").read_text())
    met, unseen = (variant["ranking"][0] for variant in result["variants"])
    low, high = met["hit_rate_ci"]
    return {
        "minutes": summary["seconds"] / 60,
        "million steps": summary["steps"] / 1e6,
        "five guns, %": 100 * met["hit_rate"],
        "±": 50 * (high - low),
        "distance": met["mean_distance"],
        "four unseen guns, %": 100 * unseen["hit_rate"],
    }


def main() -> None:
    finished = sorted(Path(sys.argv[1]).glob("*/league/leaderboard.json"))
    runs = {path.parents[1].name: figures(path.parents[1]) for path in finished}
    headings = list(next(iter(runs.values())))
    mean = {heading: fmean(run[heading] for run in runs.values()) for heading in headings if heading != "±"}
    rows = [["run", *headings], ["---", *["--:"] * len(headings)]]
    for name, run in (runs | {"mean": mean}).items():
        rows.append([name, *(f"{run[heading]:.3g}" if heading in run else "" for heading in headings)])
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
