//! Trigonometry that gives the same bits on every CPU.
//!
//! The platform's own functions differ in the last digit, and `libm`'s branch on their argument,
//! which costs more than the arithmetic when thousands of unrelated duels take turns. These two
//! kernels use only add, multiply and divide, never fused, and select instead of branching.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI};

use crate::lanes::{Mask, Real};

/// Adding this leaves the nearest integer in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// Sines are tabled at this many steps around the circle.
const STEPS: usize = 128;
/// The first 33 bits of one step, so that small multiples of it are exact, and the rest of it.
const STEP_HIGH: f64 = f64::from_bits(FRAC_PI_2.to_bits() & !0xf_ffff) / 32.0;
const STEP_LOW: f64 = 6.077_100_506_506_192e-11 / 32.0;

/// The sine and the cosine at each step. Each is its first 26 bits, whose products are exact, and the rest of it.
static SINES: [[f64; 4]; STEPS] = {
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
    let (mut sines, mut step) = ([[0.0; 4]; STEPS], 0);
    while step < STEPS {
        let (nearest, left) = QUARTER[32 - (step % 64).abs_diff(32)];
        let (high, sign) =
            (f64::from_bits(nearest.to_bits() & !0x7ff_ffff), if step < 64 { 1.0 } else { -1.0 });
        let (high, low, earlier) =
            (sign * high, sign * ((nearest - high) + left), (step + 3 * STEPS / 4) % STEPS);
        (sines[step][0], sines[step][1], sines[earlier][2], sines[earlier][3]) = (high, low, high, low);
        step += 1;
    }
    sines
};

/// The arctangent's series is only summed for what remains beyond the nearest of these slopes. Each has the least slope for
/// which it is the nearest, and its own angle.
const DOUBLE_KNOTS: &[[f64; 3]] = &[
    [0.125, 0.25, 0.244_978_663_126_864_14],
    [0.375, 0.5, 0.463_647_609_000_806_1],
    [0.625, 0.75, 0.643_501_108_793_284_4],
    [0.875, 1.0, FRAC_PI_4],
];
const SINGLE_KNOTS: &[[f64; 3]] = &[[0.4140625, 1.0, FRAC_PI_4]];
const ODD: [f64; 8] = [1. / 3., 1. / 5., 1. / 7., 1. / 9., 1. / 11., 1. / 13., 1. / 15., 1. / 17.];
/// Four terms are enough for singles, if they are fitted to the slopes up to the first knot's edge.
const FITTED: [f64; 4] = [0.333_327_56, 0.199_718_46, 0.138_241_02, 0.079_014_69];

/// The least positive number that is not slow to work with. To divide by it in place of 0 gives no NaN.
#[inline(always)]
pub(crate) fn tiny<R: Real>() -> f64 {
    if R::IS_DOUBLE { f64::MIN_POSITIVE } else { f32::MIN_POSITIVE.into() }
}

/// c₀ − c₁z + c₂z² − …, summed in pairs to keep the chain of dependent steps short.
#[inline(always)]
fn alternating<R: Real>(c: [f64; 8], z: R) -> R {
    let z2 = z * z;
    let low = (z * -c[1] + c[0]) + z2 * (z * -c[3] + c[2]);
    let high = (z * -c[5] + c[4]) + z2 * (z * -c[7] + c[6]);
    low + (z2 * z2) * high
}

/// Sine and cosine of doubles, all but always correctly rounded for angles of up to some thousand radians.
///
/// So are the real engine's, and when two robots fire straight at each other, the last digit of
/// every move that they have made decides whether the bullets meet.
#[inline(always)]
pub fn sin_cos<R: Real>(angle: R) -> (R, R) {
    /// Adding this rounds what is left of a step to 26 bits.
    const SPLITTER: f64 = (3u64 << 20) as f64;
    const { assert!(R::IS_DOUBLE) };

    let rounded = angle * (32.0 * FRAC_2_PI) + ROUNDER;
    let steps = rounded - ROUNDER;
    let (coarse, fine) = (angle - steps * STEP_HIGH, steps * STEP_LOW);
    let high = (coarse + SPLITTER) - SPLITTER;
    let (x, low) = (coarse - fine, (coarse - high) - fine);

    let z = x * x;
    let sine_rest = low - x * z * (R::from(1.0 / 6.0) - z * (R::from(1.0 / 120.0) - z * (1.0 / 5040.0)));
    let cosine_rest = z * ((z * (1.0 / 24.0) - 0.5) + z * z * (z * (1.0 / 40320.0) - 1.0 / 720.0));
    let rest = [high, sine_rest, cosine_rest];
    let (sine, cosine) = ([tabled(rounded, 0), tabled(rounded, 1)], [tabled(rounded, 2), tabled(rounded, 3)]);
    (shifted(sine, cosine, rest), shifted(cosine, [-sine[0], -sine[1]], rest))
}

/// That `part` of the table's entry for the step in the low bits of `rounded`.
#[inline(always)]
fn tabled<R: Real>(rounded: R, part: usize) -> R {
    R::from_fn(|lane| SINES[rounded.lane(lane).to_bits() as usize % STEPS][part])
}

/// value · cos x + slope · sin x, whose two large terms are summed without loss.
#[inline(always)]
fn shifted<R: Real>(
    [value, value_low]: [R; 2],
    [slope, slope_low]: [R; 2],
    [high, sine_rest, cosine_rest]: [R; 3],
) -> R {
    let sum = value + slope * high;
    let lost = ((value - sum) + slope * high) + (value_low + slope_low * high);
    sum + (lost + ((slope + slope_low) * sine_rest + (value + value_low) * cosine_rest))
}

