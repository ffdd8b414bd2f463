//! `goto-surfer`: go-to surfing, over models that learn the enemy's gun.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::surf::{Models, Surf, SurfOptions};
use sidestep_core::duel::{Belief, Drive, Duel, Percept};
use sidestep_core::random::Stream;

use super::search::{Legs, Manoeuvre};
use crate::Dodger;
use crate::registry::FromOptions;

/// Picks the safest point that it can reach, and drives there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GotoSurfer {
    pub(crate) surf: Surf,
    models: Models,
    plan: Manoeuvre,
}

impl FromOptions for GotoSurfer {
    type Options = SurfOptions;

    fn new(options: SurfOptions) -> Self {
        Self { models: Models::new(&options), surf: Surf::new(options), plan: Manoeuvre::default() }
    }
}

impl Dodger<Duel> for GotoSurfer {
    fn start_round(&mut self, _: u32, _: Stream) {
        self.surf.start_round();
    }

    fn decide(&mut self, percept: &Percept) -> Drive {
        let changed = self.surf.update(percept, &mut self.models);
        self.plan.drive(&self.surf, percept, Legs::ToRest, changed)
    }

    fn belief(&self, percept: &Percept) -> Option<Belief> {
        Some(self.surf.belief(percept))
    }
}
