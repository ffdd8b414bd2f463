"""Measures every speed figure beside EnvPool's CartPole and the first release. Writes a table and a plot."""

import os
import platform
import statistics
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from builds import ENVS, HERE, Build, duel_keys
from matplotlib.figure import Figure

NOW = Build(Path(sys.argv[1]), HERE.parents[1] / "python")
FIRST = Build(Path(sys.argv[2]), Path(sys.argv[2]) / "python")
PASSES = 3
SIZES = [1, 16, 256, 1024, 4096, 16_384, 40_960]
#: Those whose memories grow for thousands of turns.
SEARCHING_GUNS = ["pattern", "knn", "anti-surfer", "virtual-guns"]
E = "EnvPool's CartPole, two threads"
CARTPOLE_EXAMPLE = "The PyTorch example's samples, on EnvPool's CartPole"


@dataclass(frozen=True)
class Row:
    title: str
    measure: Callable[[Build], float]
    #: The title of the row that it is divided by.
    base: str = E
    target: float | None = None
    #: A target against the first release's rate.
    gain: float | None = None
    passes: int = PASSES
    in_first_release: bool = True
    #: How the two builds share the machine. A shared host's speed swings within seconds, and those that
    #: take turns feel it alike. A warm-up of minutes is done side by side, on a core each.
    sharing: Literal["turns", "side by side", "one after the other"] = "turns"

    def rates(self) -> dict[Build, float]:
        builds = [NOW, FIRST] if self.in_first_release else [NOW]
        with ThreadPoolExecutor(1 if self.sharing == "one after the other" else 2) as pool:
            if self.sharing == "turns" and self.in_first_release:
                halves = pool.map(self.measure, [replace(NOW, turn=0), replace(FIRST, turn=1)])
                return {build: 2 * half for build, half in zip(builds, halves, strict=True)}
            return dict(zip(builds, pool.map(self.measure, builds), strict=True))


#: For a row that Python or the league times: a pause would fall on a sleeping client, or within a decision.
ApartRow = partial(Row, sharing="one after the other")


def duel_rows(kind: str, target: float) -> list[Row]:
    one, two, small = (f"`{kind}`, {how}" for how in ("one thread", "two threads", "two threads, 256 duels"))
    return [
        Row(one, lambda build: build.duel(kind), target=target),
        Row(two, lambda build: build.duel(kind, threads=2), one),
        ApartRow(f"{two}, from Python", lambda build: build.from_python(kind), two, 0.85),
        Row(small, lambda build: build.duel(kind, envs=256, threads=2), two),
        ApartRow(f"{small}, from Python", lambda build: build.from_python(kind, 256), small, 0.6),
        Row(f"{one}, 40,960 duels", lambda build: build.duel(kind, envs=10 * ENVS), one),
        Row(f"{one}, no AVX", lambda build: build.duel(kind, "--plain"), one),
    ]


ROWS = [
    Row(E, lambda build: build.from_python("cartpole"), in_first_release=False),
    *duel_rows("scan", target=14),
    *duel_rows("waves", target=6),
    Row(
        "`waves`, one thread, `guess-factor`", lambda build: build.learning_gun("guess-factor", 300), target=2
    ),
    *(
        Row(
            f"`waves`, one thread, `{gun}`",
            partial(Build.learning_gun, gun=gun),
            target=2,
            passes=1,
            sharing="side by side",
        )
        for gun in SEARCHING_GUNS
    ),
    Row(
        "`waves`, one thread, `generated`",
        partial(Build.learning_gun, gun="generated"),
        "`waves`, one thread, `knn`",
        target=1,
        passes=1,
        in_first_release=False,
    ),
    Row("The arena, one thread", lambda build: build.native("--game", "arena")),
    ApartRow("A single `gym.make` duel", lambda build: build.from_python("waves", "single"), gain=4),
    ApartRow("Decisions of `learned-1` in the league", Build.decisions, gain=3),
    Row("The trainer's samples, two threads", Build.trainer),
    Row(CARTPOLE_EXAMPLE, lambda build: build.torch_example("--cartpole"), passes=1, in_first_release=False),
    Row("The same, on the duel", Build.torch_example, CARTPOLE_EXAMPLE, passes=1, in_first_release=False),
]


def measure_all() -> dict[tuple[str, Build], list[float]]:
    """In passes and not back to back, so that a slow minute of the machine's falls on all rows alike."""
    rates: dict[tuple[str, Build], list[float]] = {}
    for number in range(PASSES):
        for row in (row for row in ROWS if number < row.passes):
            measured = row.rates()
            print(row.title, *(f"{rate:,.0f}" for rate in measured.values()), file=sys.stderr)
            for build, rate in measured.items():
                rates.setdefault((row.title, build), []).append(rate)
    return rates


def table() -> str:
    measured = measure_all()
    rates = {key: statistics.median(passes) for key, passes in measured.items()}

    def verdict(ratio: float, target: float | None) -> str:
        return "" if target is None else f" (target {target}, {'met' if ratio >= target else '**missed**'})"

    def against_first_release(row: Row) -> str:
        """Pass by pass, since the two builds were timed together."""
        pairs = zip(measured[row.title, NOW], measured[row.title, FIRST], strict=True)
        gain = statistics.median(now / first for now, first in pairs)
        return f"{gain:.2f}{verdict(gain, row.gain)}"

    def line(row: Row) -> str:
        rate = rates[row.title, NOW]
        ratio = rate / rates[row.base, NOW]
        cells = [row.title, f"{rate:,.0f}", f"{ratio:.2f}{verdict(ratio, row.target)}"]
        cells.append("E" if row.base == E else row.base)
        cells.append(against_first_release(row) if row.in_first_release else "")
        return f"| {' | '.join(cells)} |"

    spread = measured[E, NOW]
    return "\n".join(
        [
            "| | A second | Times | The rate of | Times the first release |\n|---|--:|--:|---|--:|",
            *map(line, ROWS),
            f"\nOver the passes, E ranged from {min(spread):,.0f} to {max(spread):,.0f}.",
            f"Measured on {os.cpu_count()} cores of {processor()}.\n",
        ]
    )


def processor() -> str:
    lines = subprocess.run(["lscpu"], check=True, capture_output=True, text=True).stdout.splitlines()
    return next((line.split(":")[1].strip() for line in lines if "Model name" in line), platform.machine())


def plot() -> Figure:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for kind, colour in [("scan", "C0"), ("waves", "C1")]:
        rust = [NOW.native(*duel_keys(kind), envs=envs, threads=2, seconds=0.5) for envs in SIZES]
        axes.loglog(SIZES, rust, "o-", color=colour, label=f"{kind}, in Rust")
        python = [NOW.from_python(kind, envs) for envs in SIZES]
        axes.loglog(SIZES, python, "s--", color=colour, label=f"{kind}, from Python")
    axes.axhline(
        NOW.from_python("cartpole"), color="grey", linestyle=":", label="EnvPool's CartPole at 4,096"
    )
    axes.set(xlabel="environments", ylabel="steps a second, two threads")
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


if __name__ == "__main__":
    (HERE / "table.md").write_text(table())
    print((HERE / "table.md").read_text())
    plot().savefig(HERE / "rates.png", dpi=110)
