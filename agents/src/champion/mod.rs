//! `champion`: the strongest robot that is built in.
//!
//! It moves as `neural-surfer` does. Its [`marksman`] aims by a [`profile`] of the enemy, and a [`race`] of
//! energies sets the power.

pub(crate) mod marksman;
pub(crate) mod moment;
pub(crate) mod profile;
pub(crate) mod race;

use sidestep_core::duel::{Command, Percept, Setup};
use sidestep_core::random::{Key, Purpose};

use self::marksman::Marksman;
use self::race::Race;
use crate::Dodger;
use crate::duel::forecast::experts::Experts;
use crate::duel::neural_surfer::{NeuralSurfer, Options};
use crate::registry::{FromOptions, USUAL_FOOTPRINT};
use crate::seat::tricks;

/// With less energy than this, a collision or a wall could still lose a round that is won.
const ENERGY_TO_RAM: f64 = 5.0;

#[derive(Clone, Debug)]
pub(crate) struct Champion {
    pub surfer: NeuralSurfer,
    pub marksman: Marksman,
    pub race: Race,
}

impl Default for Champion {
    fn default() -> Self {
        Self {
            surfer: NeuralSurfer::new(Options::default()),
            marksman: Marksman::default(),
            race: Race::default(),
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
        }
        let drive = self.surfer.decide(percept);
        let tracker = self.surfer.surf.tracker();
        self.race.count(percept, tracker);
        let Some(enemy) = &percept.scan else { return self.marksman.wait(percept, drive) };

        // A kill by ramming is worth more than one by a bullet.
        if enemy.energy == 0.0 && tracker.waves().is_empty() && percept.me.energy > ENERGY_TO_RAM {
            return self.marksman.wait(percept, tricks::ram(percept, enemy));
        }
        if self.marksman.may_reload(percept) {
            self.marksman.power = self.race.best_power(percept, enemy);
        }
        self.marksman.decide(percept, enemy, drive)
    }
}
