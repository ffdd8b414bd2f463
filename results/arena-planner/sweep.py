"""Runs `sidestep path` on the problems of three Moving AI maps under several limits, and prints a table."""

import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

# Blur, iterations and expansions. 0 lifts a cap.
LIMITS = [
    *((blur, 0, 0) for blur in (0, 0.1, 0.2, 0.5, 1, 2)),
    *((0.2, iterations, 0) for iterations in (100, 30, 10, 3)),
    *((0.2, 0, expansions) for expansions in (1000, 300, 100, 30)),
    (0.2, 100, 5000),
]
LONG = 20
MAPS = ("maze-32-32-2", "random-32-32-20", "room-32-32-4")


def solve(sidestep: str, folder: Path, limits: tuple[float, int, int], seed: int) -> list[dict[str, Any]]:
    flags = "--blur={} --max-iterations={} --max-expansions={}".format(*limits).split()
    paths: list[dict[str, Any]] = []
    for name in MAPS:
        grid, scenarios = folder / f"{name}.map", folder / f"{name}-even-1.scen"
        command = [sidestep, "path", str(grid), str(scenarios), *flags, f"--seed={seed}", "--json"]
        paths += json.loads(subprocess.check_output(command))["paths"]
    return paths


def main(sidestep: str, folder: Path) -> None:
    print(
        "| Blur | Iterations | Expansions | Reached | Detour, mean | Detour, worst "
        "| Expanded, median | Expanded, most | Long paths that differ |"
    )
    print("|--:" * 9 + "|")
    for limits in LIMITS:
        paths, others = (solve(sidestep, folder, limits, seed) for seed in (1, 2))
        reached = [path for path in paths if path["reached"]]
        # Published lengths are rounded, which would show as a detour of -0.0%.
        detours = [abs(path["length"] / path["optimal"] - 1) for path in reached if path["optimal"]]
        expanded = [path["expansions"] for path in paths]
        differ = [a["cells"] != b["cells"] for a, b in zip(paths, others, strict=True) if a["optimal"] > LONG]
        print(
            f"| {limits[0]} | {limits[1] or 'no cap'} | {limits[2] or 'no cap'} "
            f"| {len(reached)} of {len(paths)} "
            f"| {statistics.fmean(detours):.1%} | {max(detours):.1%} "
            f"| {statistics.median(expanded):.0f} | {max(expanded)} | {statistics.fmean(differ):.0%} |"
        )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
