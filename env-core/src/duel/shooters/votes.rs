//! Finds the angle that would have hit most often, among angles that the target has ended up at.

use super::Sight;
use crate::duel::rules::escape_angle;

/// A guess factor in a byte, from −`SCALE` to `SCALE`.
pub(crate) type Factor = i8;
const SCALE: f64 = 100.0;
const BINS: usize = 256;
/// Half the width that a robot shows to a bullet, on average over bearings and speeds.
pub(super) const HALF_PROFILE: f64 = 24.0;

/// Turns offsets on a wave into guess factors and back.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Scale(f32);

impl Scale {
    /// For a wave that starts now.
    #[inline]
    pub fn new(sight: &Sight<'_>) -> Self {
        Self((sight.target.direction * SCALE / escape_angle(sight.speed)) as f32)
    }

    #[inline]
    pub fn factor(self, offset: f64) -> Factor {
        let scaled = offset as f32 * self.0;
        (scaled + 0.5f32.copysign(scaled)) as Factor
    }
}

/// Weights by guess factor.
pub(super) struct Votes {
    scale: Scale,
    /// How near a bullet must be to hit, in bins.
    half_width: f32,
    bins: [f32; BINS],
}

impl Votes {
    pub fn new(sight: &Sight<'_>) -> Self {
        let scale = Scale::new(sight);
        let half_width = (HALF_PROFILE / sight.target.distance.max(HALF_PROFILE)) as f32 * scale.0.abs();
        Self { scale, half_width, bins: [0.0; BINS] }
    }

    /// Adds `weight` wherever a shot would hit a target at `factor`, and most at its middle.
    #[inline(always)]
    pub fn add(&mut self, factor: Factor, weight: f32) {
        let (middle, width) = (i32::from(factor) + BINS as i32 / 2, 1.5 * self.half_width + 1.0);
        let (first, end) = ((middle - width as i32).max(0), (middle + width as i32 + 1).min(BINS as i32));
        for (step, bin) in self.bins[first as usize..end as usize].iter_mut().enumerate() {
            let apart = (first - middle + step as i32) as f32 * (1.0 / width);
            *bin += weight * (1.0 - apart * apart);
        }
    }

    /// Adds a vote for a clockwise `offset`.
    #[inline(always)]
    pub fn add_offset(&mut self, offset: f64, weight: f32) {
        self.add(self.scale.factor(offset), weight);
    }

    /// The clockwise offset with the most weight, or head-on if none has any.
    #[inline(always)]
    pub fn winner(&self) -> f64 {
        // Positive floats sort as their bits do, and the greatest of integers is found many at a time.
        let bits = self.bins.map(|weight| weight.to_bits().cast_signed());
        let most = bits.iter().fold(1, |most, &weight| most.max(weight));
        let best = bits.iter().position(|&weight| weight == most).unwrap_or(BINS / 2);
        f64::from((best as f32 - (BINS / 2) as f32) / self.scale.0)
    }
}
