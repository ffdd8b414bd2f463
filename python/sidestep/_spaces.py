"""A server's description of its spaces as Gymnasium's, and users' actions as the wire's."""

import functools
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from sidestep._errors import RefusedError
from sidestep._wire import Array, Arrays


def share_fields(description: dict[str, Any]) -> None:
    """Has like environments share one list of fields, which is most of what each would keep here."""
    description["fields"] = _fields(tuple(tuple(field.items()) for field in description["fields"]))


@functools.lru_cache(maxsize=16)
def _fields(items: tuple[tuple[tuple[str, Any], ...], ...]) -> list[dict[str, Any]]:
    return [dict(field) for field in items]


def observation_space(description: dict[str, Any]) -> spaces.Space[Any]:
    """The space of one environment's observations."""
    low, high = ([field[end] for field in description["fields"]] for end in ("low", "high"))
    return spaces.Box(np.array(low, np.float32), np.array(high, np.float32))


def action_space(description: dict[str, Any]) -> spaces.Space[Any]:
    """The space of one environment's actions."""
    space = description["action_space"]
    if "parts" in space:
        return spaces.MultiDiscrete(space["parts"])
    if space["kind"] == "discrete":
        return spaces.Discrete(space["choices"])
    return spaces.Box(-1.0, 1.0, (space["axes"],), np.float32)


def as_array(value: Any, what: str, allowed: str) -> Array:
    """`value` as an array of any type and shape."""
    try:
        return np.asarray(value)
    # Such as for a ragged list, or a tensor that is on a GPU or has a gradient.
    except (ValueError, TypeError, RuntimeError) as error:
        raise RefusedError(f"{what} cannot be {value!r:.80} ({error}); allowed: {allowed}") from None


def wire_actions(actions: ArrayLike, description: dict[str, Any]) -> Array:
    """`actions` in the type that the server takes, which checks their shape and range."""
    choices = description["action_space"].get("choices")
    parts = description["action_space"].get("parts")
    allowed = f"integers from 0 to {choices - 1}" if choices else "numbers from -1 to 1"
    if parts:
        allowed = f"a row of {len(parts)} integers for each environment, from 0 and below {parts}"
    array = as_array(actions, "the actions", allowed)
    kind = array.dtype.kind
    if not choices and kind in "biuf":
        return np.asarray(array.clip(-1.0, 1.0), np.float32)
    if kind not in "biuf":
        raise RefusedError(f"the actions cannot be {array!r:.80}; allowed: {allowed}")
    # The server would be sent another number for these.
    if kind == "f" or array.dtype == np.uint64:
        is_whole = (array == np.round(array)) & (np.abs(array) < 2**15)
        if not np.all(is_whole):
            env = np.argmin(is_whole)
            raise RefusedError(f"action {env} cannot be {array.flat[env]}; allowed: {allowed}")
    array = array.astype(np.int64, copy=False)
    return _joined(array, parts, allowed) if parts else array


def split_teacher_actions(arrays: Arrays, description: dict[str, Any]) -> None:
    """Puts any teacher's actions among `arrays` in their parts."""
    if parts := description["action_space"].get("parts"):
        for name in arrays.keys() & {"teacher_action", "final_teacher_action"}:
            arrays[name] = np.stack(np.unravel_index(arrays[name], parts, order="F"), axis=-1)


def _joined(actions: Array, parts: list[int], allowed: str) -> Array:
    """Each row of `actions` as the one number that the wire takes."""
    if actions.ndim != 2 or actions.shape[1] != len(parts):
        raise RefusedError(f"the actions cannot have the shape {actions.shape}; allowed: {allowed}")
    try:
        return np.asarray(np.ravel_multi_index(tuple(actions.T), parts, order="F"), np.int64)
    except ValueError:
        env = np.argmax(((actions < 0) | (actions >= parts)).any(axis=1))
        raise RefusedError(f"action {env} cannot be {actions[env].tolist()}; allowed: {allowed}") from None


def blank_actions(description: dict[str, Any]) -> Array:
    """Zeros in the type and shape of a step's actions."""
    space, count = description["action_space"], description["envs"]
    if space["kind"] == "discrete":
        return np.zeros(count, np.int64)
    return np.zeros((count, space["axes"]), np.float32)
