//! `oracle`: CHEATS. It sees the true bullets, and so shows the floor under every hit rate.
//!
//! It is the one agent that is a [`Privileged`] and not a [`Dodger`](crate::Dodger).

use sidestep_core::Game;
use sidestep_core::duel::{Belief, Drive, Duel, Percept, Setup, Wave};
use sidestep_core::random::Key;

use super::barrage;
use super::surf::{Danger, Forecaster, Plan, Surf, SurfOptions};
use crate::Privileged;
use crate::registry::FromOptions;

/// A go-to surfer that knows where on each wave the bullet is.
#[derive(Clone, Debug)]
pub struct Oracle {
    pub(crate) surf: Surf,
    pub(crate) plan: Plan,
}

struct Truth<'a>(&'a Duel);

impl Forecaster for Truth<'_> {
    fn forecast(&mut self, percept: &Percept, wave: &Wave) -> Danger {
        let bullets =
            self.0.projectiles().filter(|bullet| wave.turns_to(bullet.position, percept.turn).abs() < 0.9);
        Danger::at(wave, bullets.map(|bullet| wave.axis.angle_to(bullet.velocity)))
    }
}

impl FromOptions for Oracle {
    type Options = ();

    fn new((): ()) -> Self {
        let options = SurfOptions { waves: 2, gun_heat_waves: false, ..SurfOptions::default() };
        Self { surf: Surf::new(options), plan: Plan::default() }
    }
}

impl Oracle {
    /// Whether guns cool faster than usual. A teacher surfs all the same, at its pupil's pace.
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
        self.surf.predictor(percept).map_or_else(Drive::default, |ahead| self.plan.drive(&ahead, changed))
    }

    fn belief(&self, duel: &Duel) -> Option<Belief> {
        Some(self.surf.belief(duel.percept()))
    }
}
