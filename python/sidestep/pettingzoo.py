"""``Versus-v0`` with both seats outside, for PettingZoo. It needs the extra ``sidestep[pettingzoo]``."""

from typing import Any

from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from sidestep._parallel import ParallelEnv
from sidestep._seats import SeatsEnv
from sidestep._turns import TurnEnv

__all__ = ["ParallelEnv", "SeatsEnv", "TurnEnv", "env", "parallel_env", "raw_env", "vector_env"]


def parallel_env(**keywords: Any) -> ParallelEnv:
    """One duel between the agents ``"red"`` and ``"blue"``. It takes the keywords of ``Versus-v0``."""
    return ParallelEnv(**keywords)


def env(**keywords: Any) -> Any:
    """The same duel in PettingZoo's turn-based form, with its check on the order of calls."""
    return OrderEnforcingWrapper(TurnEnv(**keywords))


def raw_env(**keywords: Any) -> TurnEnv:
    """`env` without that check."""
    return TurnEnv(**keywords)


def vector_env(duels: int = 1, **keywords: Any) -> SeatsEnv:
    """Many of them at the vector environment's speed, with a row for each robot."""
    return SeatsEnv(duels, **keywords)
