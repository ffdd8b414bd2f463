//! `goto-surfer`: go-to surfing, over models that learn the enemy's gun.

use sidestep_core::duel::surf::{Models, Surf, SurfOptions};
use sidestep_core::duel::{Belief, Drive, Duel, Percept};
use sidestep_core::random::Stream;

use super::search::{Legs, Plan};
use crate::Dodger;
use crate::registry::FromOptions;

/// Picks the safest point that it can reach, and drives there.
#[derive(Clone, Debug)]
pub struct GotoSurfer {
    pub(crate) surf: Surf,
    pub(crate) models: Models,
    pub(crate) plan: Plan,
}

impl FromOptions for GotoSurfer {
    type Options = SurfOptions;

    fn new(options: SurfOptions) -> Self {
        Self { models: Models::new(&options), surf: Surf::new(options), plan: Plan::default() }
    }
}

impl Dodger<Duel> for GotoSurfer {
    fn start_round(&mut self, _: u32, _: Stream) {
        self.surf.start_round();
    }

    fn decide(&mut self, percept: &Percept) -> Drive {
        let changed = self.surf.update(percept, &mut self.models);
        self.surf
            .predictor(percept)
            .map_or_else(Drive::default, |ahead| self.plan.drive(&ahead, Legs::ToRest, changed))
    }

    fn belief(&self, percept: &Percept) -> Option<Belief> {
        Some(self.surf.belief(percept))
    }
}
