//! Functions of an `f32` that have no branch, so that a loop over them runs on vectors. Like those of `trig.rs`, they
//! use only the four operations, and so have the same bits on every CPU.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this leaves the nearest integer in the low bits of the sum.
const ROUNDER: f32 = (3 << 22) as f32;
/// The bits of a float below its exponent.
const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// `value`, or `low` if that is more or `value` is NaN. Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub fn at_least(value: f32, low: f32) -> f32 {
    if value > low { value } else { low }
}

/// `value`, or `high` if that is less or `value` is NaN.
#[inline(always)]
pub fn at_most(value: f32, high: f32) -> f32 {
    if value < high { value } else { high }
}

/// `value`, brought between `low` and `high`. NaN becomes `low`.
#[inline(always)]
pub fn bounded(value: f32, low: f32, high: f32) -> f32 {
    at_most(at_least(value, low), high)
}

/// The same as `value as u8`, which the compiler works out one number at a time.
#[inline(always)]
pub fn to_byte(value: f32) -> u8 {
    let value = bounded(value, 0.0, 255.0);
    let nearest = value + ROUNDER;
    (nearest.to_bits() - u32::from(nearest - ROUNDER > value)) as u8
}

/// The index of the first of the greatest of `heights`, unless none is above 0.
#[inline(always)]
pub(crate) fn first_peak(heights: &[f32]) -> Option<usize> {
    // Positive floats sort as their bits do, and integers are compared many at a time.
    let bits = |height: f32| height.to_bits().cast_signed();
    let mut highest = 1;
    for &height in heights {
        highest = highest.max(bits(height));
    }
    let mut first = i32::MAX;
    for (index, &height) in heights.iter().enumerate() {
        first = first.min(if bits(height) == highest { index as i32 } else { i32::MAX });
    }
    (first != i32::MAX).then_some(first as usize)
}

/// e to the power of `x`, which is from −80 to 80. It is within 3e-7 of the truth, as a share.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    /// ln 2 in two parts. Small multiples of the first are exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = -2.121_944_4e-4;

    // e^x = 2^doublings · e^rest, and the rest is small enough for a short series.
    let rounded = x * LOG2_E + ROUNDER;
    let doublings = rounded - ROUNDER;
    let rest = (x - doublings * LN_2_HIGH) - doublings * LN_2_LOW;
    let tail = 1.0 / 6.0 + rest * (1.0 / 24.0 + rest * (1.0 / 120.0 + rest * (1.0 / 720.0)));
    let power = 1.0 + rest * (1.0 + rest * (0.5 + rest * tail));
    f32::from_bits(power.to_bits().wrapping_add(rounded.to_bits() << MANTISSA_BITS))
}

/// The natural logarithm of `x`, which is positive and not subnormal. It is within 3e-7 of the truth, as a share.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    // x = 2^doublings · rest, with the rest between √½ and √2.
    let doublings = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()).cast_signed() >> MANTISSA_BITS;
    let rest = f32::from_bits(x.to_bits().wrapping_sub(doublings.cast_unsigned() << MANTISSA_BITS));
    // ln(rest) = 2 artanh(ratio), whose series has only odd powers.
    let ratio = (rest - 1.0) / (rest + 1.0);
    let square = ratio * ratio;
    doublings as f32 * LN_2 + ratio * (2.0 + square * (2.0 / 3.0 + square * (0.4 + square * (2.0 / 7.0))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn bytes_are_those_of_a_cast() {
        let edges =
            (-2..=514).map(|half| half as f32 / 2.0).flat_map(|at| [at.next_down(), at, at.next_up()]);
        for value in edges.chain([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e9]) {
            assert_eq!(to_byte(value), value as u8, "{value}");
        }
    }

    #[test]
    fn the_first_peak_is_that_of_a_plain_search() {
        let mut rng = Stream::default();
        for _ in 0..1000 {
            let heights: Vec<f32> = (0..rng.below(40)).map(|_| rng.below(12) as f32 - 9.0).collect();
            let highest = heights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            assert_eq!(first_peak(&heights), heights.iter().position(|&height| height == highest));
        }
    }

    #[test]
    fn powers_and_logarithms_are_as_close_as_they_say() {
        let mut rng = Stream::default();
        let is_close = |ours: f32, truth: f64| (f64::from(ours) - truth).abs() <= 3e-7 * truth.abs();
        for reach in [1.0, 80.0] {
            for _ in 0..50_000 {
                let x = rng.between(-reach, reach) as f32;
                let power = exp(x);
                assert!(is_close(power, libm::exp(x.into())), "exp({x})");
                assert!(is_close(ln(power), libm::log(power.into())), "ln({power})");
            }
        }
    }
}
