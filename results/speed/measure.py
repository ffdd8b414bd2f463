"""Measures every speed figure beside EnvPool's CartPole, and writes the table and the plot."""

import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import envpool
import gymnasium as gym
import numpy as np
import sidestep  # noqa: F401
from matplotlib.figure import Figure

HERE, BINARIES = Path(__file__).parent, Path(sys.argv[1])
ENVS, SECONDS, REPEATS = 4096, 1.0, 9
SIZES = [1, 16, 256, 1024, 4096, 16_384, 40_960]
LEARNING_GUNS = ["guess-factor", "pattern", "knn", "anti-surfer", "virtual-guns"]
SCAN, WAVES = ({"shooter": "linear", "observation": kind} for kind in ("scan", "waves"))


def run(binary: str, *flags: object) -> Any:
    command = [str(BINARIES / binary), *map(str, flags), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def native(
    config: dict[str, str], *flags: object, envs: int = ENVS, threads: int = 1, seconds: float = SECONDS
) -> float:
    keys = [f"--set={key}={value}" for key, value in config.items()]
    flags = ("--envs", envs, "--threads", threads, "--seconds", seconds, *keys, *flags)
    return float(run("sidestep", "bench", *flags)["steps_per_second"])


def stepped(step: Callable[[Any], object], choices: int, envs: int) -> float:
    """The steps a second of a Python environment. Drawing the actions is not timed."""
    actions = np.random.default_rng(0).integers(choices, size=(211, envs))
    for action in actions:
        step(action)
    start, steps = time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        step(actions[steps % len(actions)])
        steps += 1
    return steps * envs / (time.perf_counter() - start)


def cartpole() -> float:
    pool = envpool.make("CartPole-v1", env_type="gymnasium", num_envs=ENVS, num_threads=2)
    pool.reset()
    return stepped(pool.step, 2, ENVS)


def from_python(config: dict[str, str], envs: int = ENVS) -> float:
    batch = gym.make_vec("sidestep/Duel-v0", num_envs=envs, threads=2, **config)
    batch.reset(seed=0)
    rate = stepped(batch.step, 9, envs)
    batch.close()
    return rate


def single() -> float:
    with gym.make("sidestep/Duel-v0", **WAVES) as env:
        env.reset(seed=0)
        return stepped(lambda action: any(env.step(action[0])[2:4]) and env.reset(), 9, 1)


def trainer() -> float:
    with tempfile.TemporaryDirectory() as folder:
        trained = run("sidestep-train", "--minutes", 0.2, "--threads", 2, "--out", folder)
    return float(trained["steps"] / trained["seconds"])


def table() -> str:
    quick: dict[str, Callable[[], float]] = {
        "E": cartpole,
        "scan": lambda: native(SCAN),
        "waves": lambda: native(WAVES),
        "plain scan": lambda: native(SCAN, "--plain"),
        "plain waves": lambda: native(WAVES, "--plain"),
        "two scan": lambda: native(SCAN, threads=2),
        "two waves": lambda: native(WAVES, threads=2),
        "many scan": lambda: native(SCAN, envs=10 * ENVS),
        "many waves": lambda: native(WAVES, envs=10 * ENVS),
        "python scan": lambda: from_python(SCAN),
        "python waves": lambda: from_python(WAVES),
        "arena": lambda: native({}, "--game", "arena"),
        "single": single,
    }
    # In turn and not back to back, so that a slow minute of the machine's falls on all alike.
    passes = [{name: measure() for name, measure in quick.items()} for _ in range(REPEATS)]
    rates = {name: statistics.median(each[name] for each in passes) for name in quick}
    for gun in LEARNING_GUNS:
        rates[gun] = native({"shooter": gun}, "--warmup", 5000, seconds=REPEATS * SECONDS)
    rates["trainer"] = trainer()

    def row(title: str, name: str, base: str = "E", target: float | None = None) -> str:
        ratio, unit = rates[name] / rates[base], " E" if base == "E" else " times"
        aim = "" if target is None else f"{target}{unit}, {'met' if ratio >= target else '**missed**'}"
        return f"| {title} | {rates[name]:,.0f} | {ratio:.2f}{unit} | {aim} |"

    rows = [
        row("EnvPool's CartPole, two threads", "E"),
        row("One thread, `scan`", "scan", target=12),
        row("One thread, `waves`", "waves", target=5),
        *(row(f"One thread, `waves`, `{gun}`", gun, target=1.5) for gun in LEARNING_GUNS),
        row("From Python, `scan`", "python scan", target=8),
        row("From Python, `waves`", "python waves", target=4),
        row("One thread, the arena", "arena", target=1),
        row("The trainer's samples, two threads", "trainer"),
    ]
    for kind in ("scan", "waves"):
        rows += [
            row(f"Two threads against one, `{kind}`", f"two {kind}", kind, 1.7),
            row(f"40,960 environments against 4,096, `{kind}`", f"many {kind}", kind, 0.7),
            row(f"Without AVX2 against with it, `{kind}`", f"plain {kind}", kind),
        ]
    spread = [each["E"] for each in passes]
    return "\n".join(
        [
            "| | Steps a second | Ratio | Target |\n|---|--:|--:|---|",
            *rows,
            f"\nOne step of a single environment takes {1e6 / rates['single']:.0f} µs from Python.",
            f"Over the passes, E ranged from {min(spread):,.0f} to {max(spread):,.0f}.",
            f"Measured on {os.cpu_count()} cores of {processor()}.\n",
        ]
    )


def processor() -> str:
    lines = subprocess.run(["lscpu"], check=True, capture_output=True, text=True).stdout.splitlines()
    return next((line.split(":")[1].strip() for line in lines if "Model name" in line), platform.machine())


def plot() -> Figure:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for config, colour in [(SCAN, "C0"), (WAVES, "C1")]:
        kind = config["observation"]
        rust = [native(config, envs=envs, threads=2) for envs in SIZES]
        axes.loglog(SIZES, rust, "o-", color=colour, label=f"{kind}, in Rust")
        python = [from_python(config, envs) for envs in SIZES]
        axes.loglog(SIZES, python, "s--", color=colour, label=f"{kind}, from Python")
    axes.axhline(cartpole(), color="grey", linestyle=":", label="EnvPool's CartPole at 4,096")
    axes.set(xlabel="environments", ylabel="steps a second, two threads")
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


if __name__ == "__main__":
    (HERE / "table.md").write_text(table())
    plot().savefig(HERE / "rates.png", dpi=110)
    print((HERE / "table.md").read_text())
