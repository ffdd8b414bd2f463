"""Prints each agent's hit rate over stretches of a battle's rounds."""

import json
import sys
from pathlib import Path

STRETCHES = {"1": (0, 1), "2 to 5": (1, 5), "6 to 15": (5, 15), "16 to 25": (15, 25), "26 to 35": (25, 35)}

print("| hit rate in rounds |", " | ".join(STRETCHES), "|")
print("|---|" + "--:|" * len(STRETCHES))
for cell in json.loads(Path(sys.argv[1]).read_text())["cells"]:
    counts = cell["runs"][0]["by_round"]
    rates = (sum(counts["hits"][a:b]) / sum(counts["shots"][a:b]) for a, b in STRETCHES.values())
    print(f"| `{cell['agent']}` |", " | ".join(f"{rate:.1%}" for rate in rates), "|")
