//! `surfer`: true surfing, over models that learn the enemy's gun.

use sidestep_core::duel::surf::{Models, Surf, SurfOptions};
use sidestep_core::duel::{Belief, Drive, Duel, Percept};
use sidestep_core::random::Stream;

use super::search::true_surf;
use crate::Dodger;
use crate::registry::FromOptions;

/// Compares going on, stopping and reversing anew on every turn.
#[derive(Clone, Debug)]
pub struct Surfer {
    pub(crate) surf: Surf,
    pub(crate) models: Models,
    pub(crate) direction: i8,
}

impl FromOptions for Surfer {
    type Options = SurfOptions;

    fn new(options: SurfOptions) -> Self {
        Self { models: Models::new(&options), surf: Surf::new(options), direction: 0 }
    }
}

impl Dodger<Duel> for Surfer {
    fn start_round(&mut self, _: u32, _: Stream) {
        self.surf.start_round();
    }

    fn decide(&mut self, percept: &Percept) -> Drive {
        self.surf.update(percept, &mut self.models);
        self.surf
            .predictor(percept)
            .map_or_else(Drive::default, |ahead| true_surf(&ahead, &mut self.direction))
    }

    fn belief(&self, percept: &Percept) -> Option<Belief> {
        Some(self.surf.belief(percept))
    }
}
