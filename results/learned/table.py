"""Prints leaderboards side by side as one Markdown table, with a row for each agent.

Each argument is a result's JSON file, or LABEL=FILE. A file with a label gives one pair of columns,
and one without gives a pair for each of its variants.
"""

import json
import sys
from pathlib import Path
from typing import Any

Place = dict[str, Any]


def rankings(argument: str) -> dict[str, dict[str, Place]]:
    """For each pair of columns that `argument` gives, the agents' places by name."""
    label, _, path = argument.rpartition("=")
    result = json.loads(Path(path).read_text())
    costs = result["timing"]["microseconds_per_decision"]
    parts = {label: result} if label else {variant["name"]: variant for variant in result["variants"]}
    return {
        name: {place["agent"]: place | {"cost": costs.get(place["agent"])} for place in part["ranking"]}
        for name, part in parts.items()
    }


def figures(place: Place | None) -> list[str]:
    if place is None:
        return ["-", "-"]
    low, high = (100 * end for end in place["hit_rate_ci"])
    return [f"{100 * place['hit_rate']:.2f} ({low:.2f} to {high:.2f})", f"{place['mean_distance']:.0f}"]


def main() -> None:
    columns = {name: places for argument in sys.argv[1:] for name, places in rankings(argument).items()}
    headings = [heading for name in columns for heading in (f"{name}: hit rate, %", "distance")]
    rows = [["agent", *headings, "µs per decision"], ["---", *["--:"] * (len(headings) + 1)]]
    for agent, first in next(iter(columns.values())).items():
        cells = [cell for places in columns.values() for cell in figures(places.get(agent))]
        rows.append([f"`{agent}`", *cells, "-" if first["cost"] is None else f"{first['cost']:.2f}"])
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
