//! A shot whose heading is unknown: a circle that grows from where it was fired.

use serde::{Deserialize, Serialize};

use super::Shot;
use crate::duel::aiming;
use crate::duel::rules::{BULLET_SPEEDS, bullet_speed, escape_angle};
use crate::duel::{BelievedWave, Rules, Setup, Span, Target};
use crate::geometry::Point;
use crate::stored::{TURN, near_field};

/// Everywhere that one bullet may be. Offsets are clockwise angles from a head-on shot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Wave {
    /// Where the bullet started.
    pub origin: Point,
    /// The turn in which it was fired.
    pub turn: u32,
    /// Its power.
    pub power: f64,
    /// Its speed.
    pub speed: f64,
    /// The unit vector along a head-on shot.
    pub axis: Point,
    /// The widest offset that the dodger's centre could reach.
    pub escape_angle: f64,
    /// The offsets of a head-on, a linear and a circular shot.
    pub simple_aims: [f64; 3],
    /// The dodger's offset when the wave reached its centre, once it has.
    pub visit: Option<f64>,
    /// The dodger as the enemy saw it when it aimed, two turns before it fired.
    pub target: Target,
}

crate::validate!(Wave: origin in near_field, turn in TURN, speed in BULLET_SPEEDS);

impl Wave {
    /// The wave of `shot`, which was aimed at `target`.
    pub fn new(setup: &Setup, shot: Shot, target: Target) -> Self {
        let speed = bullet_speed(shot.power);
        Self {
            origin: shot.origin,
            turn: shot.turn,
            power: shot.power,
            speed,
            axis: target.axis(),
            escape_angle: escape_angle(speed),
            simple_aims: [
                0.0,
                aiming::linear(setup, &target, speed),
                aiming::circular(setup, &target, speed),
            ],
            visit: None,
            target,
        }
    }

    /// How far the bullet has flown by the end of `turn`. Negative before it is fired.
    #[inline]
    pub fn radius(&self, turn: u32) -> f64 {
        (f64::from(turn) - f64::from(self.turn) + 1.0) * self.speed
    }

    /// The offset on which `position` lies.
    #[inline]
    pub fn offset(&self, position: Point) -> f64 {
        self.axis.angle_to(position - self.origin)
    }

    /// `offset` as a guess factor: 1 is as far as the dodger could get by keeping its direction.
    #[inline]
    pub fn guess_factor(&self, offset: f64) -> f64 {
        offset * self.target.direction / self.escape_angle
    }

    /// The ends of `span` as guess factors, the lower first.
    pub fn guess_factors(&self, span: Span) -> [f64; 2] {
        let [one, other] = [span.low, span.high].map(|offset| self.guess_factor(offset));
        [one.min(other), one.max(other)]
    }

    /// How many turns after `turn` the bullet would reach `position`.
    #[inline]
    pub fn turns_to(&self, position: Point, turn: u32) -> f64 {
        (self.origin.distance(position) - self.radius(turn)) / self.speed
    }

    /// The offsets on which the bullet hits a robot that is at `position` at the end of `turn`.
    /// Under either rule set, that position meets the next stretch of the bullet's flight.
    #[inline]
    pub fn hit_span(&self, rules: Rules, position: Point, turn: u32) -> Option<Span> {
        let radius = self.radius(turn);
        rules.hit_span(position - self.origin, self.axis, radius.max(0.0), radius + self.speed)
    }

    /// This wave for a replay, with no judgement of it yet.
    pub fn believed(&self, turn: u32) -> BelievedWave {
        BelievedWave {
            origin: self.origin,
            radius: self.radius(turn).max(0.0),
            power: self.power,
            bearing: self.target.bearing,
            escape_angle: self.escape_angle,
            ..BelievedWave::default()
        }
    }
}
