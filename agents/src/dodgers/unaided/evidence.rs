//! How well each curve has predicted this battle's waves, by Bayes' rule.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::learning::math::{at_least, ln};
use sidestep_core::stored::Length;
use sidestep_core::validate;

use super::lesson::WaveLesson;
use super::networks::CURVES;
use crate::dodgers::forecast::curve::{BINS, Curve};

/// The shares of the evidence that outlast a wave, in each of the sums that are kept.
pub const DECAYS: [f32; 3] = [0.85, 0.98, 0.998];
/// No outcome is less likely than this, so that one surprise cannot outweigh all the rest.
pub const SURPRISE: f32 = 1e-3;

/// What one wave adds: each curve's evidence, the same if the bullet was found, whether it was, and 1.
const TERMS: usize = 2 * CURVES + 2;

/// A curve's evidence is the logarithm of how much likelier it made an outcome than an even spread did.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Evidence {
    /// The terms' sums for each decay, one after another.
    sums: Vec<f32>,
}

validate!(Evidence: sums in Length::exactly(Evidence::LEN));

impl Default for Evidence {
    fn default() -> Self {
        Self { sums: vec![0.0; Self::LEN] }
    }
}

impl Evidence {
    pub const LEN: usize = DECAYS.len() * TERMS;

    /// Takes in a wave, on which each curve gave the bins these `chances`.
    #[inline(always)]
    pub fn add(&mut self, chances: &[Curve; CURVES], lesson: &WaveLesson) {
        let Curve(tested) = Curve::plateau(lesson.tested[0], lesson.tested[1]);
        let likelihood = |chances: &[f32; BINS]| {
            let within: f32 = chances.iter().zip(tested).map(|(chance, share)| chance * share).sum();
            SURPRISE + if lesson.is_found { within } else { at_least(1.0 - within, 0.0) }
        };
        let (even, found) = (likelihood(&[1.0 / BINS as f32; BINS]), f32::from(lesson.is_found));
        let each = chances.each_ref().map(|Curve(chances)| ln(likelihood(chances) / even));
        let terms = each.into_iter().chain(each.map(|term| term * found)).chain([found, 1.0]);
        for (sums, decay) in self.sums.chunks_mut(TERMS).zip(DECAYS) {
            // The tiny term keeps a long run of zeros from decaying into slow subnormal numbers.
            sums.iter_mut().zip(terms.clone()).for_each(|(sum, term)| *sum = decay * *sum + term + 1e-20);
        }
    }

    /// The sums on a logarithmic scale, for the gate.
    #[inline(always)]
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        self.sums.iter().map(|&sum| ln(1.0 + sum.abs()).copysign(sum))
    }
}
