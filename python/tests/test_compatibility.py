"""What users wrote and stored with a release. The other formats are tested from Rust.

A golden future cannot show that a snapshot opens whole, since `./x golden` would also write the future of one
that has lost something. So each has a record of what the release showed on opening it, and over the next 64
steps, or 4 shots where a step is a shot. The present code must come close to that. The tests also take a
bullet, a wave or a memory out of a snapshot, and demand that its record shows the loss.
"""

import json
import pickle
import runpy

import futures
import numpy as np
import pytest
import seats
from helpers import changed
from playback import future, record, record_path
from states import HERE, STATES, Pickle

BY_FILE = {state.file: state for state in STATES}
#: How far last digits may carry each array of a record. Bullets and percepts are in pixels, and the rest is
#: of the order of 1.
TOLERANCES = {"observations": 1e-3, "rewards": 1e-3, "ends": 0, "true_bullets": 1e-2, "percept": 1e-2}
#: Last digits can tip a teacher between two actions that are about as good, in this share of the steps.
TIPPED_LABELS = 0.05


def departures(env, file):
    """The names of the arrays in which `env` departs from the release's record of `file`."""
    now = record(env)

    def agrees(name, released):
        if name == "teacher_action":
            return np.mean(np.abs(now[name] - released) > 1e-3) <= TIPPED_LABELS
        return np.allclose(now[name], released, rtol=0, atol=TOLERANCES[name], equal_nan=True)

    with np.load(record_path(file)) as arrays:
        return [name for name, released in arrays.items() if not agrees(name, released)]


def test_every_stored_state_is_tested():
    stored = [*HERE.rglob("*.bin"), *HERE.rglob("*.pickle")]
    assert {str(path.relative_to(HERE)) for path in stored} == BY_FILE.keys() | seats.FORMS.keys()


@pytest.mark.parametrize("file", BY_FILE)
def test_a_stored_state_shows_what_it_showed_in_the_release(closing, file):
    assert departures(closing(BY_FILE[file].open()), file) == []


@pytest.mark.parametrize("file", BY_FILE)
def test_a_stored_state_has_the_same_future_when_it_is_stored_again(closing, file):
    env = closing(BY_FILE[file].open())
    copy = closing(pickle.loads(pickle.dumps(env)))
    assert future(copy) == future(env)


@pytest.mark.parametrize("file", BY_FILE)
def test_a_stored_state_has_its_golden_future(closing, file):
    golden = json.loads(futures.FILE.read_text())
    assert future(closing(BY_FILE[file].open())) == golden[file], "if that is meant, run `./x golden`"


@pytest.mark.parametrize("file", seats.FORMS)
def test_a_stored_form_of_pettingzoo_plays_on_as_it_did_in_the_release(closing, file):
    with np.load(record_path(file)) as released:
        seen = seats.watch(file, closing(Pickle(file).open()))
        np.testing.assert_allclose(seen, released["observations"], rtol=0, atol=TOLERANCES["observations"])


def emptied(value):
    """The memories of `value`, with nothing left in their lists and their next entry at the start."""
    if isinstance(value, dict):
        return {key: 0 if key == "next" else emptied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [emptied(item) for item in value if isinstance(item, dict)]
    return value


def all_but_one(items):
    return items[:-1]


@pytest.mark.parametrize(
    ("name", "path", "loss"),
    [
        ("deep-surf", "1/env/game/world/Classic/0/bullets", all_but_one),
        ("deep-surf", "1/env/game/observer/Listener/surf/tracker/waves", all_but_one),
        ("deep-surf", "1/env/game/observer/Listener/models/memories", emptied),
        ("deep-waves", "2/env/game/shooter/gunner/gun/Pattern/trail/poses", lambda poses: poses[-10:]),
        ("deep-waves", "3/env/game/shooter/gunner/gun/Knn/habits", emptied),
        ("deep-waves", "4/env/game/observer/Waves/watcher/evidence/finds", all_but_one),
        ("deep-gun", "1/env/game/dodger/1/Script/Surfer/models/memories", emptied),
        (
            "deep-turns",
            "1/env/game/sight/watch/profile/memories/0",
            lambda memory: emptied(memory) | {"notes": []},
        ),
        ("deep-versus", "1/env/game/second/Robot/1/Halves/body/Script/Surfer/models/memories", emptied),
    ],
)
def test_a_record_shows_the_loss_of_a_bullet_a_wave_or_a_memory(closing, name, path, loss):
    file = f"states-2/{name}.bin"
    envs = closing(BY_FILE[file].blank())
    envs.restore(changed((HERE / file).read_bytes(), path, loss))
    assert departures(envs, file)


def test_a_program_of_the_first_release_still_runs():
    runpy.run_path(HERE / "client-1.py")
