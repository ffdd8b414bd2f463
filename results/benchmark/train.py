"""Trains every baseline into a folder of runs, on one core. A run that is already there is continued."""

import json
import subprocess
import sys
from pathlib import Path

import tomllib
from sidestep import benchmark
from sidestep._command import executable

CONFIG = Path(__file__).with_name("ppo.toml")
#: The units of each baseline's GRU.
MEMORIES = {"ppo-mlp": 0, "ppo-gru": 64}
RUNS = range(3)


def folder(runs: Path, task: str, baseline: str, run: int) -> Path:
    return runs / task / f"{baseline}-{run}"


def command(task: str, baseline: str, run: int) -> list[str]:
    """The trainer on the environments of ``benchmark.make(task, run=run)``."""
    spec, ppo = benchmark.spec(task), tomllib.loads(CONFIG.read_text())
    # The trainer would finish its last update, past the budget.
    steps = spec.steps - spec.steps % (ppo["envs"] * ppo["rollout"])
    keys = spec.training_config(run) | {"game": spec.game, "steps": steps, "seed": run}
    keys["memory"] = MEMORIES[baseline]
    settings = [f"--set={key}={json.dumps(value)}" for key, value in keys.items()]
    return [str(executable().with_name("sidestep-train")), f"--config={CONFIG}", "--threads=1", *settings]


def main() -> None:
    for task in benchmark.TASKS:
        for baseline in MEMORIES:
            for run in RUNS:
                out = folder(Path(sys.argv[1]), task, baseline, run)
                resume = ["--resume"] if (out / "checkpoint.msgpack").exists() else []
                subprocess.run([*command(task, baseline, run), f"--out={out}", *resume], check=True)


if __name__ == "__main__":
    main()
