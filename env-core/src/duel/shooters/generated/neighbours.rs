//! The way to aim that asks the nearest past situations.

use super::features::{self, COUNT, Features};
use super::profile::{Learning, Visit};
use super::way::Moment;
use crate::duel::learning::{Memory, Traits};
use crate::random::Stream;

/// The most visits that it remembers.
pub(super) const MOST_VISITS: usize = 1700;
const BINS: usize = 96;
/// Added to every distance, so that one exact match does not silence all the others.
const SLACK: f32 = 20.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Neighbours {
    /// For each feature.
    pub weights: [u8; COUNT],
    pub memory: usize,
    /// How many visits vote.
    pub voters: usize,
    /// A vote falls with this power of its distance.
    pub falloff: u32,
    /// A vote is also weighed by this power of a lot, so that a flattener cannot foresee the aim.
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
    pub fn aim(&self, visits: &Memory<Visit>, moment: &Moment<'_>, dice: &mut Stream) -> f32 {
        // While it knows little, most of what it knows is not near.
        let voters = self.voters.min(1 + visits.traits.len() / 3);
        let shunned = self.shunned.min(voters / 3);
        let mut nearest = None;
        let mut profile = [0.0; BINS];
        let neighbours = visits.nearest(self.traits(&moment.note.features), voters);
        for (rank, (neighbour, visit)) in neighbours.enumerate() {
            let distance = neighbour.distance as f32 + SLACK;
            let nearness = *nearest.get_or_insert(distance) / distance;
            let mut weight = self.learning.worth(visit.outcome) * power(nearness, self.falloff);
            if let Some(half_life) = self.learning.half_life {
                weight *= half_life / (half_life + neighbour.age as f32);
            }
            if self.lottery > 0 {
                weight *= power(dice.uniform() as f32, self.lottery);
            }
            if rank < shunned {
                weight = -weight.abs();
            }
            self.learning.add(&mut profile, visit, weight);
        }
        self.learning.best_factor(&mut profile, moment.history)
    }
}

/// Unlike `powi`, this has the same bits everywhere.
#[inline(always)]
fn power(base: f32, exponent: u32) -> f32 {
    (0..exponent).fold(1.0, |product, _| product * base)
}
