//! `champion`: the strongest robot that is built in.
//!
//! It moves as `neural-surfer` does. Its [`marksman`] aims by a profile of the enemy, and a [`race`] of
//! energies sets the power. But first it tries a [`shield`], and keeps to that against guns that it can predict.

pub(crate) mod marksman;

mod habit;
mod ledger;
mod race;
mod shield;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::{Command, Percept, Setup};
use sidestep_core::random::{Key, Purpose};

use self::marksman::Marksman;
use self::race::Race;
use self::shield::Shield;
use crate::Dodger;
use crate::dodgers::forecast::experts::Experts;
use crate::dodgers::neural_surfer::{NeuralSurfer, Options};
use crate::dodgers::sparring;
use crate::registry::{FromOptions, USUAL_FOOTPRINT};

/// With less energy than this, a collision or a wall could still lose a round that is won.
const ENERGY_TO_RAM: f64 = 5.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Champion {
    pub surfer: NeuralSurfer,
    pub marksman: Marksman,
    race: Race,
    shield: Shield,
}

impl Default for Champion {
    fn default() -> Self {
        Self {
            surfer: NeuralSurfer::new(Options::default()),
            marksman: Marksman::default(),
            race: Race::default(),
            shield: Shield::default(),
        }
    }
}

impl Champion {
    pub fn footprint(setup: &Setup) -> usize {
        USUAL_FOOTPRINT + Experts::footprint() + Marksman::footprint(setup)
    }

    /// `new_round` is the round's key, on its first turn.
    pub fn decide(&mut self, percept: &Percept, new_round: Option<Key>) -> Command {
        if let Some(key) = new_round {
            self.surfer.start_round(key.round, key.stream(Purpose::Agent));
            self.marksman.start_round(&percept.setup, key);
            self.shield.start_round();
        }
        // How a gun aims at a robot that stands would mislead one that dodges.
        self.surfer.forecaster.is_frozen = self.shield.is_up;
        // Behind the shield no way is planned, so any plan is stale as that comes down.
        let changed = self.surfer.see(percept) || self.shield.is_up;
        let tracker = self.surfer.surf.tracker();
        self.shield.watch(percept, tracker);
        if !self.shield.is_up {
            self.race.count(percept, tracker);
        }
        if let Some(enemy) = tracker.enemy() {
            // A kill by ramming is worth more than one by a bullet.
            if enemy.energy == 0.0 && tracker.waves().is_empty() && percept.me.energy > ENERGY_TO_RAM {
                return self.marksman.wait(percept, sparring::ram(percept, enemy));
            }
            if let Some(command) = self.shield.decide(percept, enemy) {
                return command;
            }
        }

        let drive = self.surfer.steer(percept, changed);
        let Some(enemy) = &percept.scan else { return self.marksman.wait(percept, drive) };
        if self.marksman.may_reload(percept) {
            self.marksman.load(self.race.best_power(percept, enemy));
        }
        self.marksman.decide(percept, enemy, drive)
    }
}
