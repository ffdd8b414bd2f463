"""A Ray cluster that stays on this machine."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any
from unittest import mock

import ray


@contextlib.contextmanager
def local_cluster(**keywords: Any) -> Iterator[None]:
    """Ray on loopback alone, with no dashboard and no call to any other host. Keywords go to ``ray.init``."""
    # Imported late, so that a change in these private modules cannot break work on a real cluster.
    from ray._private import node, ray_constants

    with (
        mock.patch.dict(os.environ, RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0"),
        # Ray read that first variable as it was imported.
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Or under `uv run` each worker would build the project again.
        mock.patch.object(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False),
        # Even with the dashboard and usage statistics off, this process asks the clouds' metadata
        # servers where it is. No setting stops it, and it has no other job.
        mock.patch.object(node.Node, "start_api_server"),
    ):
        ray.init("local", include_dashboard=False, **keywords)
        try:
            yield
        finally:
            ray.shutdown()
