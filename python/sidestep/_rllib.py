"""What RLlib's env runners need of a batch."""

from typing import Any

import gymnasium


class RunnerSeeds(gymnasium.vector.VectorWrapper):
    """Takes a seed as an env runner means it: as the start of a stream that is its own."""

    _last_seed: int | None = None

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        if not isinstance(seed, int):
            return self.env.reset(seed=seed, options=options)
        # A runner that samples whole episodes passes its seed to every reset. Obeying it would replay
        # the same few starts for ever, against guns that have learned nothing.
        if seed == self._last_seed:
            return self.env.reset(options=options)
        self._last_seed = seed
        # Runners have consecutive seeds, so s + i would give neighbours the same episodes.
        return self.env.reset(seed=seed << 32, options=options)
