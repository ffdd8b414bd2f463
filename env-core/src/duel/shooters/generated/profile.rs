//! Visits, and how they add up to a profile: a row of bins over the guess factors.

use serde::{Deserialize, Serialize};

use super::escape::Escape;
use super::features::History;
use crate::duel::Span;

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
#[derive(Clone, Copy, Debug)]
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
    pub fn worth(&self, outcome: Outcome) -> f32 {
        match outcome {
            Outcome::Virtual => self.virtual_worth,
            Outcome::Miss => 1.0,
            Outcome::Hit => self.hit_worth,
        }
    }

    /// Adds `visit` to `profile`.
    #[inline(always)]
    pub fn add(&self, profile: &mut [f32], visit: Visit, weight: f32) {
        let half_width = self.width * f32::from(visit.half_width) / FINE;
        let bump = |apart: f32| (1.0 - apart * apart).max(0.0);
        // A slight dome, so that the peak of a lone plateau is its middle.
        let plateau = |apart: f32| (4.0 * bump(apart)).min(0.9 + 0.1 * bump(apart));
        let tails = |apart: f32| 1.0 / (1.0 + 4.0 * apart * apart);
        match self.kernel {
            Kernel::Bump => spread(profile, visit.factor(), half_width, weight, bump),
            Kernel::Plateau => spread(profile, visit.factor(), half_width, weight, plateau),
            Kernel::Tails => spread(profile, visit.factor(), half_width, weight, tails),
        }
    }

    /// The guess factor at which `profile` peaks, once any prior is added. Head-on, if it has no peak.
    #[inline(always)]
    pub fn best_factor(&self, profile: &mut [f32], history: &History) -> f32 {
        if let Some(prior) = self.prior {
            let weight = PRIOR_LIFE / (PRIOR_LIFE + f32::from(history.shots));
            spread(profile, prior, 0.3, weight, |apart| (1.0 - apart * apart).max(0.0));
        }
        let mut best = None;
        let mut highest = 0.0;
        for (bin, &height) in profile.iter().enumerate() {
            if height > highest {
                best = Some(bin);
                highest = height;
            }
        }
        best.map_or(0.0, |bin| bin as f32 * bin_width(profile) - REACH)
    }
}

#[inline(always)]
fn bin_width(profile: &[f32]) -> f32 {
    2.0 * REACH / (profile.len() - 1) as f32
}

/// Every bin gets its share, however small: a loop without branches runs on vectors.
#[inline(always)]
fn spread(profile: &mut [f32], factor: f32, half_width: f32, weight: f32, shape: impl Fn(f32) -> f32) {
    let bin_width = bin_width(profile);
    let middle = (factor.clamp(-REACH, REACH) + REACH) / bin_width;
    // No visit may fall between two bins.
    let scale = bin_width / half_width.max(bin_width);
    for (bin, height) in profile.iter_mut().enumerate() {
        *height += weight * shape((bin as i32 as f32 - middle) * scale);
    }
}
