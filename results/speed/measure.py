"""Measures every speed figure, and prints the tables as Markdown. Each row also goes to stderr."""

import os
import platform
import subprocess
import sys

import timing
from workloads import DEFAULT, TRAINING, WORKLOADS, Workload

SMALL, LARGE = 16, 4096
#: The environments of `configs/train.toml`.
TRAINING_ENVS = 256
#: The turns to which a warm-up may be shortened. With few choices, most runs make the same one.
WARM_UPS = (100, 200, 500, 1000, 2000, 5000)


def line(*cells: str | float) -> str:
    text = " | ".join(cell if isinstance(cell, str) else f"{cell:,.0f}" for cell in cells)
    print(text, file=sys.stderr)
    return f"| {text} |"


def large_warm_up(workload: Workload, rate: float) -> int:
    """The longest warm-up of a large batch that the workload has patience for, at `rate` steps a second."""
    affordable = workload.patience * rate * workload.turns_per_step / LARGE
    return max(
        (turns for turns in WARM_UPS if turns <= min(affordable, workload.warm_up)), default=WARM_UPS[0]
    )


def batch_line(workload: Workload) -> str:
    ways = (timing.native, timing.from_python)
    small = [way(workload, SMALL, workload.warm_up) for way in ways]
    warm_up = large_warm_up(workload, small[0])
    large = [way(workload, LARGE, warm_up) for way in ways]
    return line(workload.title, *small, workload.warm_up, *large, warm_up)


def batches() -> list[str]:
    columns = [f"{envs:,} {what}" for envs in (SMALL, LARGE) for what in ("in Rust", "from Python")]
    heading = line("Steps a second on one thread", *columns[:2], "After turns", *columns[2:], "After turns")
    return [heading, "|---" + "|--:" * 6 + "|", *map(batch_line, WORKLOADS)]


def whole_tasks() -> list[str]:
    played = timing.native(TRAINING, TRAINING_ENVS, TRAINING.warm_up)
    return [
        line("Task", "Figure", "Unit"),
        "|---|--:|---|",
        line("The default `./x train`, on two threads", timing.trainer(), "Samples a second"),
        line(f"Its {TRAINING_ENVS} environments alone, on one thread", played, "Steps a second"),
        line("The default `eval`, on two threads", f"{timing.league():.1f}", "Seconds"),
        line("A single `gym.make` of `Duel-v0` with its defaults", timing.single(DEFAULT), "Steps a second"),
        line("The same, observed as 84 by 84 pixels", timing.pixels(DEFAULT, (84, 84)), "Steps a second"),
    ]


def processor() -> str:
    lines = subprocess.check_output(["lscpu"], text=True).splitlines()
    facts = {name: value.strip() for name, _, value in (fact.partition(":") for fact in lines)}
    flags = facts.get("Flags", "").split()
    vectors = " with AVX-512" if "avx512f" in flags else " with AVX2" if "avx2" in flags else ""
    return facts.get("Model name", platform.machine()) + vectors


if __name__ == "__main__":
    machine = f"Measured on {os.cpu_count()} cores of {processor()}."
    print(*whole_tasks(), "", *batches(), "", machine, sep="\n")
