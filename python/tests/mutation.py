"""Seeded damage to documents and to text, for test_fuzz.py."""

import contextlib
import math
import re
from collections import defaultdict

#: The edges of every width of integer, and of what the games allow.
INTEGERS = [0, 1, -1, 2, 45, 125, 127, -128, 255, 4096, 65535, 1_999_999, 2**31, 2**32 - 1, 2**63, 2**64 - 1]
FLOATS = [0.0, -0.0, 1e-300, 1e-9, -1.0, 3.0, 9999.0, 1e9, -1e17, 3e38, 1e308, math.inf, -math.inf, math.nan]
STRANGERS = [None, True, "", "é\0", "x" * 300, [], [[]], [0, 0], {}, {"": 0}, 0, -1, 0.5]


def places(document):
    """Each container and key within `document`, by the kind of thing that is there.

    The items of a list are one kind, so a gun's thousands of memories hide no lone field.
    """
    found = defaultdict(list)

    def visit(container, kind):
        for key in container if isinstance(container, dict) else range(len(container)):
            inner = f"{kind}.{key}" if isinstance(container, dict) else f"{kind}[]"
            found[inner].append((container, key))
            if isinstance(container[key], dict | list):
                visit(container[key], inner)

    visit(document, "")
    return found


def near_miss(rng, value):
    """Mostly another value of the same type, since that is what gets past a decoder."""
    if rng.random() < 0.05:
        return rng.choice(STRANGERS)
    match value:
        case bool():
            return not value
        case int():
            return rng.choice([*INTEGERS, value ^ 1, value // 2, min(2 * value, 2**64 - 1)])
        case float():
            return rng.choice([*FLOATS, -value, value + 1, value * 100])
        case str():
            return damaged_text(rng, value.encode()).decode(errors="replace")
        case bytes():
            return rng.randbytes(len(value))
        case list():
            return rng.choice([[], value[:1], value[1:], value[::-1], value * 2, value + value[-1:]])
        case dict() if value:
            dropped = rng.choice(list(value))
            return {key: item for key, item in value.items() if key != dropped}
    return rng.choice(STRANGERS)


def edges(value):
    """The few values of its type that are likeliest to do harm."""
    match value:
        case bool():
            return [not value]
        case int():
            return [0, 255, 2**32 - 1]
        case float():
            return [0.0, 1e17, math.nan]
        case list() if value:
            return [[], value * 2]
    return []


@contextlib.contextmanager
def replaced(container, key, value, kind):
    """Puts `value` in a place for a while, and names it in any failure."""
    before, container[key] = container[key], value
    try:
        with blaming(f"{kind} = {value!r:.80}"):
            yield
    finally:
        container[key] = before


@contextlib.contextmanager
def damage(rng, found):
    """Changes one to three of the `found` places for a while."""
    kinds = rng.sample(list(found), k=min(rng.choice([1, 1, 2, 3]), len(found)))
    with contextlib.ExitStack() as stack:
        for kind in kinds:
            container, key = rng.choice(found[kind])
            stack.enter_context(replaced(container, key, near_miss(rng, container[key]), kind))
        yield


@contextlib.contextmanager
def blaming(cause):
    """Adds `cause` to the message of any failure."""
    try:
        yield
    except Exception as error:
        error.add_note(f"with {cause}")
        raise


def damaged_text(rng, text):
    """`text` with a number, a byte or a stretch of it changed."""
    start = rng.randint(0, len(text))
    end = start + rng.choice([0, 1, 1, 1, 10, len(text)])
    numbers = list(re.finditer(rb"\d+(\.\d+)?", text))
    if numbers and rng.random() < 0.4:
        # The first are a header's, and matter most.
        number = rng.choice(numbers[: rng.choice([4, len(numbers)])])
        return text[: number.start()] + str(rng.choice(INTEGERS + FLOATS)).encode() + text[number.end() :]
    filling = [b"", b"\n", b"\r", b"\t", b" ", "é".encode(), rng.randbytes(1), text[start:end] * 2]
    filling += [bytes([rng.choice(text)]) * (min(end, len(text)) - start)] * 4 if text else []
    return text[:start] + rng.choice(filling) + text[end:]
