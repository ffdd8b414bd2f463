//! `champion`: the strongest robot that is built in.
//!
//! It moves as `neural-surfer` does. Its [`marksman`] aims by a profile of the enemy, and by what a bullet's shadows
//! would spare it. A [`race`] of energies sets the power. But first it tries a [`shield`], and keeps to that against
//! guns that it can predict.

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
/// A bullet shades every wave in flight, and there are mostly this many.
const WAVES: usize = 3;
/// It makes for less distance than a dodger that never fires.
const DISTANCE: f64 = 650.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Champion {
    pub surfer: NeuralSurfer,
    pub marksman: Marksman,
    race: Race,
    shield: Shield,
}

impl Default for Champion {
    fn default() -> Self {
        let mut surfer =
            NeuralSurfer::new(Options { waves: WAVES, distance: DISTANCE, ..Options::default() });
        surfer.surf.penumbras = true;
        Self { surfer, marksman: Marksman::default(), race: Race::default(), shield: Shield::default() }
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
        self.marksman.decide(percept, enemy, drive, &self.surfer)
    }
}

#[cfg(test)]
mod tests {
    use sidestep_core::config::{Config, Settings};
    use sidestep_core::duel::Event;
    use sidestep_core::duel::games::Order;
    use sidestep_core::{Env, Game};

    use super::*;
    use crate::seat::{Files, spell_out};
    use crate::versus::{Versus, VersusConfig};

    /// The share of a strong gun's shots that hit it.
    fn hit_rate(takes_cover: bool) -> f64 {
        let keys = Settings::default().and("opponent", "goto-surfer+learned").and("episode", "battle");
        let config = VersusConfig::from_settings(&spell_out(&keys, Files::Closed).unwrap()).unwrap();
        let (mut env, mut champion) = (Env::<Versus>::new(&config, 1), Champion::default());
        champion.surfer.surf.penumbras = takes_cover;
        let (mut shots, mut hits) = (0.0, 0.0);
        while env.end().is_none() {
            let command = champion.decide(env.game().percept(), (env.turn() == 0).then(|| env.key()));
            env.play_turn(&config, Order::Direct { command, power: 0.0 }, &mut ());
            for event in &env.game().as_match().percepts()[1].events {
                shots += f64::from(matches!(event, Event::Fired { .. }));
                hits += f64::from(matches!(event, Event::BulletHit { .. }));
            }
        }
        hits / shots
    }

    #[test]
    fn it_is_hit_less_for_aiming_its_shadows() {
        let [covered, bare] = [true, false].map(hit_rate);
        assert!(covered < 0.9 * bare, "{covered} and {bare}");
    }
}
