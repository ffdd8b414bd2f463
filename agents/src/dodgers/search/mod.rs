//! The ways in which surfers search their futures for the safest.

use std::ops::RangeInclusive;

mod go_to;
mod true_surfing;

pub use go_to::{Legs, Manoeuvre, cover};
pub use true_surfing::true_surf;

/// What a stored direction may be: counter-clockwise, stopped or clockwise.
pub const DIRECTION: RangeInclusive<i8> = -1..=1;
