//! The way to aim that asks the nearest past situations.

use super::features::{self, AimInput, COUNT, Features};
use super::profile::{Footing, Learning, Outcome, Visit};
use crate::duel::learning::{MOST_NEIGHBOURS, Memory, Nearest, Traits};
use crate::random::Stream;

/// The most visits that it remembers.
pub(super) const MOST_VISITS: usize = 1700;
const BINS: usize = 96;
/// Added to every distance, so that one exact match does not silence all the others.
const SLACK: f32 = 20.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Neighbours {
    /// How much each feature matters.
    pub weights: [u8; COUNT],
    pub memory: usize,
    /// How many visits vote.
    pub voters: usize,
    /// A vote falls with this power of its distance.
    pub falloff: u32,
    /// A vote is also weighed by this power of a random number, so that a flattener cannot predict the aim.
    pub lottery: u32,
    /// How many of the nearest vote against their angles, which a flattener will shun.
    pub shunned: usize,
    pub learning: Learning,
}

impl Neighbours {
    #[inline(always)]
    fn traits(&self, features: &Features) -> Traits {
        Traits::new(features::shares(features), &self.weights)
    }

    pub fn learn(&self, visits: &mut Memory<Visit>, features: &Features, visit: Visit) {
        visits.remember(self.traits(features), visit);
    }

    /// The guess factor to fire at.
    #[inline(always)]
    pub fn aim(&self, visits: &Memory<Visit>, input: &AimInput<'_>, rng: &mut Stream) -> f32 {
        // While it knows little, most of what it knows is not near.
        let voters = self.voters.min(1 + visits.notes.len() / 3);
        let shunned = self.shunned.min(voters / 3);
        let mut nearest = visits.search(self.traits(&input.note.features), voters);
        visits.prefetch_notes(&nearest);
        nearest.sort();

        // Each step is taken for all voters before the next, and so runs on vectors.
        let mut votes = [Visit { middle: 0, half_width: 0, outcome: Outcome::Miss }; MOST_NEIGHBOURS];
        visits.copy_notes(&nearest, &mut votes);
        let votes = &votes[..nearest.iter().len()];
        let mut footings = [Footing::default(); MOST_NEIGHBOURS];
        for (footing, &visit) in footings.iter_mut().zip(votes) {
            *footing = self.learning.footing(BINS, visit);
        }
        let mut weights = self.weigh(&nearest, votes, rng);
        for weight in &mut weights[..shunned] {
            *weight = -weight.abs();
        }

        let mut profile = [0.0; BINS];
        for (&footing, &weight) in footings[..votes.len()].iter().zip(&weights) {
            self.learning.add_at(&mut profile, footing, weight);
        }
        self.learning.best_factor(&mut profile, input.history)
    }

    /// The weights of the `votes` of the `nearest` visits.
    #[inline(always)]
    fn weigh(&self, nearest: &Nearest, votes: &[Visit], rng: &mut Stream) -> [f32; MOST_NEIGHBOURS] {
        let (mut bases, mut weights) = ([0.0; MOST_NEIGHBOURS], [0.0; MOST_NEIGHBOURS]);
        let bases = &mut bases[..votes.len()];
        let least = nearest.iter().next().map_or(0, |neighbour| neighbour.distance) as f32 + SLACK;
        for (nearness, neighbour) in bases.iter_mut().zip(nearest.iter()) {
            *nearness = least / (neighbour.distance as f32 + SLACK);
        }
        for (weight, visit) in weights.iter_mut().zip(votes) {
            *weight = self.learning.worth(visit.outcome);
        }
        scale_by_powers(&mut weights, bases, self.falloff);
        if let Some(half_life) = self.learning.half_life {
            for (weight, neighbour) in weights.iter_mut().zip(nearest.iter()) {
                *weight *= half_life / (half_life + neighbour.age as f32);
            }
        }
        if self.lottery > 0 {
            bases.fill_with(|| rng.uniform() as f32);
            scale_by_powers(&mut weights, bases, self.lottery);
        }
        weights
    }
}

/// Multiplies each of `weights` by a power of its base. Unlike `powi`, this has the same bits everywhere.
#[inline(always)]
fn scale_by_powers(weights: &mut [f32], bases: &[f32], exponent: u32) {
    let mut powers = [1.0; MOST_NEIGHBOURS];
    for _ in 0..exponent {
        for (power, base) in powers.iter_mut().zip(bases) {
            *power *= base;
        }
    }
    for (weight, power) in weights.iter_mut().zip(&powers[..bases.len()]) {
        *weight *= power;
    }
}
