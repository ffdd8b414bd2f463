"""Gymnasium environments about dodging bullets.

Importing this package registers ``sidestep/Duel-v0``, ``sidestep/Arena-v0``, ``sidestep/Gun-v0`` and
``sidestep/Versus-v0``.
"""

import importlib
from types import ModuleType

import gymnasium

from sidestep._env import Env
from sidestep._errors import RefusedError, ResetNeeded, ServerError, ServerTimeout, SidestepError
from sidestep._evaluate import evaluate
from sidestep._vector import VectorEnv

__all__ = [
    "Env",
    "RefusedError",
    "ResetNeeded",
    "ServerError",
    "ServerTimeout",
    "SidestepError",
    "VectorEnv",
    "evaluate",
]
__version__ = "0.3.0"

for _game in ("duel", "arena", "gun", "versus"):
    gymnasium.register(
        f"sidestep/{_game.title()}-v0",
        entry_point="sidestep:Env",
        vector_entry_point="sidestep:VectorEnv",
        kwargs={"game": _game},
    )


def __getattr__(name: str) -> ModuleType:
    """Imports a submodule when it is first used, since an extra's library is large and may be absent."""
    if name in ("benchmark", "pettingzoo", "ray", "sb3"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
