//! A height for each guess factor of a wave.

use sidestep_core::duel::learning::bumps::add_triangle;
use sidestep_core::duel::learning::math::{at_least, exp};
use sidestep_core::duel::surf::REACH;

/// A curve has a height for each of these equal bins, between the guess factors ±[`REACH`].
pub const BINS: usize = 80;
/// The bins in one unit of guess factor.
pub const BINS_PER_FACTOR: f32 = BINS as f32 / (2.0 * REACH as f32);

/// Where `guess_factor` lies, counted in bins from the low edge of the first.
fn bin_of(guess_factor: f32) -> f32 {
    guess_factor * BINS_PER_FACTOR + 0.5 * BINS as f32
}

/// The same, counted from the middle of the first.
#[inline]
pub fn middle_of(guess_factor: f32) -> f32 {
    bin_of(guess_factor) - 0.5
}

/// The guess factor of the middle of `bin`.
#[inline]
pub fn factor_of(bin: usize) -> f32 {
    (bin as f32 + 0.5 - 0.5 * BINS as f32) / BINS_PER_FACTOR
}

/// A height for each bin.
#[derive(Clone, Copy)]
pub struct Curve(pub [f32; BINS]);

impl Curve {
    /// Zero everywhere.
    pub const FLAT: Self = Self([0.0; BINS]);

    /// A triangle of height 1.
    pub fn bump(middle: f32, half_width: f32) -> Self {
        let mut curve = Self::FLAT;
        add_triangle(&mut curve.0, middle_of(middle), half_width * BINS_PER_FACTOR, 1.0);
        curve
    }

    /// The share of each bin that lies between two guess factors.
    pub fn plateau(low: f32, high: f32) -> Self {
        let (low, high) = (bin_of(low), bin_of(high));
        Self(std::array::from_fn(|bin| (high.min(bin as f32 + 1.0) - low.max(bin as f32)).max(0.0)))
    }
}

/// Chances that go as the exponentials of `values`.
#[inline(always)]
pub fn softmax<const N: usize>(mut values: [f32; N]) -> [f32; N] {
    let greatest = values.iter().fold(f32::MIN, |greatest, &logit| at_least(logit, greatest));
    for value in &mut values {
        // The floor keeps clear of slow subnormal numbers.
        *value = exp(at_least(*value - greatest, -30.0));
    }
    let total: f32 = values.iter().sum();
    for value in &mut values {
        *value /= total;
    }
    values
}
