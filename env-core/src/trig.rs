//! Trigonometry that gives the same bits on every CPU.
//!
//! The platform's own functions differ in the last digit, and `libm`'s branch on their argument,
//! which costs more than the arithmetic when thousands of unrelated duels take turns. These two
//! kernels use only add, multiply and divide, never fused, and select instead of branching.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI};

/// Adding this leaves the nearest integer in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// The first 33 bits of π/2, so that small multiples of it are exact, and the rest of it.
const QUARTER_HIGH: f64 = f64::from_bits(FRAC_PI_2.to_bits() & !0xf_ffff);
const QUARTER_LOW: f64 = 6.077_100_506_506_192e-11;

/// Every second Taylor coefficient of sine or cosine, without its sign, from the power `first`.
const fn inverse_factorials<const N: usize>(first: u32) -> [f64; N] {
    let mut terms = [0.0; N];
    let (mut factorial, mut power) = (1.0, 1);
    while power < first + 2 * N as u32 {
        factorial *= power as f64;
        if power >= first && (power - first).is_multiple_of(2) {
            terms[(power - first) as usize / 2] = 1.0 / factorial;
        }
        power += 1;
    }
    terms
}

/// c₀ − c₁z + c₂z² − …, summed in pairs to keep the chain of dependent steps short.
#[inline(always)]
fn alternating(c: [f64; 8], z: f64) -> f64 {
    let z2 = z * z;
    let low = (c[0] - c[1] * z) + z2 * (c[2] - c[3] * z);
    let high = (c[4] - c[5] * z) + z2 * (c[6] - c[7] * z);
    low + (z2 * z2) * high
}

/// Sine and cosine, within one unit in the last place for angles of up to some thousand radians.
#[inline]
pub fn sin_cos(angle: f64) -> (f64, f64) {
    const SINE: [f64; 8] = inverse_factorials(3);
    const COSINE: [f64; 8] = inverse_factorials(4);

    let rounded = angle * FRAC_2_PI + ROUNDER;
    let (quadrant, quarters) = (rounded.to_bits(), rounded - ROUNDER);
    let (coarse, fine) = (angle - quarters * QUARTER_HIGH, quarters * QUARTER_LOW);
    let x = coarse - fine;
    let lost = (coarse - x) - fine;

    let z = x * x;
    let (half, nearly_cos) = (0.5 * z, 1.0 - 0.5 * z);
    let sin = x + (lost * nearly_cos - x * z * alternating(SINE, z));
    let cos = nearly_cos + (((1.0 - nearly_cos) - half) + (z * z * alternating(COSINE, z) - x * lost));

    let swap = (sin.to_bits() ^ cos.to_bits()) & (quadrant & 1).wrapping_neg();
    let signed = |value: f64, quadrant: u64| f64::from_bits(value.to_bits() ^ swap ^ (quadrant & 2) << 62);
    (signed(sin, quadrant), signed(cos, quadrant.wrapping_add(1)))
}

/// The angle of the point (`across`, `along`) from the `along` axis, in [−π, π], within 1e-15.
#[inline]
pub fn atan2(across: f64, along: f64) -> f64 {
    /// atan(k/4): the series is only summed for what remains beyond the nearest of these.
    const KNOTS: [f64; 5] =
        [0.0, 0.244_978_663_126_864_14, 0.463_647_609_000_806_1, 0.643_501_108_793_284_4, FRAC_PI_4];
    const ODD: [f64; 8] = [1. / 3., 1. / 5., 1. / 7., 1. / 9., 1. / 11., 1. / 13., 1. / 15., 1. / 17.];
    /// By octant: the axis that the small angle is measured from, and which way.
    const AXES: [(f64, f64); 4] = [(0.0, 1.0), (FRAC_PI_2, -1.0), (PI, -1.0), (FRAC_PI_2, 1.0)];

    let (a, b) = (across.abs(), along.abs());
    let (short, long) = (a.min(b), a.max(b).max(f64::MIN_POSITIVE));
    let knot = [0.125, 0.375, 0.625, 0.875].map(|edge| usize::from(short > edge * long));
    let knot = knot.iter().sum::<usize>();
    let slope = 0.25 * knot as f64;
    let x = (short - slope * long) / (long + slope * short);
    let z = x * x;
    let small = KNOTS[knot] + (x - x * z * alternating(ODD, z));

    let (axis, way) = AXES[usize::from(a > b) + 2 * usize::from(along < 0.0)];
    (axis + way * small).copysign(across)
}

/// The arcsine of `ratio`, which is first limited to [−1, 1].
#[inline]
pub fn asin(ratio: f64) -> f64 {
    let ratio = ratio.clamp(-1.0, 1.0);
    atan2(ratio, ((1.0 - ratio) * (1.0 + ratio)).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Key, Purpose};

    #[test]
    fn sine_and_cosine_are_within_a_last_place_of_libm() {
        let mut dice = Key::default().stream(Purpose::Start);
        let axes = (-8..=8).map(|k| f64::from(k) * FRAC_PI_2);
        for angle in axes.chain((0..200_000).map(|_| dice.between(-50.0, 50.0))) {
            let (sin, cos) = sin_cos(angle);
            for (ours, theirs) in [(sin, libm::sin(angle)), (cos, libm::cos(angle))] {
                let last_place = (theirs.abs() * f64::EPSILON).max(1e-24);
                assert!((ours - theirs).abs() <= last_place, "{angle}: {ours} against {theirs}");
            }
        }
    }

    #[test]
    fn arctangent_and_arcsine_agree_with_libm() {
        let mut dice = Key::default().stream(Purpose::Start);
        for _ in 0..200_000 {
            let (a, b) = (dice.between(-1.0, 1.0), dice.between(-1.0, 1.0));
            assert!((atan2(a, b) - libm::atan2(a, b)).abs() < 1e-15, "{a}, {b}");
            assert!((asin(a) - libm::asin(a)).abs() < 1e-15, "{a}");
        }
    }

    #[test]
    fn axes_and_diagonals_are_exact() {
        for a in [-7.0, 0.0, 7.0] {
            for b in [-7.0, 0.0, 7.0] {
                assert_eq!(atan2(a, b), libm::atan2(a, b), "{a}, {b}");
            }
        }
    }
}
