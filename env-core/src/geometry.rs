//! Points and angles. Angles are radians, clockwise from +y, as in classic Robocode.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

use crate::trig;

/// A position, or the way from one position to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// To the right.
    pub x: f64,
    /// Upward in the duel.
    pub y: f64,
}

crate::lanes::lanewise!(impl Point { x: f64, y: f64 });

impl Point {
    /// The point (`x`, `y`).
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit vector along `heading`.
    #[inline(always)]
    pub fn along(heading: f64) -> Self {
        let (x, y) = trig::sin_cos(heading);
        Self { x, y }
    }

    /// The heading of this vector, in [−π, π].
    #[inline(always)]
    pub fn bearing(self) -> f64 {
        trig::atan2(self.x, self.y)
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The cross product, positive when `other` lies clockwise of `self`.
    #[inline]
    pub fn cross(self, other: Self) -> f64 {
        self.y * other.x - self.x * other.y
    }

    /// The clockwise angle from this vector to `other`, in [−π, π].
    #[inline(always)]
    pub fn angle_to(self, other: Self) -> f64 {
        trig::atan2(self.cross(other), self.dot(other))
    }

    /// The length of this vector.
    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The distance to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// This vector at length 1. The zero vector stays as it is.
    #[inline]
    pub fn unit(self) -> Self {
        self * (1.0 / at_least(self.length(), f64::MIN_POSITIVE))
    }

    /// This vector turned clockwise by the heading of the unit vector `turn`.
    #[inline]
    pub fn turned(self, turn: Self) -> Self {
        Self::new(self.x * turn.y + self.y * turn.x, self.y * turn.y - self.x * turn.x)
    }

    /// This vector turned a quarter clockwise.
    #[inline]
    pub fn right(self) -> Self {
        Self::new(self.y, -self.x)
    }

    /// The nearest point of the upright rectangle from `low` to `high`.
    #[inline]
    pub fn limited(self, low: Self, high: Self) -> Self {
        Self::new(bounded(self.x, low.x, high.x), bounded(self.y, low.y, high.y))
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Point {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Mul<Point> for f64 {
    type Output = Point;
    #[inline]
    fn mul(self, point: Point) -> Point {
        point * self
    }
}

impl Neg for Point {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// `value`, or `low` if that is more. Unlike `f64::max` this is one instruction.
#[inline]
pub(crate) fn at_least(value: f64, low: f64) -> f64 {
    if value > low { value } else { low }
}

/// `value`, or `high` if that is less.
#[inline]
pub(crate) fn at_most(value: f64, high: f64) -> f64 {
    if value < high { value } else { high }
}

/// `value` within [`low`, `high`]. Unlike `f64::clamp` it cannot panic, and NaN becomes `low`.
#[inline]
pub fn bounded(value: f64, low: f64, high: f64) -> f64 {
    at_most(at_least(value, low), high)
}

/// `value` within [−`size`, `size`].
#[inline]
pub fn limit(value: f64, size: f64) -> f64 {
    bounded(value, -size, size)
}

/// `angle` as a heading, in [0, 2π).
#[inline]
pub fn wrap_heading(angle: f64) -> f64 {
    if (0.0..TAU).contains(&angle) {
        return angle + 0.0; // and not −0
    }
    let rest = less_whole_turns(angle);
    rest + if rest < 0.0 { TAU } else { 0.0 }
}

/// `angle` as a bearing, in [−π, π).
#[inline]
pub fn wrap_bearing(angle: f64) -> f64 {
    let angle = if angle.abs() < 3.0 * PI { angle } else { less_whole_turns(angle) };
    angle + (if angle < -PI { TAU } else { 0.0 } - if angle >= PI { TAU } else { 0.0 })
}

/// Out of line, or the compiler works out this slow remainder for every angle, just in case.
#[cold]
#[inline(never)]
fn less_whole_turns(angle: f64) -> f64 {
    angle % TAU
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Key, Purpose};

    #[test]
    fn wrapping_has_the_bits_of_a_remainder() {
        let mut dice = Key::default().stream(Purpose::Start);
        for _ in 0..100_000 {
            let angle = dice.between(-20.0, 20.0);
            let rest = angle % TAU;
            assert_eq!(wrap_heading(angle), if rest < 0.0 { rest + TAU } else { rest });
            let bearing = [rest, rest - TAU, rest + TAU].into_iter().find(|a| (-PI..PI).contains(a));
            assert_eq!(Some(wrap_bearing(angle)), bearing);
        }
    }

    #[test]
    fn turning_and_angles_run_clockwise() {
        let (north, east) = (Point::new(0.0, 1.0), Point::new(1.0, 0.0));
        assert_eq!((north.right(), north.turned(east)), (east, east));
        assert_eq!((east.bearing(), north.angle_to(east)), (PI / 2.0, PI / 2.0));
    }
}
