//! Finds the angle that would have hit most often, among angles that the target has ended up at.

use super::Sight;
use crate::duel::Target;
use crate::duel::learning::math::first_peak;
use crate::duel::rules::escape_angle;

/// A guess factor in a byte, from −`SCALE` to `SCALE`.
pub(crate) type Factor = i8;
const SCALE: f64 = 100.0;
const BINS: usize = 256;
/// Bins are added to in whole runs of this many, which is a vector's worth.
const RUN: usize = 16;
/// Half the width that a robot shows to a bullet, on average over bearings and speeds.
pub(super) const HALF_PROFILE: f64 = 24.0;

/// Turns offsets on a wave into guess factors and back.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Scale(f32);

impl Scale {
    /// For a wave that starts now.
    #[inline]
    pub fn new(target: &Target, escape_angle: f64) -> Self {
        Self((target.direction * SCALE / escape_angle) as f32)
    }

    #[inline]
    pub fn factor(self, offset: f64) -> Factor {
        let scaled = offset as f32 * self.0;
        (scaled + 0.5f32.copysign(scaled)) as Factor
    }
}

/// How one vote is spread over the bins: wherever a shot would hit, and most at the middle.
pub(crate) struct Spread {
    scale: Scale,
    /// The bins to each side that get a share.
    reach: usize,
    /// Each bin's share, indexed by its distance from the vote's own, plus `BINS`.
    shares: [f32; 2 * BINS],
}

impl Spread {
    #[inline(always)]
    pub fn new(sight: &Sight<'_>) -> Self {
        let scale = Scale::new(sight.target, escape_angle(sight.speed));
        let half_width = (HALF_PROFILE / sight.target.distance.max(HALF_PROFILE)) as f32 * scale.0.abs();
        let width = 1.5 * half_width + 1.0;
        let reach = (width as usize).min(BINS - 1);
        let mut shares = [0.0; 2 * BINS];
        for (bins, share) in (-(reach as i32)..).zip(&mut shares[BINS - reach..=BINS + reach]) {
            let apart = bins as f32 * (1.0 / width);
            *share = 1.0 - apart * apart;
        }
        Self { scale, reach, shares }
    }
}

/// Weights by guess factor.
#[repr(C, align(64))]
pub(super) struct Votes<'a> {
    bins: [f32; BINS],
    spread: &'a Spread,
}

impl<'a> Votes<'a> {
    #[inline]
    pub fn new(spread: &'a Spread) -> Self {
        Self { bins: [0.0; BINS], spread }
    }

    /// Adds a vote for a target at `factor`.
    #[inline(always)]
    pub fn add(&mut self, factor: Factor, weight: f32) {
        let Spread { reach, shares, .. } = self.spread;
        let middle = (i32::from(factor) + BINS as i32 / 2) as usize;
        let runs = self.bins.as_chunks_mut::<RUN>().0;
        let shares = shares[BINS - middle..].as_chunks::<RUN>().0;
        // Always as many runs as the widest case needs, so that the loop is predicted.
        let first = middle.saturating_sub(*reach) / RUN;
        for (bins, shares) in
            runs[first..].iter_mut().zip(&shares[first..]).take((2 * reach).div_ceil(RUN) + 1)
        {
            *bins = std::array::from_fn(|bin| bins[bin] + weight * shares[bin]);
        }
    }

    /// Adds a vote for a clockwise `offset`.
    #[inline]
    pub fn add_offset(&mut self, offset: f64, weight: f32) {
        self.add(self.spread.scale.factor(offset), weight);
    }

    /// The clockwise offset with the most weight, or head-on if none has any. Ties go to the lowest.
    #[inline(always)]
    pub fn winner(&self) -> f64 {
        let factor = first_peak(&self.bins).map_or(0, |bin| bin as i32 - BINS as i32 / 2);
        f64::from(factor as f32 / self.spread.scale.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::{Motion, Percept};
    use crate::geometry::Point;
    use crate::random::Stream;

    #[test]
    fn votes_equal_adding_to_each_bin_in_turn() {
        let mut rng = Stream::default();
        for _ in 0..300 {
            let distance = rng.between(1.0, 30.0).powi(2);
            let target = &Target::new(Point::default(), Motion::default(), 0.0, distance);
            let (percept, speed) = (&Percept::default(), rng.between(11.0, 19.7));
            let spread =
                Spread::new(&Sight { percept, target, speed, cooling: 0.0, decisive: true, firing: false });
            let mut votes = Votes::new(&spread);
            let mut plain = [0.0; BINS];
            for _ in 0..20 {
                let (middle, weight) = (rng.below(BINS), rng.between(-1.0, 1.0) as f32);
                votes.add((middle as i32 - BINS as i32 / 2) as Factor, weight);
                for (bin, sum) in plain.iter_mut().enumerate() {
                    *sum += weight * spread.shares[BINS + bin - middle];
                }
            }
            assert_eq!(votes.bins, plain);
        }
    }
}
