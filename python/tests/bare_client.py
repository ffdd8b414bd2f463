"""A client made from docs/protocol.md alone, with nothing but pyzmq.

It speaks protocol 1, and every later release must keep it working as it is.
"""

import itertools
import json
import struct

import zmq

CODES = {"bool": "?", "uint8": "B", "int64": "q", "uint64": "Q", "float32": "f", "float64": "d"}


class Refusal(Exception):
    def __init__(self, kind, message):
        super().__init__(f"{kind}: {message}")


class Client:
    def __init__(self, endpoint, kind=zmq.DEALER):
        self.socket = zmq.Context.instance().socket(kind)
        self.socket.linger, self.socket.rcvtimeo = 0, 30_000
        self.socket.connect(endpoint)
        self.ids = itertools.count()

    def frames(self, op, arrays=(), **keys):
        """A request. Each array is its name, its type, its shape and its flat values."""
        listed = [{"name": name, "dtype": dtype, "shape": shape} for name, dtype, shape, _ in arrays]
        header = {"protocol": 1, "id": next(self.ids), "op": op, "arrays": listed, **keys}
        data = [struct.pack(f"<{len(values)}{CODES[dtype]}", *values) for _, dtype, _, values in arrays]
        return [json.dumps(header).encode(), *data]

    def exchange(self, frames):
        """The reply's header, with each array's flat values under its name."""
        self.socket.send_multipart(frames)
        header, *data = self.socket.recv_multipart()
        reply = json.loads(header)
        for array, frame in zip(reply["arrays"], data, strict=True):
            reply[array["name"]] = [one for (one,) in struct.iter_unpack(f"<{CODES[array['dtype']]}", frame)]
        return reply

    def call(self, op, arrays=(), **keys):
        frames = self.frames(op, arrays, **keys)
        reply = self.exchange(frames)
        assert reply["id"] == json.loads(frames[0])["id"]
        if "error" in reply:
            raise Refusal(**reply["error"])
        return reply

    def close(self):
        self.socket.close()
