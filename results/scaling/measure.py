"""Measures how speed grows with threads and with a GPU, by the binaries on the path."""

import csv
import json
import os
import subprocess
import tempfile

SECONDS = 5
LARGE = ["--set=envs=2048", "--set=minibatch=16384", "--set=rollout=32"]
#: The trainings that are timed on each device.
TRAININGS = {
    "The default": [],
    "2,048 environments, minibatches of 16,384": LARGE,
    "The same, with two layers of 1,024": [*LARGE, "--set=actor=[1024,1024]"],
}


def run(*command: str) -> dict[str, float]:
    result: dict[str, float] = json.loads(subprocess.check_output([*command, "--json"]))
    return result


def batch(threads: int) -> float:
    return run("sidestep", "bench", f"--threads={threads}", "--seconds=1", "--warmup=1000")[
        "steps_per_second"
    ]


def training(*flags: str) -> float:
    """Samples a second. The first half is left out, since a GPU loads its kernels then."""
    with tempfile.TemporaryDirectory() as folder:
        run("sidestep-train", f"--minutes={SECONDS / 60}", f"--out={folder}", *flags)
        with open(f"{folder}/metrics.csv") as file:
            rows = list(csv.DictReader(file))
    first, last = rows[len(rows) // 2], rows[-1]
    return (float(last["steps"]) - float(first["steps"])) / (float(last["seconds"]) - float(first["seconds"]))


def line(title: str, *figures: float) -> None:
    print(f"| {title} | {' | '.join(f'{figure:,.0f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    cores = os.cpu_count() or 1
    print("| Threads | Steps a second of 4,096 default duels | Samples a second of the default training |")
    print("|--:|--:|--:|")
    for threads in (2**power for power in range(cores.bit_length())):
        line(str(threads), batch(threads), training(f"--threads={threads}"))
    print(f"\n| Samples a second on {cores} threads | `--device cpu` | `--device cuda` |\n|---|--:|--:|")
    for title, flags in TRAININGS.items():
        line(title, *(training(f"--device={device}", *flags) for device in ("cpu", "cuda")))
