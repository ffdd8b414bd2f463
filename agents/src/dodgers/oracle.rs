//! `oracle`: CHEATS. It sees the true bullets, and so shows the floor under every hit rate.
//!
//! It is the one agent that is a [`Privileged`] and not a [`Dodger`](crate::Dodger).

use serde::{Deserialize, Serialize};
use sidestep_core::Game;
use sidestep_core::duel::surf::{Danger, Forecaster, Surf, SurfOptions};
use sidestep_core::duel::{Belief, Drive, Duel, Percept, Setup, Wave};
use sidestep_core::random::Key;

use super::barrage;
use super::search::{Legs, Manoeuvre};
use crate::Privileged;
use crate::registry::FromOptions;

/// A go-to surfer that knows where on each wave the bullet is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Oracle {
    pub(crate) surf: Surf,
    plan: Manoeuvre,
}

struct Truth<'a>(&'a Duel);

impl Forecaster for Truth<'_> {
    fn forecast(&mut self, _: &Percept, wave: &Wave) -> Danger {
        Danger::at(wave, bullets_on(self.0, wave))
    }
}

/// The offsets of the true bullets that fly with `wave`.
pub(crate) fn bullets_on(duel: &Duel, wave: &Wave) -> impl Iterator<Item = f64> {
    let bullets =
        duel.projectiles().filter(|bullet| wave.turns_to(bullet.position, duel.percept().turn).abs() < 0.9);
    bullets.map(|bullet| wave.axis.angle_to(bullet.velocity))
}

impl FromOptions for Oracle {
    type Options = ();

    fn new((): ()) -> Self {
        let options = SurfOptions { waves: 2, gun_heat_waves: false, ..SurfOptions::default() };
        Self { surf: Surf::new(options), plan: Manoeuvre::default() }
    }
}

impl Oracle {
    /// Whether guns cool faster than usual. A teacher surfs all the same, at its learner's pace.
    fn faces_a_barrage(&self, setup: &Setup) -> bool {
        setup.gun_cooling_rate > Setup::default().gun_cooling_rate && self.surf.pace.is_none()
    }
}

impl Privileged<Duel> for Box<Oracle> {
    fn play(&mut self, duel: &Duel, new_round: Option<Key>) -> Drive {
        if new_round.is_some() {
            self.surf.start_round();
        }
        let percept = duel.percept();
        let changed = self.surf.update(percept, &mut Truth(duel));
        if let Some(enemy) = percept.scan.filter(|_| self.faces_a_barrage(&percept.setup)) {
            return barrage::drive(percept, enemy.motion.position, duel.projectiles());
        }
        self.plan.drive(&self.surf, percept, Legs::ToRest, changed)
    }

    fn belief(&self, duel: &Duel) -> Option<Belief> {
        Some(self.surf.belief(duel.percept()))
    }
}
