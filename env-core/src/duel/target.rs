//! A robot as a gun sees it. Shooters aim from this, and dodgers work it out about themselves to
//! guess how they were aimed at.

use std::hint::select_unpredictable;

use serde::{Deserialize, Serialize};

use super::rules::MAX_SPEED;
use super::{Motion, Setup};
use crate::geometry::{Point, at_least, wrap_bearing};

/// A robot seen from a gun, with a little of its past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// Where the gun is.
    pub gun: Point,
    /// Where the robot is and how it moves.
    pub motion: Motion,
    /// The absolute direction from the gun to the robot.
    pub bearing: f64,
    /// How far that is.
    pub distance: f64,
    /// Its velocity a turn ago.
    pub previous_velocity: f64,
    /// Its last change of heading.
    pub turn_rate: f64,
    /// The way that it last moved around the gun: 1 clockwise, −1 counter-clockwise.
    pub direction: f64,
    /// Its clockwise speed around the gun, averaged over about the last ten turns.
    pub drift: f32,
    /// Turns since `direction` changed.
    pub since_reversal: u16,
    /// Turns since it slowed down.
    pub since_braking: u16,
}

impl Target {
    /// A robot seen for the first time.
    pub fn new(gun: Point, motion: Motion, bearing: f64, distance: f64) -> Self {
        Self {
            gun,
            motion,
            bearing,
            distance,
            previous_velocity: motion.velocity,
            direction: 1.0,
            ..Self::default()
        }
    }

    /// The same robot, seen again.
    #[inline(always)]
    pub fn then(&self, gun: Point, motion: Motion, bearing: f64, distance: f64) -> Self {
        let lateral = (motion.position - gun).cross(motion.step()) / at_least(distance, 1.0);
        // Rounding alone must not count as moving sideways.
        let direction = 1f64.copysign(select_unpredictable(lateral.abs() < 1e-9, self.direction, lateral));
        let count = |turns: u16, goes_on: bool| turns.saturating_add(1) * u16::from(goes_on);
        Self {
            gun,
            motion,
            bearing,
            distance,
            previous_velocity: self.motion.velocity,
            turn_rate: wrap_bearing(motion.heading - self.motion.heading),
            direction,
            // The tiny term keeps a long rest from decaying into slow subnormal numbers.
            drift: 0.85 * self.drift + (0.15 * lateral as f32 + 1e-20),
            since_reversal: count(self.since_reversal, direction == self.direction),
            since_braking: count(self.since_braking, motion.velocity.abs() >= self.motion.velocity.abs()),
        }
    }

    /// The unit vector from the gun to the robot.
    #[inline]
    pub fn axis(&self) -> Point {
        (self.motion.position - self.gun) * (1.0 / at_least(self.distance, 1e-9))
    }

    /// Its clockwise speed around the gun.
    #[inline]
    pub fn lateral_speed(&self) -> f64 {
        self.axis().cross(self.motion.step())
    }

    /// Its speed toward the gun.
    #[inline]
    pub fn advancing_speed(&self) -> f64 {
        -self.axis().dot(self.motion.step())
    }

    /// The traits by which two moments count as alike, for a bullet at `speed`.
    #[inline]
    pub fn situation(&self, setup: &Setup, speed: f64) -> Situation {
        let flight = (self.distance / speed).max(1.0);
        let way = self.axis().right() * self.direction;
        let room = |way| setup.room(self.motion.position, way) / (MAX_SPEED * flight);
        let age = |turns: u16| f64::from(turns) / (f64::from(turns) + 0.4 * flight);
        let traits = [
            self.lateral_speed().abs() / MAX_SPEED,
            0.5 + 0.5 * self.advancing_speed() / MAX_SPEED,
            0.5 + 0.5 * (self.motion.velocity.abs() - self.previous_velocity.abs()),
            flight / 90.0,
            room(way),
            room(-way),
            age(self.since_reversal),
            age(self.since_braking),
            0.5 + 0.5 * self.direction * f64::from(self.drift) / MAX_SPEED,
            self.motion.velocity.abs() / MAX_SPEED,
        ];
        traits.map(|value| (value as f32).clamp(0.0, 1.0))
    }
}

/// Each from 0 to 1: lateral speed, advancing speed, acceleration, flight time, room ahead, room
/// astern, time since reversing, time since braking, drift, speed.
pub type Situation = [f32; 10];
