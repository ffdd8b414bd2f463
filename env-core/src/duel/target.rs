//! A robot as a gun sees it. Shooters aim from this, and dodgers work it out about themselves to
//! guess how they were aimed at.

use serde::{Deserialize, Serialize, Serializer};

use super::rules::MAX_SPEED;
use super::{Motion, Scan, Setup};
use crate::geometry::{Point, wrap_near_bearing};
use crate::lanes::{Mask, Real};
use crate::stored::near_field;

/// A robot seen from a gun, with a little of its past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Target<R: Real = f64> {
    /// Where the gun is.
    pub gun: Point<R>,
    /// Where the robot is and how it moves.
    pub motion: Motion<R>,
    /// The absolute direction from the gun to the robot.
    pub bearing: R,
    /// How far that is.
    pub distance: R,
    /// Its velocity a turn ago.
    pub previous_velocity: R,
    /// Its last change of heading.
    pub turn_rate: R,
    /// The way that it last moved around the gun: 1 clockwise, −1 counter-clockwise.
    pub direction: R,
    /// Its clockwise speed around the gun, averaged over about the last ten turns.
    pub drift: R,
    /// Turns since `direction` changed, up to 65,535.
    #[serde(serialize_with = "as_count")]
    pub since_reversal: R,
    /// Turns since it slowed down, likewise.
    #[serde(serialize_with = "as_count")]
    pub since_braking: R,
}

crate::validate!(Target: gun in near_field, motion in Motion::check, direction in -1.0..=1.0);

crate::numbers!(Target {
    gun,
    motion,
    bearing,
    distance,
    previous_velocity,
    turn_rate,
    direction,
    drift,
    since_reversal,
    since_braking
});

fn as_count<S: Serializer>(turns: &impl Real, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u16(turns.lane(0) as u16)
}

impl<R: Real> Target<R> {
    /// A robot seen for the first time.
    #[inline(always)]
    pub fn new(gun: Point<R>, motion: Motion<R>, bearing: R, distance: R) -> Self {
        let (previous_velocity, direction, zero) = (motion.velocity, R::from(1.0), R::from(0.0));
        let (turn_rate, drift, since_reversal, since_braking) = (zero, zero, zero, zero);
        Self {
            gun,
            motion,
            bearing,
            distance,
            previous_velocity,
            turn_rate,
            direction,
            drift,
            since_reversal,
            since_braking,
        }
    }

    /// The same robot, seen again.
    #[inline(always)]
    pub fn then(&self, gun: Point<R>, motion: Motion<R>, bearing: R, distance: R) -> Self {
        let lateral = (motion.position - gun).cross(motion.step()) / distance.at_least(1.0);
        // Rounding alone must not count as moving sideways.
        let direction = R::select(lateral.abs().lt(1e-9), self.direction, lateral).sign();
        Self {
            gun,
            motion,
            bearing,
            distance,
            previous_velocity: self.motion.velocity,
            turn_rate: wrap_near_bearing(motion.heading - self.motion.heading),
            direction,
            drift: drifted(self.drift, lateral),
            since_reversal: counted(self.since_reversal, direction.equals(self.direction)),
            since_braking: counted(self.since_braking, motion.velocity.abs().ge(self.motion.velocity.abs())),
        }
    }

    /// As [`then`](Self::then) in the lanes where it is `known`, and as [`new`](Self::new) in the others.
    #[inline(always)]
    pub(crate) fn then_or_new(&self, known: R::Mask, gun: Point<R>, scan: Scan<R>) -> Self {
        let mut target = self.then(gun, scan.motion, scan.bearing, scan.distance);
        if (!known).any() {
            target.set_where(!known, Self::new(gun, scan.motion, scan.bearing, scan.distance));
        }
        target
    }

    /// The unit vector from the gun to the robot.
    #[inline(always)]
    pub fn axis(&self) -> Point<R> {
        (self.motion.position - self.gun) * (R::from(1.0) / self.distance.at_least(1e-9))
    }

    /// Its clockwise speed around the gun.
    #[inline(always)]
    pub fn lateral_speed(&self) -> R {
        self.axis().cross(self.motion.step())
    }

    /// Its speed toward the gun.
    #[inline(always)]
    pub fn advancing_speed(&self) -> R {
        -self.axis().dot(self.motion.step())
    }
}

/// A count of turns, which goes on or starts again.
#[inline(always)]
fn counted<R: Real>(turns: R, goes_on: R::Mask) -> R {
    R::when(goes_on, (turns + 1.0).at_most(f64::from(u16::MAX)))
}

/// A running mean in single precision. The tiny term keeps a long rest from decaying into slow subnormal numbers.
#[inline(always)]
fn drifted<R: Real>(drift: R, lateral: R) -> R {
    let kept = (drift * f64::from(0.85f32)).rounded_to_single();
    let added = (lateral.rounded_to_single() * f64::from(0.15f32)).rounded_to_single();
    (kept + (added + f64::from(1e-20f32)).rounded_to_single()).rounded_to_single()
}

impl Target {
    /// The unit vector along which it drives if it keeps its direction around the gun.
    #[inline]
    pub fn forward(&self) -> Point {
        let facing = self.motion.facing;
        facing * 1f64.copysign(facing.dot(self.axis().right() * self.direction))
    }

    /// The traits by which two moments count as alike, for a bullet at `speed`.
    #[inline]
    pub fn situation(&self, setup: &Setup, speed: f64) -> Situation {
        let flight = (self.distance / speed).max(1.0);
        let way = self.axis().right() * self.direction;
        let room = |way| setup.room(self.motion.position, way) / (MAX_SPEED * flight);
        let age = |turns: f64| turns / (turns + 0.4 * flight);
        let traits = [
            self.lateral_speed().abs() / MAX_SPEED,
            0.5 + 0.5 * self.advancing_speed() / MAX_SPEED,
            0.5 + 0.5 * (self.motion.velocity.abs() - self.previous_velocity.abs()),
            flight / 90.0,
            room(way),
            room(-way),
            age(self.since_reversal),
            age(self.since_braking),
            0.5 + 0.5 * self.direction * self.drift / MAX_SPEED,
            self.motion.velocity.abs() / MAX_SPEED,
        ];
        traits.map(|value| (value as f32).clamp(0.0, 1.0))
    }
}

/// Each from 0 to 1: lateral speed, advancing speed, acceleration, flight time, room ahead, room
/// astern, time since reversing, time since braking, drift, speed.
pub type Situation = [f32; 10];
