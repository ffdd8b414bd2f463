"""One build of Sidestep, and the ways to time it. Each gives a rate, so more is better."""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ENVS = 4096


@dataclass(frozen=True)
class Build:
    binaries: Path
    package: Path

    def native(self, *flags: object, envs: int = ENVS, threads: int = 1, seconds: float = 0.4) -> float:
        flags = ("--envs", envs, "--threads", threads, "--seconds", seconds, *flags)
        return float(self._json("sidestep", "bench", *flags)["steps_per_second"])

    def duel(self, observation: str, *flags: object, envs: int = ENVS, threads: int = 1) -> float:
        keys = ("--set=shooter=linear", f"--set=observation={observation}")
        return self.native(*keys, *flags, envs=envs, threads=threads)

    def learning_gun(self, gun: str) -> float:
        return self.native(f"--set=shooter={gun}", "--warmup", 5000, seconds=5.0)

    def from_python(self, kind: str, envs: int | str = ENVS) -> float:
        return float(self._python(HERE / "step_rate.py", kind, envs))

    def decisions(self) -> float:
        """Those of the shipped policy in the league."""
        with tempfile.TemporaryDirectory() as folder:
            flags = ("--agents", "learned", "--set=shooter=linear", "--set=rounds=2", "--out", folder)
            result = self._json("sidestep", "eval", "--battles", 20, "--threads", 1, *flags)
        return 1e6 / float(result["timing"]["microseconds_per_decision"]["learned"])

    def trainer(self) -> float:
        with tempfile.TemporaryDirectory() as folder:
            trained = self._json("sidestep-train", "--minutes", 0.1, "--threads", 2, "--out", folder)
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
        return subprocess.run(
            words, env=os.environ | own, check=True, stdout=subprocess.PIPE, text=True
        ).stdout
