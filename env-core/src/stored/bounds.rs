//! The bounds that many stored fields share.
//!
//! Guns and dodgers play a flight forward until a bullet has covered a distance, or a wave has passed.
//! Such a loop ends soon only if places are near the field, and speeds are those of the rules.

use std::ops::RangeInclusive;

use super::allowed::{Checked, Length};
use crate::check_fields;
use crate::geometry::Point;

/// Twice the longest round that a config allows.
pub const MOST_TURNS: u32 = 2_000_000;
/// A turn of a round, or a count that grows by one in a turn at most.
pub const TURN: RangeInclusive<u32> = 0..=MOST_TURNS;
/// A list with an item for each bullet in flight, or for each turn of a flight.
pub const IN_FLIGHT: Length = Length(0..=4096);
/// A count over a battle, which can still be added to.
pub const COUNT: RangeInclusive<u32> = 0..=u32::MAX - MOST_TURNS;
/// Neither NaN, nor so large that sums of it overflow.
pub const NUMBER: RangeInclusive<f64> = -1e18..=1e18;
/// Twice the longest side that a config allows.
pub const LONGEST_SIDE: f64 = 10_000.0;
/// A coordinate on the field, or not far off it.
pub const COORDINATE: RangeInclusive<f64> = -LONGEST_SIDE..=LONGEST_SIDE;

/// A point that is at most `size` from the origin along each axis.
pub fn within(size: f64) -> impl Fn(&Point) -> Checked {
    move |point| check_fields!(point: x in -size..=size, y in -size..=size)
}

/// A point on the field, or not far off it.
pub fn near_field(point: &Point) -> Checked {
    within(LONGEST_SIDE)(point)
}

/// A unit vector, or a zero vector that has yet to be set.
pub fn unit_vector(point: &Point) -> Checked {
    within(1.001)(point)
}
