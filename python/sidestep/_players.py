"""Who plays in a league, from the ways that users give them."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sidestep._errors import RefusedError
from sidestep._policies import split_list
from sidestep._wire import Array, is_list, plain

#: From a batch of observations to actions, or from a batch of percepts to aims.
Function = Callable[[Array], ArrayLike]
Policy = str | os.PathLike[str] | Function
Policies = Policy | Sequence[Policy] | Mapping[str, Policy | Sequence[Policy]]
Shooter = str | os.PathLike[str] | Function
Shooters = Shooter | Sequence[Shooter] | Mapping[str, Shooter]
#: Callable guns by name.
Guns = dict[str, Function]

#: What callables are called that were given no name.
POLICY, GUN = "policy", "gun"


class Entrant(NamedTuple):
    """A policy, with the name that it was given, if any."""

    name: str | None
    policy: Policy
    #: Its place among the training seeds that share its name, if it is one of those.
    run: int | None = None

    def file(self) -> "Entrant | None":
        """This as the name to show and the bare path, if it is a policy's file."""
        text = "" if callable(self.policy) else os.fspath(self.policy).strip()
        if not text.lower().endswith(".safetensors"):
            return None
        if os.path.isfile(text):
            return Entrant(self.name or text, text)
        label, _, path = (part.strip() for part in text.partition("="))
        return Entrant(self.name or label, path) if os.path.isfile(path) else None


def entrants(policy: Policies, name: str | None) -> list[Entrant]:
    """Each policy with its name."""
    if name is not None and _is_several(policy):
        raise RefusedError("`name` is for one policy; name several by the keys of a dictionary")
    given = []
    for label, one in _labelled(policy):
        if label is not None and not callable(one) and is_list(one) and len(one) > 0:
            given += [Entrant(label, seed, run) for run, seed in enumerate(one)]
        else:
            given.append(Entrant(_text(name) if name is not None else label, one))
    if not given:
        raise RefusedError("there is no policy to play; give at least one")
    for label, one, _ in given:
        _check_policy(label, one)
    names = [label or (POLICY if callable(one) else str(one)) for label, one, run in given if not run]
    if twice := [name for name in names if names.count(name) > 1]:
        raise RefusedError(f"two policies are named `{twice[0]}`; name them by the keys of a dictionary")
    return given


def shooter_list(shooters: Shooters) -> tuple[list[str], Guns]:
    """The shooters as a config lists them, and the callables among them by name."""
    if isinstance(shooters, str):
        return split_list(shooters), {}
    texts: list[str] = []
    guns: Guns = {}
    for label, one in _labelled(shooters.tolist() if isinstance(shooters, np.ndarray) else shooters):
        one = os.fsdecode(one) if isinstance(one, os.PathLike) else one
        if not (callable(one) or isinstance(one, str)):
            raise RefusedError(f"a shooter cannot be {one!r:.80}; allowed: a name or a callable, or a path")
        if callable(one):
            texts.append(GUN if label is None else _label(label, "a gun's name"))
            guns[texts[-1]] = one
        elif label is None or label == one:
            texts.append(one)
        else:
            texts.append(_label(label, "a shooter's name") + "=" + one)
    if twice := [name for name in guns if texts.count(name) > 1]:
        raise _named_twice(twice[0])
    return texts, guns


def with_own_guns(shooters: Any, guns: Guns) -> Any:
    """A config's `shooters`, with the spec ``NAME=own`` for each callable, which joins `guns`."""
    if not any(callable(one) for _, one in _labelled(shooters)):
        return shooters
    texts, callables = shooter_list(shooters)
    for name, gun in callables.items():
        known = guns.setdefault(name, gun)
        # Each mention of a method makes a new object.
        if not (known is gun or (inspect.ismethod(known) and known == gun)):
            raise _named_twice(name)
    return [f"{text}=own" if text in callables else text for text in texts]


def _named_twice(name: str) -> RefusedError:
    return RefusedError(f"two shooters are named `{name}`; name them by the keys of a dictionary")


def _is_several(players: Any) -> bool:
    return not callable(players) and (isinstance(players, Mapping) or is_list(players))


def _labelled(players: Any) -> list[tuple[str | None, Any]]:
    """One player, a list of them or a dictionary by name, as pairs."""
    if not _is_several(players):
        return [(None, players)]
    if isinstance(players, Mapping):
        return [(_text(label), one) for label, one in players.items()]
    return [(None, one) for one in players]


def _check_policy(name: str | None, policy: Any) -> None:
    if callable(policy):
        if name is not None and not name.strip():
            raise RefusedError(f"`name` cannot be {name!r}; allowed: a text that is not blank")
    elif not (isinstance(policy, str | os.PathLike) and isinstance(os.fspath(policy), str)):
        raise RefusedError(f"a policy cannot be {policy!r:.80}; allowed: a name, a path or a callable")
    elif name is not None:
        _label(name, "`name`")


def _label(label: str, what: str) -> str:
    """`label` as it can stand before an ``=`` in a list of players."""
    if not label.strip() or set(label) & set(",:="):
        raise RefusedError(f"{what} cannot be {label!r:.80}; allowed: a text without , : or =")
    return label.strip()


def _text(label: Any) -> str:
    return str(plain(str(label)))
