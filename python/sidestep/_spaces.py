"""A server's description of its spaces as Gymnasium's, and users' actions as the wire's."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from sidestep._errors import RefusedError
from sidestep._wire import Array


def observation_space(description: dict[str, Any]) -> spaces.Space[Any]:
    """The space of one environment's observations."""
    low, high = ([field[end] for field in description["fields"]] for end in ("low", "high"))
    return spaces.Box(np.array(low, np.float32), np.array(high, np.float32))


def action_space(description: dict[str, Any]) -> spaces.Space[Any]:
    """The space of one environment's actions."""
    space = description["action_space"]
    if space["kind"] == "discrete":
        return spaces.Discrete(space["choices"])
    return spaces.Box(-1.0, 1.0, (space["axes"],), np.float32)


def wire_actions(actions: ArrayLike, description: dict[str, Any]) -> Array:
    """`actions` in the type that the server takes, which checks their shape and range."""
    array = np.asarray(actions)
    kind = array.dtype.kind
    if description["action_space"]["kind"] == "discrete":
        if kind in "iu" or (kind == "f" and np.all((array == np.round(array)) & (np.abs(array) < 2**15))):
            return array.astype(np.int64, copy=False)
        wanted = f"integers from 0 to {description['action_space']['choices'] - 1}"
    elif kind in "iuf":
        return np.asarray(array.clip(-1.0, 1.0), np.float32)
    else:
        wanted = "numbers from -1 to 1"
    raise RefusedError(f"the actions cannot be {array!r:.80}; allowed: {wanted}")
