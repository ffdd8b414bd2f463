//! One lane's gun, with all of a [`Gunner`](super::Gunner) that is not a column.

use super::backlog::{self, Backlog};
use super::{AnyGun, Gun, GunName, NamedGun, Sight};
use crate::config::Spec;
use crate::duel::{Percept, Power, Setup};
use crate::random::{Key, Purpose, Stream};

/// With more turns of cooling left than this, a gun only points at its target.
pub(super) const AIMING_TURNS: f64 = 5.0;

#[derive(Clone, Debug)]
pub(crate) struct Armament {
    pub gun: AnyGun,
    pub backlog: Backlog,
    /// How the config wrote the gun, if with more than its name.
    pub spec: Option<Box<Spec>>,
    pub rng: Box<Stream>,
}

impl Default for Armament {
    fn default() -> Self {
        Self { gun: GunName::default().into(), backlog: Backlog::default(), spec: None, rng: Box::default() }
    }
}

impl Armament {
    /// The gun keeps what it has learned, unless the battle or the gun is new. A policy that takes over the label of one
    /// like it is the same gun, with new weights.
    pub fn start_round(&mut self, gun: NamedGun, setup: &Setup, powers: Power, key: Key, purpose: Purpose) {
        self.catch_up();
        let spec = gun.spec.as_deref();
        if let (AnyGun::Policy(seated), Some(weights)) = (&mut self.gun, gun.weights())
            && spec
                .zip(self.spec.as_deref())
                .is_some_and(|(new, old)| new.label.is_some() && new.label == old.label)
            && weights.is_like(&seated.weights)
        {
            seated.weights = weights.clone();
            self.spec = spec.cloned().map(Box::new);
        }
        let is_another = gun.gun() != self.gun.name() || spec != self.spec.as_deref();
        let is_reseeded = gun.drawn_seed.is_some() && gun.drawn_seed != self.gun.seed();
        if key.round == 0 || is_another || is_reseeded {
            self.gun = gun.make();
            self.spec = spec.cloned().map(Box::new);
        }
        self.gun.start_round(setup);
        if let AnyGun::Policy(gun) = &mut self.gun {
            gun.sight.start_round(setup, powers, gun.weights.network().frame_skip(), key);
        }
        self.backlog.lessons.reserve_exact(if self.gun.learns() { backlog::LONGEST } else { 0 });
        *self.rng = key.stream(purpose);
    }

    /// Shows the gun this turn, and returns its offset if it aims anew.
    #[inline]
    pub fn aim(&mut self, sight: &Sight<'_>) -> Option<f64> {
        if !self.gun.learns() {
            self.gun.watch(sight);
        } else {
            if self.backlog.lessons.len() == backlog::LONGEST {
                self.catch_up();
            }
            self.backlog.put_by(sight);
        }
        self.aims(sight.cooling, sight.decisive).then(|| {
            self.catch_up();
            self.gun.aim(sight, &mut self.rng)
        })
    }

    /// Whether the gun will most likely be asked to aim when it is told `percept`.
    #[inline]
    pub fn is_about_to_aim(&self, percept: &Percept) -> bool {
        let cooling = percept.me.gun_heat / percept.setup.gun_cooling_rate;
        cooling > 0.0 && self.aims(cooling, cooling <= 1.0)
    }

    /// A gun that searches does so twice: to swing near its aim, and for the aim that counts.
    #[inline]
    fn aims(&self, cooling: f64, decisive: bool) -> bool {
        let swings = cooling > 2.0 && cooling <= 3.0;
        cooling <= AIMING_TURNS && (!self.gun.searches() || decisive || swings)
    }

    /// Has the gun learn all that has been put by for it.
    #[inline]
    pub fn catch_up(&mut self) {
        if !self.backlog.lessons.is_empty() {
            self.gun.learn(&self.backlog.setup, &self.backlog.lessons);
            self.backlog.lessons.clear();
        }
    }
}
