"""The stored pickles of PettingZoo's three forms, and a script that plays each."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sidestep import pettingzoo

#: An odd count of steps leaves the turn-based form holding red's action.
STEPS = 65


def _parallel(env: Any, action: NDArray[Any]) -> Any:
    return env.step(dict.fromkeys(env.agents, action))[0]["red"]


def _in_turns(env: Any, action: NDArray[Any]) -> Any:
    env.step(action)
    return env.observe("red")


def _vector(env: Any, action: NDArray[Any]) -> Any:
    return env.step(np.array([action, action]))[0][0]


#: For each file, what makes its form, and what takes one step of that and returns red's observation.
FORMS: dict[str, tuple[Callable[[], Any], Callable[[Any, NDArray[Any]], Any]]] = {
    "states-2/seats-parallel.pickle": (pettingzoo.parallel_env, _parallel),
    "states-2/seats-in-turns.pickle": (pettingzoo.env, _in_turns),
    "states-2/seats-vector.pickle": (lambda: pettingzoo.vector_env(1), _vector),
}


def watch(file: str, env: Any) -> NDArray[np.float32]:
    """Plays the script, and returns red's observation after every eighth step."""
    _, step = FORMS[file]
    seen = [np.float32(step(env, np.array([count // 13 * 7 % 9, 10, 0]))) for count in range(STEPS)]
    return np.array(seen[::8])
