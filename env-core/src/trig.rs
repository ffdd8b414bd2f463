//! Trigonometry that gives the same bits on every CPU.
//!
//! The platform's own functions differ in the last digit, and `libm`'s branch on their argument,
//! which costs more than the arithmetic when thousands of unrelated duels take turns. These two
//! kernels use only add, multiply and divide, never fused, and select instead of branching.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI};

use crate::geometry::{at_least, at_most};

/// Adding this leaves the nearest integer in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// Sines are tabled at this many steps around the circle.
const STEPS: usize = 128;
/// The first 33 bits of one step, so that small multiples of it are exact, and the rest of it.
const STEP_HIGH: f64 = f64::from_bits(FRAC_PI_2.to_bits() & !0xf_ffff) / 32.0;
const STEP_LOW: f64 = 6.077_100_506_506_192e-11 / 32.0;

/// The sine at each step: its first 26 bits, whose products are exact, and the rest of it.
static SINES: [[f64; 2]; STEPS] = {
    /// sin(kπ/64) to twice the precision: the nearest double, and what that leaves.
    #[rustfmt::skip]
    const QUARTER: [(f64, f64); 33] = [
        (0.0, 0.0), (0.049067674327418015, -6.79610372051828e-19),
        (0.0980171403295606, -1.634582362244256e-18), (0.14673047445536175, 3.726947147046568e-18),
        (0.19509032201612828, -7.991079068461731e-18), (0.2429801799032639, -8.751431529719663e-18),
        (0.2902846772544624, -1.892797870777425e-17), (0.33688985339222005, -4.200094003347509e-19),
        (0.3826834323650898, -1.0050772696461588e-17), (0.4275550934302821, 9.411189816295473e-18),
        (0.47139673682599764, 6.516678136069013e-18), (0.5141027441932218, -4.5712707523615624e-17),
        (0.5555702330196022, 4.709410940561677e-17), (0.5956993044924334, -1.3438641936579467e-17),
        (0.6343932841636455, 1.0420901929280035e-17), (0.6715589548470184, -4.048903774929669e-17),
        (FRAC_1_SQRT_2, -4.833646656726457e-17), (0.7409511253549591, -1.4708616952297345e-17),
        (0.773010453362737, -3.256590703364977e-17), (0.8032075314806449, -3.306060980481491e-17),
        (0.8314696123025452, 1.4073856984728024e-18), (0.8577286100002721, -4.818344793633662e-17),
        (0.881921264348355, -1.9843248405890562e-17), (0.9039892931234433, -6.609754468748431e-18),
        (0.9238795325112867, 1.7645047084336677e-17), (0.9415440651830208, -2.789637954769834e-17),
        (0.9569403357322088, 4.05538698618757e-17), (0.970031253194544, 1.8365300348428844e-17),
        (0.9807852804032304, 1.8546939997825006e-17), (0.989176509964781, -4.098730993704711e-17),
        (0.9951847266721969, -4.248691367830441e-17), (0.9987954562051724, -1.2291693337075465e-17),
        (1.0, 0.0),
    ];
    let (mut sines, mut step) = ([[0.0; 2]; STEPS], 0);
    while step < STEPS {
        let (nearest, left) = QUARTER[32 - (step % 64).abs_diff(32)];
        let (high, sign) =
            (f64::from_bits(nearest.to_bits() & !0x7ff_ffff), if step < 64 { 1.0 } else { -1.0 });
        sines[step] = [sign * high, sign * ((nearest - high) + left)];
        step += 1;
    }
    sines
};

/// Rounds a number of modest size, with no call into the platform's library.
#[inline]
pub(crate) fn nearest_whole(number: f64) -> f64 {
    (number + ROUNDER) - ROUNDER
}

/// c₀ − c₁z + c₂z² − …, summed in pairs to keep the chain of dependent steps short.
#[inline(always)]
fn alternating(c: [f64; 8], z: f64) -> f64 {
    let z2 = z * z;
    let low = (c[0] - c[1] * z) + z2 * (c[2] - c[3] * z);
    let high = (c[4] - c[5] * z) + z2 * (c[6] - c[7] * z);
    low + (z2 * z2) * high
}

/// Sine and cosine, all but always correctly rounded for angles of up to some thousand radians.
///
/// So are the real engine's, and when two robots fire straight at each other, the last digit of
/// every move that they have made decides whether the bullets meet.
#[inline(always)]
pub fn sin_cos(angle: f64) -> (f64, f64) {
    /// Adding this rounds what is left of a step to 26 bits.
    const SPLITTER: f64 = (3u64 << 20) as f64;

    let rounded = angle * (32.0 * FRAC_2_PI) + ROUNDER;
    let (step, steps) = (rounded.to_bits() as usize, rounded - ROUNDER);
    let (coarse, fine) = (angle - steps * STEP_HIGH, steps * STEP_LOW);
    let high = (coarse + SPLITTER) - SPLITTER;
    let (x, low) = (coarse - fine, (coarse - high) - fine);

    let z = x * x;
    let sine_rest = low - x * z * (1.0 / 6.0 - z * (1.0 / 120.0 - z * (1.0 / 5040.0)));
    let cosine_rest = z * ((z * (1.0 / 24.0) - 0.5) + z * z * (z * (1.0 / 40320.0) - 1.0 / 720.0));
    // value · cos x + slope · sin x, whose two large terms are summed without loss.
    let at = |step: usize| {
        let ([value, value_low], [slope, slope_low]) =
            (SINES[step % STEPS], SINES[(step + STEPS / 4) % STEPS]);
        let sum = value + slope * high;
        let lost = ((value - sum) + slope * high) + (value_low + slope_low * high);
        sum + (lost + ((slope + slope_low) * sine_rest + (value + value_low) * cosine_rest))
    };
    (at(step % STEPS), at(step % STEPS + STEPS / 4))
}

/// The angle of the point (`across`, `along`) from the `along` axis, in [−π, π], within 1e-15.
#[inline(always)]
pub fn atan2(across: f64, along: f64) -> f64 {
    /// atan(k/4): the series is only summed for what remains beyond the nearest of these.
    const KNOTS: [f64; 5] =
        [0.0, 0.244_978_663_126_864_14, 0.463_647_609_000_806_1, 0.643_501_108_793_284_4, FRAC_PI_4];
    const ODD: [f64; 8] = [1. / 3., 1. / 5., 1. / 7., 1. / 9., 1. / 11., 1. / 13., 1. / 15., 1. / 17.];
    /// By octant: the axis that the small angle is measured from, and which way.
    const AXES: [(f64, f64); 4] = [(0.0, 1.0), (FRAC_PI_2, -1.0), (PI, -1.0), (FRAC_PI_2, 1.0)];

    let (a, b) = (across.abs(), along.abs());
    let (short, long) = (at_most(a, b), at_least(at_least(a, b), f64::MIN_POSITIVE));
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
