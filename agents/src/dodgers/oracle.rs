//! `oracle`: CHEATS. It sees the true bullets, and so shows the floor under every hit rate.
//!
//! It is the one agent that is a [`Privileged`] and not a [`Dodger`](crate::Dodger).

use serde::{Deserialize, Serialize};
use sidestep_core::duel::surf::{Danger, Forecaster, Surf, SurfOptions};
use sidestep_core::duel::{Belief, Drive, Duel, Percept, Setup, Wave};
use sidestep_core::random::Key;
use sidestep_core::{Game, Inspect, Projectile};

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

/// The true bullets.
struct Truth<'a>(&'a [Projectile]);

impl Forecaster for Truth<'_> {
    fn forecast(&mut self, percept: &Percept, wave: &Wave) -> Danger {
        Danger::at(wave, bullets_on(wave, percept.turn, self.0.iter().copied()))
    }
}

/// The offsets of those `bullets` that fly with `wave` after `turn`.
pub(crate) fn bullets_on(
    wave: &Wave,
    turn: u32,
    bullets: impl Iterator<Item = Projectile>,
) -> impl Iterator<Item = f64> {
    let on_wave = bullets.filter(move |bullet| wave.turns_to(bullet.position, turn).abs() < 0.9);
    on_wave.map(|bullet| wave.axis.angle_to(bullet.velocity))
}

impl FromOptions for Oracle {
    type Options = ();
    const ADAPTS: bool = false;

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

    /// The drive for the turn after `percept`, while these `bullets` fly at it.
    pub(crate) fn drive(
        &mut self,
        percept: &Percept,
        bullets: impl Iterator<Item = Projectile>,
        is_new_round: bool,
    ) -> Drive {
        if is_new_round {
            self.surf.start_round();
        }
        let bullets: Vec<_> = bullets.collect();
        let changed = self.surf.update(percept, &mut Truth(&bullets));
        if let Some(enemy) = percept.scan.filter(|_| self.faces_a_barrage(&percept.setup)) {
            return barrage::drive(percept, enemy.motion.position, bullets.into_iter());
        }
        self.plan.drive(&self.surf, percept, Legs::ToRest, changed)
    }
}

impl Privileged<Duel> for Box<Oracle> {
    fn play(&mut self, duel: &Duel, new_round: Option<Key>) -> Drive {
        self.drive(duel.percept(), duel.projectiles(), new_round.is_some())
    }

    fn belief(&self, duel: &Duel) -> Option<Belief> {
        Some(self.surf.belief(duel.percept()))
    }
}
