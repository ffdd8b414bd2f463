"""Generated guns, from Python."""

import pickle
import re

import numpy as np
import sidestep
from helpers import DUEL, assert_same, play


def test_context_names_each_battles_gun_with_its_seed(make_vec):
    envs = make_vec(DUEL, 8, shooter="generated", gun_seeds=[10, 14], context=True, max_turns=5)
    names = set(envs.reset(seed=0)[1]["shooter"])
    for *_, info in play(envs, 100):
        names.update(info["shooter"])
    assert names == {f"generated:seed={seed}" for seed in range(10, 14)}


def test_a_snapshot_and_a_pickle_hold_the_guns(make_vec, closing):
    envs = make_vec(DUEL, 24, shooter="generated", context=True, episode="battle")
    envs.reset(seed=0)
    play(envs, 150)
    restored = make_vec(DUEL, 24, context=True)
    restored.restore(envs.snapshot())
    unpickled = closing(pickle.loads(pickle.dumps(envs)))
    expected = play(envs, 200)
    assert re.fullmatch(r"generated:seed=\d+", expected[-1][-1]["shooter"][0])
    for copy in restored, unpickled:
        assert_same(play(copy, 200), expected)


def test_a_callable_plays_the_battles_of_unseen_that_a_built_in_agent_does():
    def stand_still(observations):
        return np.full(len(observations), 4)

    result = sidestep.evaluate(["still", stand_still], suite="unseen", rounds=1, max_turns=120)
    built_in, called = (cell["battles"] for cell in result["cells"])
    assert len(built_in) == 100
    assert called == built_in
