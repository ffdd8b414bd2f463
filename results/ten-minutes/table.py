"""Prints a Markdown row for each finished run in a folder."""

import json
import sys
from pathlib import Path
from typing import Any

BASELINE = Path(__file__).parents[1] / "unseen/leaderboard.json"


def rate(part: dict[str, Any]) -> str:
    low, high = (100 * end for end in part["hit_rate_ci"])
    return f"{100 * part['hit_rate']:.2f} ({low:.2f} to {high:.2f})"


def figures(run: Path, baseline: float) -> dict[str, str]:
    """The table's figures for one run, by heading."""
    summary, unseen, nine = (
        json.loads((run / f"{name}.json").read_text()) for name in ("summary", "unseen", "nine")
    )
    worst = max(nine["cells"], key=lambda cell: cell["hit_rate"])
    return {
        "run": run.name,
        "minutes": f"{summary['seconds'] / 60:.1f}",
        "million steps": f"{summary['steps'] / 1e6:.1f}",
        "unseen guns, %": rate(unseen["ranking"][0]),
        "times `goto-surfer`'s": f"{unseen['ranking'][0]['hit_rate'] / baseline:.2f}",
        "the nine, %": rate(nine["ranking"][0]),
        "the worst of them": f"`{worst['shooter']}`",
        "its rate, %": rate(worst),
    }


def main() -> None:
    places = json.loads(BASELINE.read_text())["ranking"]
    baseline = next(place["hit_rate"] for place in places if place["agent"] == "goto-surfer")
    runs = [figures(path.parent, baseline) for path in sorted(Path(sys.argv[1]).glob("*/nine.json"))]
    rows = [list(runs[0]), ["---", *["--:"] * (len(runs[0]) - 1)], *(list(run.values()) for run in runs)]
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
