"""Writes the snapshots, pickles and records that are missing. `make.sh` runs this under the release."""

import pickle
from contextlib import closing

import numpy as np
import seats
from playback import play, record, record_path
from states import DEEP, GUN, HERE, PICKLED, STATES, Keys, Snapshot


def take(snapshot: Snapshot, steps: int, keys: Keys) -> bytes:
    """Plays at least `steps`, and then on to a moment at which bullets fly in every environment."""
    with closing(snapshot.blank(**keys)) as envs:
        envs.reset(seed=0)
        for step, shown in enumerate(play(envs, 2 * steps)):
            # In `gun` the learner is not fired at, and its own bullets fly at almost every step.
            has_bullets = snapshot.env_id == GUN or shown["true_bullets"][:, 0].any(axis=1).all()
            if step >= steps and has_bullets:
                return bytes(envs.snapshot())
    raise RuntimeError(f"{snapshot.file} never has bullets in every environment")


def main() -> None:
    for snapshot, (steps, keys) in DEEP.items():
        if not (HERE / snapshot.file).exists():
            (HERE / snapshot.file).write_bytes(take(snapshot, steps, keys))
    for pickled, snapshot in PICKLED.items():
        if not (HERE / pickled.file).exists():
            with closing(snapshot.open()) as envs:
                (HERE / pickled.file).write_bytes(pickle.dumps(envs))
    for file, (make, _) in seats.FORMS.items():
        if not (HERE / file).exists():
            with closing(make()) as env:
                env.reset(seed=0)
                seats.watch(file, env)
                (HERE / file).write_bytes(pickle.dumps(env))
                np.savez_compressed(record_path(file), observations=seats.watch(file, env))
    for state in STATES:
        if not record_path(state.file).exists():
            with closing(state.open()) as env:
                np.savez_compressed(record_path(state.file), **record(env))


if __name__ == "__main__":
    main()
