"""A program written against the first release. Every later one must run it as it is."""

import copy
import tempfile

import gymnasium as gym
import sidestep

for env_id, keys in [
    ("sidestep/Duel-v0", {"shooter": "guess-factor"}),
    ("sidestep/Arena-v0", {"hunters": 2}),
]:
    with gym.make(env_id, render_mode="rgb_array", **keys) as env:
        env.reset(seed=0)
        env.step(env.action_space.sample())
        assert env.render().shape == (480, 640, 3)

    envs = gym.make_vec(
        env_id, num_envs=3, threads=1, timeout=60, autoreset_mode=gym.vector.AutoresetMode.SAME_STEP,
        true_bullets=True, percept=True, max_turns=1, run=7, **keys,
    )  # fmt: skip
    batch = envs.unwrapped
    first, info = envs.reset(seed=[1, 2, 3])
    assert first.shape == (3, len(batch.fields))
    assert info["percept"].shape == (3, len(batch.percept_fields))
    assert first[:, batch.field(batch.fields[0])].size == 3
    saved = batch.snapshot()
    batch.configure(episode="battle")
    *_, truncated, info = envs.step(envs.action_space.sample())
    assert truncated.all()
    assert {"shots", "hits", "damage", "goals"} <= info["final_info"].keys()
    assert (batch.restore(saved)[0] == first).all()
    copy.deepcopy(envs).close()
    envs.close()

with tempfile.TemporaryDirectory() as out, tempfile.TemporaryDirectory() as record:
    agents = {"mine": lambda observations: [4] * len(observations), "theirs": "surfer:flattener=off"}
    result = sidestep.evaluate(
        agents, shooters=["linear"], battles=2, seed=1, rounds=1, out=out, record=record
    )
assert {"format", "version", "config", "cells", "ranking", "timing"} <= result.keys()
assert {"agent", "shooter", "shots", "hits", "hit_rate", "hit_rate_ci", "battles"} <= result["cells"][
    0
].keys()
assert [place["agent"] for place in result["ranking"]] == ["theirs", "mine"]
