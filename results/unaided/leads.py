"""Prints how much less `unaided` is hit than its rivals, in each folder of results that is named."""

import json
import sys
from pathlib import Path

PAIRS = [
    ("unaided", "goto-surfer"),
    ("unaided:turns_back=off", "goto-surfer"),
    ("unaided", "learned"),
    ("unaided", "neural-surfer"),
]


def lead(folder: str, agent: str, other: str) -> str:
    result = json.loads(Path("results", folder, "leaderboard.json").read_text())
    pair = next(pair for pair in result["differences"] if {pair["agent"], pair["other"]} == {agent, other})
    scale = -100 if pair["agent"] == agent else 100
    low, high = sorted(scale * end for end in pair["difference_ci"])
    return f"{scale * pair['difference']:.2f} ({low:.2f} to {high:.2f})"


if __name__ == "__main__":
    folders = sys.argv[1:]
    print(f"| The lead of | over | {' | '.join(f'{folder}, in points' for folder in folders)} |")
    print("|---|---|" + "--:|" * len(folders))
    for agent, other in PAIRS:
        print(f"| `{agent}` | `{other}` | {' | '.join(lead(folder, agent, other) for folder in folders)} |")
