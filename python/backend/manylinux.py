"""Maturin's build backend, but with wheels that install on an older Linux than the one that built them.

Under pip or uv, maturin links with the machine's glibc, and tags the wheel `linux_x86_64`. With `--zig` it
links with the oldest glibc that Rust supports, and puts the C++ library that ZeroMQ needs into the binary.
Given a bare `--compatibility`, it checks what the binary needs, and tags the wheel to match.
"""

import os
import platform
import sys

from maturin import *  # noqa: F403

_has_glibc = platform.libc_ver()[0] == "glibc"
os.environ.setdefault("MATURIN_PEP517_ARGS", "--compatibility --zig" if _has_glibc else "--compatibility")
# Zig is a package of this Python, which need not be the `python3` on the path.
os.environ.setdefault("CARGO_ZIGBUILD_PYTHON_PATH", sys.executable)
os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
