"""Messages as frames: a JSON header, then the bytes of each array."""

import json
import math
import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import zmq
from numpy.typing import NDArray

from sidestep._errors import RefusedError, ResetNeeded, ServerError, SidestepError

PROTOCOL = 1

Array = NDArray[Any]
Arrays = dict[str, Array]
Message = tuple[dict[str, Any], Arrays]
#: A step as Gymnasium's vectors return it, with only the counts in its `info`, and the arrays for the rest.
Outcome = tuple[tuple[Array, Array, Array, Array, dict[str, Any]], Arrays]

# `dtype.name` takes microseconds.
_NAMES = {np.dtype(name): name for name in ("bool", "uint8", "int64", "uint64", "float32", "float64")}
# An array of more elements is used where ZeroMQ put it. Smaller frames may be misaligned.
_MOST_COPIED = 16384
# A server cannot say which request it refuses if it cannot read the header. So what it could not read
# is refused here: a longer one, a deeper one, a number past a float's range, and a text that is not Unicode.
_LONGEST_HEADER = 16 << 20
_DEEPEST = 16
_ERRORS: dict[str, type[SidestepError]] = {
    "invalid": RefusedError,
    "limit": RefusedError,
    "reset-needed": ResetNeeded,
}


def plain(value: Any, depth: int = 0) -> Any:
    """`value` as JSON can hold it, for the server to judge."""
    if depth > _DEEPEST:
        raise RefusedError(f"a setting is nested too deeply; allowed: {_DEEPEST} levels")
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value).encode(errors="backslashreplace").decode()
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist(), depth + 1)
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(item, depth + 1) for key, item in value.items()}
    if is_list(value):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if isinstance(value, int) and value.bit_length() > sys.float_info.max_exp - 1:
        return f"a number of {value.bit_length()} bits"
    if value is None or isinstance(value, int | float):
        return value
    raise RefusedError(f"{value!r:.80} cannot be a setting; allowed: numbers, strings, and lists of them")


def is_list(value: Any) -> bool:
    """Whether `value` is a list of any kind, such as a tuple or Hydra's."""
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray | memoryview)


def encode(header: dict[str, Any], arrays: Arrays, part: int | None) -> list[bytes]:
    """The frames of a request, with its arrays in parts of `part` bytes if that is given."""
    listed = [
        {"name": name, "dtype": _NAMES[array.dtype], "shape": array.shape} for name, array in arrays.items()
    ]
    header = {"protocol": PROTOCOL, **header, "arrays": listed, **({"in_parts": True} if part else {})}
    frames = [json.dumps(header).encode()]
    if len(frames[0]) > _LONGEST_HEADER:
        raise RefusedError(f"the header has {len(frames[0])} bytes; allowed: {_LONGEST_HEADER}")
    for array in arrays.values():
        whole = array.tobytes()
        frames += _parts(whole, part) if part else [whole]
    return frames


def receive_arrays(socket: zmq.Socket[bytes], header: dict[str, Any], part: int | None) -> Arrays:
    """The frames that follow `header`, as aligned, writable arrays that no later message touches."""
    arrays: Arrays = {}
    for entry in header["arrays"]:
        if not part and math.prod(entry["shape"]) > _MOST_COPIED:
            frame: Any = socket.recv(copy=False)
            arrays[entry["name"]] = np.ndarray(entry["shape"], entry["dtype"], frame)
            continue
        arrays[entry["name"]] = array = np.empty(entry["shape"], entry["dtype"])
        whole = array.reshape(-1).view(np.uint8).data
        for place in _parts(whole, part) if part else [whole]:
            socket.recv_into(place)
    return arrays


def raise_refusal(header: dict[str, Any]) -> None:
    """Raises the error that a reply holds, if any."""
    if error := header.get("error"):
        raise _ERRORS.get(error["kind"], ServerError)(error["message"])


def _parts(whole: Any, part: int) -> list[Any]:
    """The last is shorter than `part`, even if that leaves it empty."""
    return [whole[start : start + part] for start in range(0, len(whole) + 1, part)]
