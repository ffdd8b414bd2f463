//! Draws eight curves at once, each the sum of many triangular bumps.
//!
//! A triangle is a line that bends three times: up at one foot, down twice as much at the peak, and up again at the
//! other foot. So a bump of any width is noted as three bends, each shared between the two bins that it lies between.
//! A running sum of the bends then gives the slope in every bin, and a running sum of that gives the height.
//!
//! A running sum cannot be spread over the lanes of a vector, so the lanes hold the eight curves instead.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, i32x8};

use super::Neighbourhood;

/// How many curves are drawn at once.
pub const CURVES: usize = 8;
/// The most bins that a bump may reach to either side.
const MOST_HALF_WIDTH: usize = 16;
/// Room before the first bin, for the bumps that stick out there.
const MARGIN: usize = 2 * MOST_HALF_WIDTH;
/// The bins that bends are noted in. A byte can name any but the last, which saves a check of the bounds.
const ROWS: usize = 257;
/// A height below this share of the peak is what rounding has left of the bends, and counts as 0.
const NOISE: f32 = 1e-5;

/// Curves over `BINS` bins, which is a multiple of eight, while their bumps are being gathered.
#[repr(align(64))]
pub struct Sketch<const BINS: usize> {
    bends: [[f32; CURVES]; ROWS],
}

impl<const BINS: usize> Default for Sketch<BINS> {
    #[inline(always)]
    fn default() -> Self {
        const { assert!(BINS.is_multiple_of(CURVES) && BINS + 2 * MARGIN < ROWS) };
        Self { bends: [[0.0; CURVES]; ROWS] }
    }
}

impl<const BINS: usize> Sketch<BINS> {
    /// Adds a bump to `curve` for each of the `neighbours`. It peaks where `bin` puts the outcome, counted from the
    /// middle of the first bin, and falls to nothing within `half_width` bins, which is at most 16.
    pub fn add<T: Copy>(
        &mut self,
        curve: usize,
        neighbours: &Neighbourhood<T>,
        half_width: f32,
        bin: impl Fn(T) -> f32,
    ) {
        assert!(curve < CURVES && half_width <= MOST_HALF_WIDTH as f32);
        dispatch!(super::level(), simd => self.bend(simd, curve, neighbours, half_width, &bin));
    }

    /// Draws the curves, and returns the eight heights in each bin. Each curve peaks at 1, or is 0 all over.
    pub fn draw(&mut self) -> &mut [[f32; CURVES]; BINS] {
        dispatch!(super::level(), simd => self.sum_bends(simd));
        self.bends[MARGIN..].first_chunk_mut().expect("there are rows for all bins")
    }

    #[inline(always)]
    fn bend<S: Simd, T: Copy>(
        &mut self,
        simd: S,
        curve: usize,
        neighbours: &Neighbourhood<T>,
        half_width: f32,
        bin: &impl Fn(T) -> f32,
    ) {
        let zero = f32x8::splat(simd, 0.0);
        for first in (0..neighbours.count).step_by(8) {
            let mut middles = [0.0; 8];
            for (middle, &outcome) in middles.iter_mut().zip(&neighbours.outcomes[first..first + 8]) {
                *middle = bin(outcome);
            }
            let middles = f32x8::load_array_ref(simd, &middles);
            let weights = f32x8::from_slice(simd, &neighbours.weights[first..first + 8]);
            let touches = middles.simd_gt(-half_width) & middles.simd_lt((BINS - 1) as f32 + half_width);
            let weights = touches.select(weights, zero);
            // A bend first shows in the bin after it.
            let peaks = touches.select(middles, zero) + (MARGIN + 1) as f32;

            let (mut rows, mut early, mut late) = ([[0; 8]; 3], [[0.0; 8]; 3], [[0.0; 8]; 3]);
            let bends =
                [(peaks - half_width, weights), (peaks, weights * -2.0), (peaks + half_width, weights)];
            for (index, (places, sizes)) in bends.into_iter().enumerate() {
                let whole: i32x8<S> = places.to_int();
                let later = sizes * (places - whole.to_float::<f32x8<S>>());
                whole.store_array(&mut rows[index]);
                (sizes - later).store_array(&mut early[index]);
                later.store_array(&mut late[index]);
            }
            for bump in 0..(neighbours.count - first).min(8) {
                for index in 0..3 {
                    let row = usize::from(rows[index][bump] as u8);
                    self.bends[row][curve] += early[index][bump];
                    self.bends[row + 1][curve] += late[index][bump];
                }
            }
        }
    }

