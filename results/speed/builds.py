"""One build of Sidestep, and the ways to time it. Each gives a rate, so more is better."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ENVS = 4096
#: How long a build runs before the other does, while they take turns, in seconds.
TURN = 0.1


@dataclass(frozen=True)
class Build:
    binaries: Path
    package: Path
    #: With 0 or 1 it runs only in every other `TURN`, and so gives half of its rate.
    turn: int | None = None

    def native(self, *flags: object, envs: int = ENVS, threads: int = 1, seconds: float = 2.0) -> float:
        flags = ("--envs", envs, "--threads", threads, "--seconds", seconds, *flags)
        return float(self._json("sidestep", "bench", *flags)["steps_per_second"])

    def duel(self, observation: str, *flags: object, envs: int = ENVS, threads: int = 1) -> float:
        # The two builds' warm-ups end apart, which must be little beside the time that they share.
        seconds = 2.0 if envs <= ENVS else 10.0
        return self.native(*duel_keys(observation), *flags, envs=envs, threads=threads, seconds=seconds)

    def learning_gun(self, gun: str, warm_up: int = 5000) -> float:
        return self.native(f"--set=shooter={gun}", "--warmup", warm_up, seconds=5.0)

    def from_python(self, kind: str, envs: int | str = ENVS) -> float:
        return float(self._python(HERE / "step_rate.py", kind, envs))

    def decisions(self) -> float:
        """Those of `learned-1` in the league. The first release knows it only by its file."""
        agent = f"learned={HERE.parents[1] / 'agents/weights/duel-learned-1.safetensors'}"
        with tempfile.TemporaryDirectory() as folder:
            flags = ("--agents", agent, "--set=shooter=linear", "--set=rounds=2", "--out", folder)
            result = self._json("sidestep", "eval", "--battles", 20, "--threads", 1, *flags)
        return 1e6 / float(result["timing"]["microseconds_per_decision"]["learned"])

    def trainer(self) -> float:
        """Both builds train the first release's default."""
        flags = (
            "--config",
            HERE.parents[1] / "configs/train-five-guns.toml",
            "--minutes",
            0.2,
            "--threads",
            2,
        )
        with tempfile.TemporaryDirectory() as folder:
            trained = self._json("sidestep-train", *flags, "--out", folder)
        return float(trained["steps"] / trained["seconds"])

    def torch_example(self, *flags: str) -> float:
        printed = self._python(self.package / "examples/torch_ppo.py", "--updates", 30, *flags)
        return float(re.findall(r"(\d+) samples a second", printed)[0])

    def _json(self, binary: str, *flags: object) -> Any:
        return json.loads(self._output(self.binaries / binary, *flags, "--json"))

    def _python(self, script: Path, *arguments: object) -> str:
        return self._output(sys.executable, "-W", "ignore", script, *arguments)

    def _output(self, *command: object) -> str:
        own = {"PYTHONPATH": str(self.package), "SIDESTEP_COMMAND": str(self.binaries / "sidestep")}
        words = [str(word) for word in command]
        with subprocess.Popen(words, env=os.environ | own, stdout=subprocess.PIPE, text=True) as process:
            if self.turn is not None:
                take_turns(process, self.turn)
            output = process.communicate()[0]
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, words)
        return output


def duel_keys(observation: str) -> list[str]:
    return ["--set=shooter=linear", f"--set=observation={observation}"]


def take_turns(process: subprocess.Popen[str], turn: int) -> None:
    """Pauses `process` through every other turn of the clock, until it ends. It must print little."""
    try:
        while process.poll() is None:
            number, into = divmod(time.monotonic(), TURN)
            process.send_signal(signal.SIGCONT if number % 2 == turn else signal.SIGSTOP)
            time.sleep(TURN - into)
    finally:
        process.send_signal(signal.SIGCONT)
