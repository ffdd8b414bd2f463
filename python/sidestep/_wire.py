"""Messages as frames: a JSON header, then the bytes of each array."""

import json
import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import zmq
from numpy.typing import NDArray

from sidestep._errors import RefusedError

PROTOCOL = 1

Array = NDArray[Any]
Arrays = dict[str, Array]

# `dtype.name` takes microseconds.
_NAMES = {np.dtype(name): name for name in ("bool", "uint8", "int64", "uint64", "float32", "float64")}
# An array of more elements is used where ZeroMQ put it. Smaller frames may be misaligned.
_MOST_COPIED = 16384


def plain(value: Any) -> Any:
    """`value` as JSON can hold it, for the server to judge."""
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if value is None or isinstance(value, str | int | float):
        return value
    raise RefusedError(f"{value!r:.80} cannot be a setting; allowed: numbers, strings, and lists of them")


def encode(header: dict[str, Any], arrays: Arrays) -> list[bytes]:
    """The frames of a request."""
    listed = [
        {"name": name, "dtype": _NAMES[array.dtype], "shape": array.shape} for name, array in arrays.items()
    ]
    header = {"protocol": PROTOCOL, **header, "arrays": listed}
    return [json.dumps(header).encode(), *(array.tobytes() for array in arrays.values())]


def receive_array(socket: zmq.Socket[bytes], entry: dict[str, Any]) -> Array:
    """The next frame, as an aligned, writable array that no later message touches."""
    if math.prod(entry["shape"]) > _MOST_COPIED:
        frame: Any = socket.recv(copy=False)
        return np.ndarray(entry["shape"], entry["dtype"], frame)
    array = np.empty(entry["shape"], entry["dtype"])
    socket.recv_into(array.data)
    return array
