"""Ranks a gun of one's own beside the built-in ones. It fires where the dodger most often ended up."""

import gymnasium as gym
import numpy as np
import sidestep

with gym.make("sidestep/Duel-v0", observation="percept") as env:
    COLUMNS = env.unwrapped.fields

POWER = 3.0
BULLET_SPEED = 20 - 3 * POWER
# The furthest from head-on that a dodger at top speed can get before a bullet reaches it.
ESCAPE_ANGLE = np.arcsin(8 / BULLET_SPEED)
# Aims as fractions of that angle, positive the way that the dodger is going.
FACTORS = np.linspace(-1, 1, 31)


class Gun:
    """One battle's memory. It follows an imagined shot, a wave, from every turn."""

    def __init__(self):
        # A row for each speed of the dodger across the line of fire.
        self.visits = np.zeros((3, len(FACTORS)))
        self.waves = []

    def aim(self, seen):
        enemy = np.array([seen["enemy_x"], seen["enemy_y"]])
        while self.waves and self.has_arrived(self.waves[0], enemy, seen["turn"]):
            _, origin, bearing, side, visits = self.waves.pop(0)
            offset = (np.arctan2(*(enemy - origin)) - bearing + np.pi) % (2 * np.pi) - np.pi
            visits += np.exp(-(((FACTORS - side * offset / ESCAPE_ANGLE) / 0.1) ** 2))

        across = seen["enemy_velocity"] * np.sin(seen["enemy_heading"] - seen["enemy_bearing"])
        side = 1 if across >= 0 else -1
        visits = self.visits[int(abs(across) / 3)]
        self.waves.append((seen["turn"], (seen["x"], seen["y"]), seen["enemy_bearing"], side, visits))
        return side * ESCAPE_ANGLE * FACTORS[visits.argmax()] if visits.any() else 0.0

    @staticmethod
    def has_arrived(wave, enemy, turn):
        fired, origin, *_ = wave
        return (turn - fired) * BULLET_SPEED >= np.hypot(*(enemy - origin))


class Guns:
    """What `evaluate` calls: a gun for each row."""

    def __init__(self):
        self.guns = {}

    def reset(self, round_starts, battle_starts):
        for row in np.flatnonzero(battle_starts):
            self.guns[row] = Gun()
        for row in np.flatnonzero(round_starts):
            self.guns[row].waves.clear()

    def __call__(self, percepts):
        rows = (dict(zip(COLUMNS, row, strict=True)) for row in percepts.tolist())
        return [(self.guns[row].aim(seen), POWER) for row, seen in enumerate(rows)]


shooters = {"mine": Guns(), "head-on": "head-on", "linear": "linear", "guess-factor": "guess-factor"}
result = sidestep.evaluate(
    ["random", "gun-prediction"], shooters=shooters, rank="shooters", battles=2, rounds=4
)
for place in result["ranking"]:
    print(f"{place['shooter']:12} hit rate {place['hit_rate']:.1%}")
