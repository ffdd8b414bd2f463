//! When to fire and with what power, whichever gun aims.

use serde::{Deserialize, Serialize};

use super::backlog::{self, Backlog};
use super::{AnyGun, Gun, GunName, NamedGun, Sight, named};
use crate::Aim;
use crate::config::Spelling;
use crate::duel::rules::{MAX_POWER, MIN_POWER, bullet_speed};
use crate::duel::{Command, Drive, DuelConfig, Percept, Power, Target};
use crate::geometry::{bounded, wrap_bearing};
use crate::random::{Key, Purpose, Stream};
use crate::weights::Weights;

/// The energy that a gunner will not spend, so that it never disables itself.
pub(crate) const RESERVE: f64 = 0.05;
/// With more turns of cooling left than this, the gun only points at its target.
const AIMING_TURNS: f64 = 5.0;

/// Fires a gun whenever it is cold and on its aim. A bullet so flies along the last turn's aim.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "crate::stored::Gunner", into = "crate::stored::Gunner")]
pub struct Gunner {
    pub(crate) gun: AnyGun,
    pub(crate) backlog: Backlog,
    /// How the config spelt the gun, if with more than its name.
    pub(crate) spelling: Option<Box<Spelling>>,
    pub(crate) target: Option<Target>,
    pub(crate) powers: Power,
    /// The power of the next shot.
    pub(crate) power: f64,
    /// The offset that the gun last chose.
    pub(crate) offset: f64,
    /// What is added to every aim.
    pub(crate) tremor: f64,
    /// The heading that the gun was last told to take, if that was an aim at a scanned target.
    pub(crate) aim: Option<f64>,
    pub(crate) dice: Box<Stream>,
}

impl Default for Gunner {
    fn default() -> Self {
        Self {
            gun: GunName::default().into(),
            backlog: Backlog::default(),
            spelling: None,
            target: None,
            powers: Power::fixed(MAX_POWER),
            power: MAX_POWER,
            offset: 0.0,
            tremor: 0.0,
            aim: None,
            dice: Box::default(),
        }
    }
}

impl Gunner {
    /// Starts the round `key`. The gun keeps what it has learned, unless the battle or the gun is new.
    pub fn start_round(&mut self, gun: GunName, config: &DuelConfig, key: Key, purpose: Purpose) {
        self.start_round_with(gun.into(), config, key, purpose);
    }

    /// The same for a gun with any options, or a policy.
    pub fn start_round_with(&mut self, gun: NamedGun, config: &DuelConfig, key: Key, purpose: Purpose) {
        let gun = config.seeded(gun, key, purpose);
        self.catch_up();
        let spelling = gun.written();
        let is_respelt = gun.gun != self.name() || spelling != self.spelling.as_deref();
        let is_reseeded = gun.drawn_seed.is_some() && gun.drawn_seed != self.gun.seed();
        if key.round == 0 || is_respelt || is_reseeded {
            self.gun = gun.make();
            self.spelling = spelling.cloned().map(Box::new);
        }
        self.gun.start_round(&config.setup_in(key));
        if let AnyGun::Policy(gun) = &mut self.gun {
            gun.sight.start_round(config.power, gun.weights.network().frame_skip(), key);
        }
        self.backlog.lessons.reserve_exact(if self.gun.learns() { backlog::LONGEST } else { 0 });
        self.target = None;
        self.aim = None;
        self.offset = 0.0;
        self.powers = config.power;
        *self.dice = key.stream(purpose);
        self.draw_power();
    }

    /// Fires with `power` from now on, and adds `tremor` to every aim. A policy has a tremor of its own,
    /// and one that chooses its power takes no notice at all.
    pub fn load(&mut self, power: f64, tremor: f64) {
        if !matches!(&self.gun, AnyGun::Policy(gun) if gun.chooses_power()) {
            self.power = bounded(power, MIN_POWER, MAX_POWER);
            self.powers = Power::fixed(self.power);
            self.tremor = tremor;
        }
    }

    /// The power of the next shot.
    pub fn power(&self) -> f64 {
        self.power
    }

    /// Its gun's policy, if that is one.
    pub fn weights(&self) -> Option<&Weights> {
        match &self.gun {
            AnyGun::Policy(gun) => Some(&gun.weights),
            _ => None,
        }
    }

    /// Tells an outside gun where to aim in the coming decision.
    pub(crate) fn hand_aim(&mut self, aim: Aim) {
        if let AnyGun::Outside(handed) = &mut self.gun {
            *handed = aim;
        }
    }