    /// Replaces the bends with the heights.
    #[inline(always)]
    fn sum_bends<S: Simd>(&mut self, simd: S) {
        let zero = f32x8::splat(simd, 0.0);
        let (mut slopes, mut heights, mut peaks) = (zero, zero, f32x8::splat(simd, 1e-9));
        let (margin, bins) = self.bends[..MARGIN + BINS].split_at_mut(MARGIN);
        for bends in margin {
            slopes += f32x8::load_array_ref(simd, bends);
            heights += slopes;
        }
        for bends in &mut *bins {
            slopes += f32x8::load_array_ref(simd, bends);
            heights += slopes;
            peaks = peaks.max(heights);
            heights.store_array(bends);
        }
        let scales = f32x8::splat(simd, 1.0) / peaks;
        for heights in bins {
            let shares = f32x8::load_array_ref(simd, heights) * scales;
            shares.simd_gt(NOISE).select(shares, zero).store_array(heights);
        }
    }
}

/// Adds a triangle to `heights`. Its middle and half its width are in bins.
#[inline]
pub fn add_triangle(heights: &mut [f32], middle: f32, width: f32, peak: f32) {
    let first = ((middle - width + 1.0) as usize).min(heights.len());
    for (height, bin) in heights[first..].iter_mut().take(2 * width as usize + 2).zip(first as i32..) {
        *height += peak * (1.0 - (bin as f32 - middle).abs() / width).max(0.0);
    }
}

/// Copies the eight heights of each bin to a row of bins for each curve.
pub fn copy_by_curve<const BINS: usize>(
    bins: &[[f32; CURVES]; BINS],
    mut curves: [&mut [f32; BINS]; CURVES],
) {
    dispatch!(super::level(), simd => {
        for (square, first) in bins.as_chunks::<CURVES>().0.iter().zip((0..).step_by(CURVES)) {
            let mut vectors = [f32x8::splat(simd, 0.0); CURVES];
            for (vector, heights) in vectors.iter_mut().zip(square) {
                *vector = f32x8::load_array_ref(simd, heights);
            }
            // To interleave the first four vectors with the last four trades one bit of a float's row number for one
            // of its lane number. Three rounds trade them all.
            for _ in 0..3 {
                let before = vectors;
                for index in 0..4 {
                    (vectors[2 * index], vectors[2 * index + 1]) = before[index].interleave(before[index + 4]);
                }
            }
            for (curve, vector) in curves.iter_mut().zip(vectors) {
                vector.store_slice(&mut curve[first..first + CURVES]);
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::learning::MOST_NEIGHBOURS;
    use crate::random::Stream;

    const BINS: usize = 160;

    fn plain_curve(bumps: &Neighbourhood<f32>, half_width: f32) -> [f32; BINS] {
        let heights: [f32; BINS] = std::array::from_fn(|bin| {
            let share = |middle: f32| (1.0 - (bin as f32 - middle).abs() / half_width).max(0.0);
            bumps.iter().map(|(middle, weight)| weight * share(middle)).sum()
        });
        let peak = heights.into_iter().fold(1e-9, f32::max);
        heights.map(|height| height / peak)
    }

    #[test]
    fn the_curves_are_those_of_adding_each_bump_to_each_bin() {
        let mut rng = Stream::default();
        for _ in 0..100 {
            let mut sketch = Sketch::<BINS>::default();
            let expected: [_; CURVES] = std::array::from_fn(|curve| {
                let bumps = Neighbourhood {
                    outcomes: std::array::from_fn(|_| rng.between(-40.0, 200.0) as f32),
                    weights: std::array::from_fn(|_| rng.between(0.01, 1.0) as f32),
                    count: [rng.below(3), rng.below(MOST_NEIGHBOURS + 1)][rng.below(2)],
                };
                let half_width = [2.56, 7.68, 16.0][rng.below(3)];
                sketch.add(curve, &bumps, half_width, |middle| middle);
                plain_curve(&bumps, half_width)
            });
            let mut curves = [[0.0; BINS]; CURVES];
            copy_by_curve(sketch.draw(), curves.each_mut());
            for (ours, plain) in curves.as_flattened().iter().zip(expected.as_flattened()) {
                assert!((ours - plain).abs() < 2e-4, "{ours} against {plain}");
            }
        }
    }
}
