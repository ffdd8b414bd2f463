//! Ways of driving that the `orbit` action, the moving shooters and the dodgers share.

use super::rules::MAX_SPEED;
use super::{Drive, Motion, Setup};
use crate::geometry::Point;
use crate::lanes::Real;

/// How far ahead a robot feels for walls. At top speed it turns on a circle of radius 115.
pub(super) const STICK: f64 = 125.0;
/// How far from a wall it would like to stay.
pub(super) const CLEARANCE: f64 = 2.0;

/// Drives along `way`, ahead or astern, whichever takes less turning, and brakes before a wall.
#[inline]
pub fn head(setup: &Setup, motion: &Motion, way: Point, speed: f64) -> Drive {
    let gear = 1f64.copysign(motion.facing.dot(way));
    let front = motion.facing * gear;
    let next = (gear * motion.velocity + 1.0).max(1.0);
    let needed = next + setup.rules.braking_distance(next) + 1.0;
    let is_outside = |way: Point| setup.inside(motion.position + way) != motion.position + way;
    let speed = if is_outside(front * needed) { 0.0 } else { gear * speed };
    let turn = front.angle_to(way);
    // A robot that is braking rolls on, and a turn may swing it into a wall that it was running along.
    let roll = motion.step() * (motion.velocity.abs() / 4.0);
    let swerves = speed * motion.velocity <= 0.0 && is_outside(roll + roll.right() * turn.limited(0.3));
    Drive { speed, turn: if swerves && !is_outside(roll) { 0.0 } else { turn } }
}

/// Bends the unit vector `way` until it leads along the walls and not into one. It bends clockwise
/// if `direction` is 1, which for a clockwise orbit is inward.
#[inline]
pub fn smooth(setup: &Setup, position: Point, mut way: Point, direction: f64) -> Point {
    let (low, high) = setup.bounds();
    // Bending away from one wall can lead into the next, but into no third.
    for _ in 0..2 {
        let tip = position + way * (STICK + CLEARANCE);
        let beyond = tip - tip.limited(low, high);
        if beyond == Point::default() {
            break;
        }
        let [across, up] = [Point::new(beyond.x.signum(), 0.0), Point::new(0.0, beyond.y.signum())];
        // In a corner, the wall that the bend meets last decides.
        let sideways = beyond.y == 0.0 || (beyond.x != 0.0 && up.cross(across) * direction > 0.0);
        let outward = if sideways { across } else { up };
        let gap = (tip - beyond - position).dot(outward) - CLEARANCE;
        let into = (gap / STICK).bounded(-1.0, 1.0);
        way = outward * into + outward.right() * (direction * (1.0 - into * into).sqrt());
    }
    way
}

/// A way to circle a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// What to circle.
    pub centre: Point,
    /// The distance to make for.
    pub distance: f64,
    /// The most to lean in or out on the way there, as a slope against the circle.
    pub lean: f64,
}

impl Orbit {
    /// The one that the `orbit` action follows.
    #[inline]
    pub(super) fn of_action(centre: Point) -> Self {
        Self { centre, distance: 650.0, lean: 0.8 }
    }

    /// The unit vector to travel along: clockwise for a `direction` of 1, counter-clockwise for −1.
    #[inline]
    pub fn way(&self, setup: &Setup, position: Point, direction: f64) -> Point {
        smooth(setup, position, self.way_without_walls(position, direction), direction)
    }

    /// The same on a field that has no walls.
    #[inline]
    pub fn way_without_walls(&self, position: Point, direction: f64) -> Point {
        let outward = position - self.centre;
        let lean = (2.0 * (1.0 - outward.length() / self.distance)).bounded(-self.lean, self.lean);
        (outward.right() * direction + outward * lean).unit()
    }

    /// One turn's drive at top speed in `direction`. At 0 it stops, side on to the centre.
    #[inline]
    pub fn drive(&self, setup: &Setup, motion: &Motion, direction: f64) -> Drive {
        if direction == 0.0 {
            head(setup, motion, (motion.position - self.centre).right(), 0.0)
        } else {
            head(setup, motion, self.way(setup, motion.position, direction), MAX_SPEED)
        }
    }
}
