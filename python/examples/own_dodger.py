"""Ranks a dodger that is written by hand: a small wave surfer, which sees only what a robot is told.

Points are complex numbers, north + east * 1j, so that a point's phase is its bearing.
"""

from cmath import phase, rect
from collections import namedtuple
from math import copysign, exp, pi, radians, remainder, sin, tau

import gymnasium as gym
import numpy as np
import sidestep

CONFIG = {"observation": "percept", "action": "continuous"}
with gym.make("sidestep/Duel-v0", **CONFIG) as env:
    Percept = namedtuple("Percept", env.unwrapped.fields)

# A shot that was heard. `across` is how fast the dodger was going clockwise around `origin`.
Wave = namedtuple("Wave", "origin turn speed bearing across")


class Surfer:
    """One battle's memory, and the plan for the nearest wave."""

    def __init__(self):
        # Where bullets flew, as guess factors.
        self.factors = []

    def start_round(self):
        self.past, self.waves, self.planned = [], [], None
        self.side, self.stop_turn = 1, 0

    def act(self, seen):
        me, enemy = complex(seen.y, seen.x), complex(seen.enemy_y, seen.enemy_x)
        self.hear(seen)
        if seen.hit_by_count and self.waves:
            wave = min(self.waves, key=lambda wave: abs(gap(wave, me, seen.turn)))
            self.factors.append(factor(wave, seen.hit_by_heading))
            self.waves.remove(wave)
        self.waves = [wave for wave in self.waves if gap(wave, me, seen.turn) > -30]

        if self.waves and self.waves[0] is not self.planned:
            self.planned = self.waves[0]
            _, self.side, self.stop_turn = min(self.stops(seen, self.planned))
        gear, turn = steer(seen, me, seen.heading, enemy, self.side)
        is_waiting = self.waves and seen.turn >= self.stop_turn
        return (0, 0) if is_waiting else (gear, turn / turn_limit(seen.velocity))

    def hear(self, seen):
        """A shot costs its power. It was fired a turn ago, and aimed a turn before that."""
        self.past = [*self.past[-2:], seen]
        if len(self.past) < 3 or not all(percept.scanned for percept in self.past):
            return
        aimed, fired, _ = self.past
        power = fired.enemy_energy - seen.enemy_energy + 3 * seen.hit_by_power - seen.bullet_hit_damage
        if 0.09 < power < 3.01:
            bearing = aimed.enemy_bearing + pi
            across = aimed.velocity * sin(aimed.heading - bearing)
            origin = complex(fired.enemy_y, fired.enemy_x)
            self.waves.append(Wave(origin, fired.turn, 20 - 3 * power, bearing, across))

    def stops(self, seen, wave):
        """Drives both ways in thought, and gives the danger of braking on each turn until `wave` comes."""
        for side in (1, -1):
            me, heading, velocity, turn = complex(seen.y, seen.x), seen.heading, seen.velocity, seen.turn
            while turn == seen.turn or gap(wave, me, turn) > 30:
                at_rest = me + rect(velocity * abs(velocity) / 4, heading)
                yield self.danger(wave, at_rest), side, turn
                gear, wanted = steer(seen, me, heading, wave.origin, side)
                heading += copysign(min(abs(wanted), turn_limit(velocity)), wanted)
                velocity = max(-8, min(8, velocity + gear * (1 if gear * velocity >= 0 else 2)))
                me += rect(velocity, heading)
                turn += 1

    def danger(self, wave, place):
        own = factor(wave, phase(place - wave.origin))
        head_on, linear = 0.0, abs(wave.across) / 8
        return sum(exp(-abs(own - feared) / 0.1) for feared in (head_on, linear, *self.factors[-3:]))


def gap(wave, place, turn):
    """How far the wave has yet to fly."""
    return abs(place - wave.origin) - (turn - wave.turn) * wave.speed


def factor(wave, heading):
    """A heading from the wave's origin, from -1 to 1 of all that the dodger could have reached."""
    return copysign(wave.speed / 8, wave.across) * remainder(heading - wave.bearing, tau)


def turn_limit(velocity):
    return radians(10 - 0.75 * abs(velocity))


def steer(seen, me, heading, centre, side):
    """The gear and the turn that circle `centre`, a little outwards, and bend in at the walls."""
    course = phase(me - centre) + side * (pi / 2 - 0.4)
    for _ in range(40):
        ahead = me + rect(130, course)
        if 25 < ahead.imag < seen.field_width - 25 and 25 < ahead.real < seen.field_height - 25:
            break
        course += side * 0.1
    gear = 1 if abs(remainder(course - heading, tau)) < pi / 2 else -1
    return gear, remainder(course - heading, pi)


class Surfers:
    """What `evaluate` calls: a surfer for each row."""

    def __init__(self):
        self.surfers = {}

    def reset(self, round_starts, battle_starts):
        for row in np.flatnonzero(battle_starts):
            self.surfers[row] = Surfer()
        for row in np.flatnonzero(round_starts):
            self.surfers[row].start_round()

    def __call__(self, percepts):
        return [self.surfers[row].act(Percept(*seen)) for row, seen in enumerate(percepts.tolist())]


agents = {"mine": Surfers(), "random": "random", "surfer": "surfer"}
result = sidestep.evaluate(agents, suite="five-guns", battles=2, rounds=8, **CONFIG)
for place in result["ranking"]:
    print(f"{place['agent']:12} hit rate {place['hit_rate']:.1%}")
