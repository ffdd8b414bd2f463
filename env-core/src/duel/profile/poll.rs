//! One expert's curve, as the sum of its neighbours' votes.

use super::{BINS, BINS_PER_FACTOR, Curve, EnemyState, MIDDLE, spread};
use crate::duel::Target;
use crate::duel::learning::Nearest;
use crate::duel::learning::bumps::add_triangle;

/// A curve while its votes are being cast.
pub(crate) struct Poll {
    curve: Curve,
    /// In bins.
    half_width: f32,
    total: f32,
}

impl Poll {
    /// Each vote reaches so many `spreads` to either side.
    pub fn new(target: &Target, now: &EnemyState, spreads: f32) -> Self {
        Self {
            curve: [0.0; BINS],
            half_width: spreads * spread(target, now) * BINS_PER_FACTOR,
            total: f32::MIN_POSITIVE,
        }
    }

    #[inline]
    pub fn add(&mut self, factor: f32, weight: f32) {
        add_triangle(&mut self.curve, factor * BINS_PER_FACTOR + MIDDLE, self.half_width, weight);
        self.total += weight;
    }

    /// The curve, and how far the nearest and the farthest of the sorted `voters` are.
    pub fn opinion(self, voters: &Nearest) -> (Curve, [f32; 2]) {
        let ends = [voters.iter().next(), voters.iter().last()];
        (
            self.curve.map(|height| height / self.total),
            ends.map(|end| end.map_or(f32::INFINITY, |end| end.distance as f32)),
        )
    }
}
