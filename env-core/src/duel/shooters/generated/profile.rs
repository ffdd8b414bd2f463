//! Visits, and how they add up to a profile: a row of bins over the guess factors.

use std::hint::select_unpredictable;

use serde::{Deserialize, Serialize};

use super::escape::Escape;
use super::features::History;
use crate::duel::Span;
use crate::duel::learning::math::{at_least, at_most, bounded, first_peak, to_byte};

/// A profile reaches a little past the escape angle, as a robot's body does.
const REACH: f32 = 1.1;
/// A visit keeps its guess factors in hundredths.
const FINE: f32 = 100.0;
/// The real shots after which a prior counts for half.
const PRIOR_LIFE: f32 = 20.0;

/// What came of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    /// No bullet went with it.
    Virtual,
    Miss,
    Hit,
}

/// Where the target was as one wave passed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub middle: i8,
    pub half_width: u8,
    pub outcome: Outcome,
}

impl Visit {
    pub(super) fn new(escape: Escape, span: Span, outcome: Outcome) -> Self {
        let middle = FINE * escape.factor(span.middle());
        let half_width = FINE * span.width() as f32 / (escape.ahead + escape.astern);
        Self {
            middle: (middle + 0.5f32.copysign(middle)) as i8,
            half_width: (half_width + 0.5) as u8,
            outcome,
        }
    }

    pub(super) fn factor(self) -> f32 {
        f32::from(self.middle) / FINE
    }
}

/// How a visit is spread over the bins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kernel {
    /// Most at its middle, and nothing beyond its width.
    Bump,
    /// All but evenly over its width.
    Plateau,
    /// Some of it everywhere.
    Tails,
}

/// What a way to aim makes of its visits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Learning {
    /// What a wave without a bullet counts for, where a miss counts for 1.
    pub virtual_worth: f32,
    /// What a hit does. A surfer keeps away from where it was hit, so this may be negative.
    pub hit_worth: f32,
    /// The later visits after which one counts for half.
    pub half_life: Option<f32>,
    pub kernel: Kernel,
    /// The kernel's width, in widths of the target.
    pub width: f32,
    /// The guess factor that it expects before it has learned better.
    pub prior: Option<f32>,
}

impl Learning {
    #[inline(always)]
    pub fn worth(&self, outcome: Outcome) -> f32 {
        // Outcomes come in no order, so a `match` would be mispredicted.
        let of_shot = select_unpredictable(outcome == Outcome::Hit, self.hit_worth, 1.0);
        select_unpredictable(outcome == Outcome::Virtual, self.virtual_worth, of_shot)
    }

    /// Adds `visit` to `profile`.
    #[inline(always)]
    pub fn add(&self, profile: &mut [f32], visit: Visit, weight: f32) {
        self.add_at(profile, self.footing(profile.len(), visit), weight);
    }

    /// Where `visit` stands on a profile of so many `bins`.
    #[inline(always)]
    pub fn footing(&self, bins: usize, visit: Visit) -> Footing {
        Footing::new(bins, visit.factor(), self.width * f32::from(visit.half_width) / FINE)
    }

    /// Adds the visit that stands on `footing` to `profile`.
    #[inline(always)]
    pub fn add_at(&self, profile: &mut [f32], footing: Footing, weight: f32) {
        // A slight dome, so that the peak of a lone plateau is its middle.
        let plateau = |apart: f32| at_most(4.0 * bump(apart), 0.9 + 0.1 * bump(apart));
        let tails = |apart: f32| 1.0 / (1.0 + 4.0 * apart * apart);
        match self.kernel {
            Kernel::Bump => footing.spread_within_width(profile, weight, bump),
            Kernel::Plateau => footing.spread_within_width(profile, weight, plateau),
            Kernel::Tails => footing.spread(profile, 0, weight, tails),
        }
    }

    /// The guess factor at which `profile` peaks, once any prior is added. Head-on, if it has no peak.
    #[inline(always)]
    pub fn best_factor(&self, profile: &mut [f32], history: &History) -> f32 {
        if let Some(prior) = self.prior {
            let weight = PRIOR_LIFE / (PRIOR_LIFE + f32::from(history.shots));
            Footing::new(profile.len(), prior, 0.3).spread_within_width(profile, weight, bump);
        }
        first_peak(profile).map_or(0.0, |bin| bin as f32 * bin_width(profile.len()) - REACH)
    }
}

#[inline(always)]
fn bin_width(bins: usize) -> f32 {
    2.0 * REACH / (bins - 1) as f32
}

#[inline(always)]
fn bump(apart: f32) -> f32 {
    at_least(1.0 - apart * apart, 0.0)
}

/// Where a kernel stands on a profile.
#[derive(Clone, Copy, Default)]
pub(super) struct Footing {
    /// In bins.
    middle: f32,
    /// The half widths in one bin, and the bins in a half width.
    scale: f32,
    reach: f32,
}

impl Footing {
    /// Bins are added to in whole runs of this many, which is a vector's worth.
    const RUN: usize = 8;

    #[inline(always)]
    fn new(bins: usize, factor: f32, half_width: f32) -> Self {
        let bin_width = bin_width(bins);
        // No visit may fall between two bins.
        let half_width = at_least(half_width, bin_width);
        let middle = (bounded(factor, -REACH, REACH) + REACH) / bin_width;
        Self { middle, scale: bin_width / half_width, reach: half_width * (1.0 / bin_width) }
    }

    /// As [`spread`](Self::spread), for a `shape` that is 0 beyond half a width.
    #[inline(always)]
    fn spread_within_width(self, profile: &mut [f32], weight: f32, shape: impl Fn(f32) -> f32) {
        let first_run = usize::from(to_byte(self.middle - self.reach)) / Self::RUN;
        // The number of runs hangs on the width alone, so that the loop over them is predicted.
        let end_run = first_run + usize::from(to_byte(2.0 * self.reach)) / Self::RUN + 2;
        let (runs, rest) = profile.as_chunks_mut::<{ Self::RUN }>();
        for (run, heights) in runs.iter_mut().enumerate().take(end_run).skip(first_run) {
            self.spread(heights, run * Self::RUN, weight, &shape);
        }
        self.spread(rest, runs.len() * Self::RUN, weight, shape);
    }

    /// Adds `weight` times `shape` to `heights`, which are those of the bins from `first` on.
    #[inline(always)]
    fn spread(self, heights: &mut [f32], first: usize, weight: f32, shape: impl Fn(f32) -> f32) {
        let first = first as i32 as f32;
        for (bin, height) in heights.iter_mut().enumerate() {
            *height += weight * shape((first + bin as i32 as f32 - self.middle) * self.scale);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn a_bump_equals_adding_to_each_bin_in_turn() {
        let mut rng = Stream::default();
        for _ in 0..5000 {
            let mut profile = vec![0.0; 15 + rng.below(82)];
            let footing =
                Footing::new(profile.len(), rng.between(-1.3, 1.3) as f32, rng.uniform().powi(3) as f32);
            footing.spread_within_width(&mut profile, 2.0, bump);
            for (bin, height) in profile.into_iter().enumerate() {
                assert_eq!(height, 2.0 * bump((bin as f32 - footing.middle) * footing.scale));
            }
        }
    }
}
