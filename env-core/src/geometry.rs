//! Points and angles. Angles are radians, clockwise from +y, as in classic Robocode.

use std::f64::consts::{PI, TAU};
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

use crate::lanes::{LaneSet, Mask, Real};
use crate::trig;

/// A position, or the way from one position to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point<R: Real = f64> {
    /// To the right.
    pub x: R,
    /// Upward in the duel.
    pub y: R,
}

crate::numbers!(Point { x, y });

impl<R: Real> Point<R> {
    /// The point (`x`, `y`).
    #[inline(always)]
    pub const fn new(x: R, y: R) -> Self {
        Self { x, y }
    }

    /// The unit vector along `heading`.
    #[inline(always)]
    pub fn along(heading: R) -> Self {
        let (x, y) = trig::sin_cos(heading);
        Self { x, y }
    }

    /// The same for a `bearing` in [−π, π], more quickly and to about the precision of singles.
    #[inline(always)]
    pub(crate) fn roughly_along(bearing: R) -> Self {
        let (x, y) = trig::rough_sin_cos(bearing);
        Self { x, y }
    }

    /// The heading of this vector, in [−π, π].
    #[inline(always)]
    pub fn bearing(self) -> R {
        trig::atan2(self.x, self.y)
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.x * other.x + self.y * other.y
    }

    /// The cross product, positive when `other` lies clockwise of `self`.
    #[inline(always)]
    pub fn cross(self, other: Self) -> R {
        self.y * other.x - self.x * other.y
    }

    /// The clockwise angle from this vector to `other`, in [−π, π].
    #[inline(always)]
    pub fn angle_to(self, other: Self) -> R {
        trig::atan2(self.cross(other), self.dot(other))
    }

    /// The length of this vector.
    #[inline(always)]
    pub fn length(self) -> R {
        self.dot(self).sqrt()
    }

    /// The distance to `other`.
    #[inline(always)]
    pub fn distance(self, other: Self) -> R {
        (other - self).length()
    }

    /// This vector at length 1. The zero vector stays as it is.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * (R::from(1.0) / self.length().at_least(trig::tiny::<R>()))
    }

    /// This vector turned clockwise by the heading of the unit vector `turn`.
    #[inline(always)]
    pub fn turned(self, turn: Self) -> Self {
        Self::new(self.x * turn.y + self.y * turn.x, self.y * turn.y - self.x * turn.x)
    }

    /// This vector turned a quarter clockwise.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self::new(self.y, -self.x)
    }

    /// The nearest point of the upright rectangle from `low` to `high`.
    #[inline(always)]
    pub fn limited(self, low: Self, high: Self) -> Self {
        Self::new(self.x.bounded(low.x, high.x), self.y.bounded(low.y, high.y))
    }

    /// Where it is the same point as `other`.
    #[inline(always)]
    pub fn equals(self, other: Self) -> R::Mask {
        self.x.equals(other.x) & self.y.equals(other.y)
    }

    /// `yes` where `mask` is true, and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: R::Mask, yes: Self, no: Self) -> Self {
        Self::new(R::select(mask, yes.x, no.x), R::select(mask, yes.y, no.y))
    }
}

impl<R: Real> Add for Point<R> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<R: Real> AddAssign for Point<R> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<R: Real> Sub for Point<R> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<R: Real, F: Into<R>> Mul<F> for Point<R> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        let factor: R = factor.into();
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

impl<R: Real> Neg for Point<R> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// `angle` as a heading, in [0, 2π).
#[inline(always)]
pub fn wrap_heading<R: Real>(angle: R) -> R {
    wrap_near_heading(within_turns(angle, -TAU, 2.0 * TAU))
}

/// `angle` as a bearing, in [−π, π).
#[inline(always)]
pub fn wrap_bearing<R: Real>(angle: R) -> R {
    wrap_near_bearing(within_turns(angle, -3.0 * PI, 3.0 * PI))
}

/// As [`wrap_heading`], for an angle that is less than a turn out of range.
#[inline(always)]
pub(crate) fn wrap_near_heading<R: Real>(angle: R) -> R {
    // Adding 0 leaves no −0.
    angle + (R::when(angle.lt(0.0), TAU) - R::when(angle.ge(TAU), TAU))
}

/// As [`wrap_bearing`], likewise.
#[inline(always)]
pub(crate) fn wrap_near_bearing<R: Real>(angle: R) -> R {
    angle + (R::when(angle.lt(-PI), TAU) - R::when(angle.ge(PI), TAU))
}

/// `angle`, less whole turns if it is not between `low` and `high`. That is rare, and slow.
#[inline(always)]
fn within_turns<R: Real>(mut angle: R, low: f64, high: f64) -> R {
    #[cold]
    #[inline(never)]
    fn less_whole_turns<R: Real>(mut angle: R, lanes: LaneSet) -> R {
        for lane in lanes {
            angle.set_lane(lane, angle.lane(lane) % TAU);
        }
        angle
    }

    let is_far = angle.le(low) | angle.ge(high);
    if is_far.any() {
        angle = less_whole_turns(angle, is_far.lanes());
    }
    angle
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Key, Purpose};

    #[test]
    fn wrapping_has_the_bits_of_a_remainder() {
        let mut rng = Key::default().stream(Purpose::Start);
        for _ in 0..100_000 {
            let angle = rng.between(-20.0, 20.0);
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
