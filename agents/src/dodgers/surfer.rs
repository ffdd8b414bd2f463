//! `surfer`: true surfing, over models that learn the enemy's gun.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::surf::{Models, Surf, SurfOptions};
use sidestep_core::duel::{Belief, Drive, Duel, Percept};
use sidestep_core::random::Stream;
use sidestep_core::validate;

use super::search::{DIRECTION, true_surf};
use crate::Dodger;
use crate::registry::FromOptions;

/// Compares going on, stopping and reversing anew on every turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Surfer {
    pub(crate) surf: Surf,
    models: Models,
    direction: i8,
}

validate!(Surfer: direction in DIRECTION);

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
        true_surf(&self.surf, percept, &mut self.direction)
    }

    fn belief(&self, percept: &Percept) -> Option<Belief> {
        Some(self.surf.belief(percept))
    }
}
