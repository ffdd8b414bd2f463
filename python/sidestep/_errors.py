"""What this package raises."""

import gymnasium


class SidestepError(Exception):
    """The base of every error of this package."""


class RefusedError(SidestepError, ValueError):
    """Bad input, or input past a limit. Nothing has changed."""


class UnknownKeyword(RefusedError, TypeError):
    """In Python's own words, by which libraries such as TorchRL find out what an environment takes."""


class GunError(RefusedError):
    """A callable gun has failed in the middle of a step, so the environments need a reset."""


class ResetNeeded(SidestepError, gymnasium.error.ResetNeeded, RuntimeError):
    """The environments cannot be stepped until they are reset."""


class ServerError(SidestepError, ConnectionError, RuntimeError):
    """The server cannot be reached, has died, or has lost these environments."""


class ServerTimeout(ServerError, TimeoutError):
    """The server did not answer in time."""
