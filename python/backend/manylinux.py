"""Maturin's build backend, but with wheels that PyPI takes.

Under pip or uv, maturin tags a wheel `linux_x86_64`. Given a bare `--compatibility`, it checks which
libraries the binary needs, and gives it the oldest manylinux tag that is true.
"""

import os

from maturin import *  # noqa: F403

os.environ.setdefault("MATURIN_PEP517_ARGS", "--compatibility")
os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