/// The angle of the point (`across`, `along`) from the `along` axis, in [−π, π]. It is within 1e-15 in doubles, and
/// within 4e-7 in singles.
#[inline(always)]
pub fn atan2<R: Real>(across: R, along: R) -> R {
    let (a, b) = (across.abs(), along.abs());
    let (short, long) = (a.at_most(b), a.at_least(b).at_least(tiny::<R>()));
    let (mut slope, mut base) = (R::from(0.0), R::from(0.0));
    for &[edge, knot, angle] in knots::<R>() {
        let is_beyond = short.gt(long * edge);
        // Knots only grow, and a mask on a constant is cheaper than a choice between two numbers.
        slope = slope.at_least(R::when(is_beyond, knot));
        base = base.at_least(R::when(is_beyond, angle));
    }
    let small = base + atan_series((short - slope * long) / (long + slope * short));

    // By octant: the axis that the small angle is measured from, and which way.
    let (is_steep, is_behind) = (a.gt(b), along.lt(0.0));
    let axis = R::select(is_steep, FRAC_PI_2, R::when(is_behind, PI));
    let way = (R::when(is_steep, 2.0) - 1.0) * (R::when(is_behind, 2.0) - 1.0);
    (axis + way * small).copysign(across)
}

/// The arctangent of `slope`. It has the bits of [`atan2`], and is quicker while every lane's slope is gentle.
#[inline(always)]
pub fn atan<R: Real>(slope: R) -> R {
    let [first_edge, ..] = knots::<R>()[0];
    if (!slope.abs().le(first_edge)).any() {
        atan2(slope, R::from(1.0))
    } else {
        atan_series(slope).copysign(slope)
    }
}

#[inline(always)]
fn knots<R: Real>() -> &'static [[f64; 3]] {
    if R::IS_DOUBLE { DOUBLE_KNOTS } else { SINGLE_KNOTS }
}

#[inline(always)]
fn atan_series<R: Real>(x: R) -> R {
    let z = x * x;
    if R::IS_DOUBLE {
        return x - x * z * alternating(ODD, z);
    }
    let [c0, c1, c2, c3] = FITTED;
    x - x * z * ((z * -c1 + c0) + (z * z) * (z * -c3 + c2))
}

/// The sine and cosine of a `bearing` in [−π, π], to about the precision of singles. Half the angle needs few terms.
#[inline(always)]
pub(crate) fn rough_sin_cos<R: Real>(bearing: R) -> (R, R) {
    let (half, z) = (bearing * 0.5, bearing * bearing * 0.25);
    let sine =
        half * alternating([1., 1. / 6., 1. / 120., 1. / 5040., 1. / 362_880., 1. / 39_916_800., 0., 0.], z);
    let cosine = alternating(
        [1., 1. / 2., 1. / 24., 1. / 720., 1. / 40_320., 1. / 3_628_800., 1. / 479_001_600., 0.],
        z,
    );
    (sine * cosine * 2.0, (cosine - sine) * (cosine + sine))
}

/// The arcsine of `ratio`, which is first limited to [−1, 1].
#[inline(always)]
pub fn asin<R: Real>(ratio: R) -> R {
    let ratio = ratio.limited(1.0);
    atan2(ratio, ((-ratio + 1.0) * (ratio + 1.0)).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Key, Purpose};

    #[test]
    fn sine_and_cosine_are_within_a_last_place_of_libm() {
        let mut rng = Key::default().stream(Purpose::Start);
        let axes = (-8..=8).map(|k| f64::from(k) * FRAC_PI_2);
        for angle in axes.chain((0..200_000).map(|_| rng.between(-50.0, 50.0))) {
            let (sin, cos) = sin_cos(angle);
            for (ours, theirs) in [(sin, libm::sin(angle)), (cos, libm::cos(angle))] {
                let last_place = (theirs.abs() * f64::EPSILON).max(1e-24);
                assert!((ours - theirs).abs() <= last_place, "{angle}: {ours} against {theirs}");
            }
        }
    }

    #[test]
    fn arctangent_and_arcsine_agree_with_libm() {
        let mut rng = Key::default().stream(Purpose::Start);
        for _ in 0..200_000 {
            let (a, b) = (rng.between(-1.0, 1.0), rng.between(-1.0, 1.0));
            assert!((atan2(a, b) - libm::atan2(a, b)).abs() < 1e-15, "{a}, {b}");
            assert!((asin(a) - libm::asin(a)).abs() < 1e-15, "{a}");
        }
    }

    #[test]
    fn the_arctangent_of_singles_is_as_close_as_it_says() {
        let mut rng = Key::default().stream(Purpose::Start);
        for _ in 0..200_000 {
            let [a, b] = [(); 2].map(|()| crate::lanes::Single::from(rng.between(-1.0, 1.0)));
            assert!((atan2(a, b).lane(0) - libm::atan2(a.lane(0), b.lane(0))).abs() < 4e-7, "{a:?}, {b:?}");
        }
    }

    #[test]
    fn a_rough_unit_vector_is_as_close_as_singles_allow() {
        for bearing in (-1000..=1000).map(|step| f64::from(step) * PI / 1000.0) {
            let (sine, cosine) = rough_sin_cos(crate::lanes::Single::from(bearing));
            let error = libm::hypot(sine.lane(0) - libm::sin(bearing), cosine.lane(0) - libm::cos(bearing));
            assert!(error < 1e-6, "{bearing}");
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
