"""Which keys steer the dodger, in the form that Gymnasium's ``play`` takes."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sidestep._errors import RefusedError

# The arrows by SDL's key codes, so that this needs no pygame, and the letters that do the same.
_UP = {0x4000_0052, ord("w")}
_DOWN = {0x4000_0051, ord("s")}
_LEFT = {0x4000_0050, ord("a")}
_RIGHT = {0x4000_004F, ord("d")}
#: The arena's actions, as steps up and to the right.
_MOVES = [(0, 0), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]

KeysToAction = dict[tuple[int, ...] | str, Any]


class Controls(NamedTuple):
    """What the keys do under one kind of action."""

    help: str
    #: The action for a push up and a push to the right, each of which is -1, 0 or 1.
    action: Callable[[int, int], Any]

    def keys_to_action(self) -> KeysToAction:
        """Every combination of keys, since ``play`` takes action 0 for any other, and a duel's reverses."""
        keys = sorted(_UP | _DOWN | _LEFT | _RIGHT)
        combinations = (
            held for count in range(len(keys) + 1) for held in itertools.combinations(keys, count)
        )
        # `play` refuses an empty tuple, but reads an empty string as no key.
        return {
            held or "": self.action(_push(held, _UP, _DOWN), _push(held, _RIGHT, _LEFT))
            for held in combinations
        }


_TANK = "Up and Down drive, Left and Right turn"
_DUEL = {
    "drive": Controls(_TANK, lambda up, right: 3 * (up + 1) + right + 1),
    "continuous": Controls(_TANK, lambda up, right: np.array([up, right], np.float32)),
    "orbit": Controls("Right circles clockwise, Left the other way", lambda _, right: 1 - right),
}
_ARENA = Controls(
    "Run to the green goal by the arrows. Red pits kill", lambda up, right: _MOVES.index((up, right))
)


def controls(game: str, config: dict[str, Any]) -> Controls:
    """Those of `game` under `config`."""
    if game == "duel":
        return _DUEL[config["action"]]
    if game == "arena":
        return _ARENA
    raise RefusedError(f"the game `{game}` has no keys to play it by; allowed: duel, arena")


def _push(held: tuple[int, ...], toward: set[int], away: set[int]) -> int:
    return bool(toward.intersection(held)) - bool(away.intersection(held))