    /// `drive`, with this turn's shot and gun turn added.
    #[inline(always)]
    pub fn decide(&mut self, percept: &Percept, drive: Drive) -> Command {
        if matches!(self.gun, AnyGun::Policy(_)) {
            return self.consult(percept, drive);
        }
        let me = &percept.me;
        let Some(scan) = &percept.scan else {
            self.aim = None;
            return drive.into();
        };
        let target = match &self.target {
            Some(target) => target.then(me.motion.position, scan.motion, scan.bearing, scan.distance),
            None => Target::new(me.motion.position, scan.motion, scan.bearing, scan.distance),
        };
        self.target = Some(target);

        let on_aim = |aim: f64| wrap_bearing(aim - me.gun_heading).abs() < 1e-9;
        let firing = me.gun_heat == 0.0 && self.aim.is_some_and(on_aim) && me.energy > self.power + RESERVE;
        let fire = if firing { self.power } else { 0.0 };
        if firing {
            self.draw_power();
        }
        if let Some(power) = self.gun.power(percept) {
            self.power = bounded(power, MIN_POWER, MAX_POWER);
            self.powers = Power::fixed(self.power);
        }
        if me.energy - fire <= self.power + RESERVE {
            self.power = self.powers.low;
        }

        let cooling = me.gun_heat / percept.setup.gun_cooling_rate;
        let speed = bullet_speed(self.power);
        let decisive = cooling <= 1.0 && !firing && self.can_fire(me.energy);
        let sight = Sight { percept, target: &target, speed, cooling, decisive, firing };
        self.show(&sight);
        if cooling > AIMING_TURNS {
            self.offset = 0.0;
        } else if self.aims(cooling, decisive) {
            self.catch_up();
            self.offset = self.gun.aim(&sight, &mut self.dice);
        }

        let aim = scan.bearing + self.offset + self.tremor;
        self.aim = Some(aim);
        Command { drive, gun_turn: wrap_bearing(aim - me.gun_heading), radar_turn: 0.0, fire }
    }

    /// The same for a policy.
    #[inline(never)]
    fn consult(&mut self, percept: &Percept, drive: Drive) -> Command {
        let AnyGun::Policy(gun) = &mut self.gun else { return drive.into() };
        if percept.me.energy <= self.power + RESERVE {
            self.power = self.powers.low;
        }
        let powers = if gun.chooses_power() { self.powers } else { Power::fixed(self.power) };
        let command = gun.decide(percept, drive, powers, &mut self.dice);
        if command.fire > 0.0 {
            self.draw_power();
        }
        command
    }

    /// The gun that it fires.
    #[inline]
    pub fn name(&self) -> GunName {
        self.gun.name()
    }

    /// What results call that gun, with any seed that the battle drew for it.
    pub fn shown(&self) -> String {
        named::shown(self.name(), self.spelling.as_deref(), self.gun.seed())
    }

    /// Whether it will fire again with `energy`.
    #[inline]
    pub fn can_fire(&self, energy: f64) -> bool {
        energy > self.powers.low + RESERVE
    }

    /// The most shots that `energy` is good for.
    pub fn shots_left(&self, energy: f64) -> f64 {
        (((energy - RESERVE) / self.powers.low).ceil() - 1.0).max(0.0)
    }

    /// Whether its gun will most likely be asked to aim when it is told `percept`.
    #[inline]
    pub(crate) fn is_about_to_aim(&self, percept: &Percept) -> bool {
        let cooling = percept.me.gun_heat / percept.setup.gun_cooling_rate;
        cooling > 0.0 && self.aims(cooling, cooling <= 1.0)
    }

    /// A gun that searches does so twice: to swing near its aim, and for the aim that counts.
    #[inline]
    fn aims(&self, cooling: f64, decisive: bool) -> bool {
        let swings = cooling > 2.0 && cooling <= 3.0;
        cooling <= AIMING_TURNS && (!self.gun.searches() || decisive || swings)
    }

    #[inline]
    fn show(&mut self, sight: &Sight<'_>) {
        if !self.gun.learns() {
            return self.gun.watch(sight);
        }
        if self.backlog.lessons.len() == backlog::LONGEST {
            self.catch_up();
        }
        self.backlog.put_by(sight);
    }

    /// Has the gun learn all that has been put by for it.
    #[inline]
    pub(crate) fn catch_up(&mut self) {
        if !self.backlog.lessons.is_empty() {
            self.gun.learn(&self.backlog.setup, &self.backlog.lessons);
            self.backlog.lessons.clear();
        }
    }

    fn draw_power(&mut self) {
        let Power { low, high } = self.powers;
        self.power = if low == high { low } else { self.dice.between(low, high) };
    }
}
