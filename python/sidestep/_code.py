"""What a callable is, apart from its name and from what it has learned."""

import contextlib
import dis
import functools
import inspect
from types import CodeType, FunctionType
from typing import Any

_PLAIN = (bool, int, float, complex, str, bytes, type(None))


def describe(player: Any) -> Any:
    """Its code and its settings: defaults, given arguments, and the constants and helpers that it reads."""
    return _callable(player, set())


def _callable(thing: Any, seen: set[FunctionType]) -> Any:
    if isinstance(thing, functools.partial):
        return [_callable(thing.func, seen), _value(thing.args, seen), _named(thing.keywords, seen)]
    if isinstance(thing, FunctionType):
        return _function(thing, seen)
    if inspect.ismethod(thing):
        return [_callable(thing.__func__, seen), _callable(thing.__self__, seen)]
    methods = dict(inspect.getmembers(type(thing), inspect.isfunction))
    # Of an object's attributes, only those that its constructor takes are settings.
    taken = inspect.signature(methods["__init__"]).parameters if "__init__" in methods else ()
    settings = {name: getattr(thing, name, getattr(thing, f"_{name}", None)) for name in taken}
    return [[[name, _function(method, seen)] for name, method in methods.items()], _named(settings, seen)]


def _function(function: FunctionType, seen: set[FunctionType]) -> Any:
    if function in seen:
        return function.__name__
    seen.add(function)
    code = function.__code__
    scope = {name: function.__globals__[name] for name in code.co_names if name in function.__globals__}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # It has no value yet.
            scope[name] = cell.cell_contents
    # A variable that it assigns to is its memory, and a library's function is no part of it.
    stores = ("STORE_GLOBAL", "STORE_DEREF")
    assigned = {step.argval for step in dis.get_instructions(function) if step.opname in stores}
    foreign = {name for name, value in scope.items() if _is_foreign(value, function)}
    read = {name: scope[name] for name in scope.keys() - assigned - foreign}
    defaults = [_value(function.__defaults__, seen), _named(function.__kwdefaults__ or {}, seen)]
    return [_value(code, seen), defaults, _named(read, seen)]


def _is_foreign(value: Any, user: FunctionType) -> bool:
    return isinstance(value, FunctionType) and value.__module__ != user.__module__


def _named(values: dict[str, Any], seen: set[FunctionType]) -> Any:
    return [[name, _value(values[name], seen)] for name in sorted(values)]


def _value(value: Any, seen: set[FunctionType]) -> Any:
    """Anything that can change as it plays, such as a list or an array, is left out."""
    if isinstance(value, CodeType):
        return [value.co_code.hex(), value.co_names, _value(value.co_consts, seen)]
    if isinstance(value, FunctionType | functools.partial):
        return _callable(value, seen)
    if isinstance(value, tuple):
        return [_value(item, seen) for item in value]
    if isinstance(value, frozenset):
        # The order of a set differs from one process to the next.
        return sorted(repr(_value(item, seen)) for item in value)
    return repr(value) if isinstance(value, _PLAIN) else None
