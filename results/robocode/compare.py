"""Prints the hit rates of a simulated and a real result side by side, as Markdown."""

import json
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


def entries(path: str) -> dict[tuple[str, str], Entry]:
    """Each cell of a result by agent and shooter, and each agent's mean over the shooters."""
    result = json.loads(Path(path).read_text())
    cells = {(cell["agent"], f"`{cell['shooter']}`"): cell for cell in result["cells"]}
    return cells | {(place["agent"], "all five"): place for place in result["ranking"]}


def rate(entry: Entry) -> str:
    """The hit rate and its interval, in percent."""
    low, high = entry["hit_rate_ci"]
    return f"{100 * entry['hit_rate']:.2f} ({100 * low:.2f} to {100 * high:.2f})"


def main() -> None:
    """Compare the two results that the arguments name."""
    simulated, real = (entries(path) for path in sys.argv[1:])
    print("| Agent | Shooter | Simulated, % | Real, % | Intervals overlap | Mean distances |")
    print("|---|---|---|---|---|---|")
    for agent, shooter in simulated:
        pair = simulated[agent, shooter], real[agent, shooter]
        lows, highs = zip(*(entry["hit_rate_ci"] for entry in pair), strict=True)
        overlap = "yes" if max(lows) <= min(highs) else "**no**"
        rates = " | ".join(rate(entry) for entry in pair)
        distances = ", ".join(f"{entry['mean_distance']:.0f}" for entry in pair)
        print(f"| `{agent}` | {shooter} | {rates} | {overlap} | {distances} |")


if __name__ == "__main__":
    main()
