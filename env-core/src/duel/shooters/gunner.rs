//! When to fire and with what power, whichever gun aims.

use serde::{Deserialize, Serialize};

use super::armament::{AIMING_TURNS, Armament};
use super::generated::Recipe;
use super::odds::Odds;
use super::{AnyGun, Gun, GunName, NamedGun, Sight, named};
use crate::Aim;
use crate::config::Spec;
use crate::duel::power::RESERVE;
use crate::duel::rules::{MAX_POWER, MIN_POWER, POWERS, bullet_speed};
use crate::duel::{Command, Drive, Percept, Percepts, Power, Setup, Target, aiming};
use crate::geometry::wrap_bearing;
use crate::lanes::{Each, LaneSet, Lanes, Mask, One, Real};
use crate::random::{Key, Purpose, Stream};
use crate::weights::Weights;

/// Fires each lane's gun whenever it is cold and on its aim. A bullet so flies along the last turn's aim.
#[derive(Clone, Debug)]
pub struct Gunner<L: Lanes = One> {
    pub(crate) armament: Each<Armament, L>,
    /// The lanes whose gun is `linear`, which aims in all of them at once. `head-on` has nothing to work out.
    pub(crate) linear: LaneSet,
    /// Those whose gun is any other, and is asked lane by lane.
    pub(crate) asked: LaneSet,
    /// Those with a policy, which swings and fires for itself.
    pub(crate) policies: LaneSet,
    /// Of the lanes `asked`, those that have had a scan in this round, and the enemy in the last.
    pub(crate) met: LaneSet,
    pub(crate) target: Target<L::Double>,
    /// The range that powers are drawn from.
    pub(crate) least_power: L::Double,
    pub(crate) most_power: L::Double,
    /// The power of the next shot.
    pub(crate) power: L::Double,
    /// The offset that the gun last chose.
    pub(crate) offset: L::Double,
    /// What is added to every aim.
    pub(crate) tremor: L::Double,
    /// The lanes in which the gun was last told to aim at a scanned target, and the heading that it was told.
    pub(crate) aimed: LaneSet,
    pub(crate) aim: L::Double,
}

crate::columns!(Gunner {
    armament,
    linear,
    asked,
    policies,
    met,
    target,
    least_power,
    most_power,
    power,
    offset,
    tremor,
    aimed,
    aim
});

impl<L: Lanes> Default for Gunner<L> {
    fn default() -> Self {
        Self {
            armament: Each::default(),
            linear: LaneSet::NONE,
            asked: LaneSet::NONE,
            policies: LaneSet::NONE,
            met: LaneSet::NONE,
            target: Target::default(),
            least_power: MAX_POWER.into(),
            most_power: MAX_POWER.into(),
            power: MAX_POWER.into(),
            offset: 0.0.into(),
            tremor: 0.0.into(),
            aimed: LaneSet::NONE,
            aim: 0.0.into(),
        }
    }
}

impl Gunner {
    /// Starts the round `key`. The gun keeps what it has learned, unless the battle or the gun is new.
    pub fn start_round(&mut self, gun: NamedGun, setup: &Setup, powers: Power, key: Key, purpose: Purpose) {
        self.armament.start_round(gun, setup, powers, key, purpose);
        self.classify();
        (self.met, self.aimed, self.offset) = (LaneSet::NONE, LaneSet::NONE, 0.0);
        (self.least_power, self.most_power) = (powers.low, powers.high);
        self.draw_power(0);
    }

    /// Tells a policy the last percept of a round, as `Gun-v0` did in its training. `is_decided` is false for a round
    /// that was cut short.
    pub fn end_round(&mut self, percept: &Percept, is_decided: bool) {
        if let AnyGun::Policy(gun) = &mut self.armament.gun {
            gun.end_round(percept, is_decided);
        }
    }

    /// Has a policy work out its [expected hits](Self::expected_hits) in the round that has just started, or not.
    pub(crate) fn keep_odds(&mut self, is_wanted: bool) {
        if let AnyGun::Policy(gun) = &mut self.armament.gun {
            gun.odds = is_wanted.then(Odds::default);
        }
    }

    /// Notes which kind its gun is.
    pub(crate) fn classify(&mut self) {
        let gun = &self.armament.gun;
        self.linear = matches!(gun, AnyGun::Linear(_)).into();
        self.policies = matches!(gun, AnyGun::Policy(_)).into();
        self.asked = (!matches!(gun, AnyGun::HeadOn(_) | AnyGun::Linear(_) | AnyGun::Policy(_))).into();
    }

    /// Fires with `power` from now on, and adds `tremor` to every aim. A policy has a tremor of its own,
    /// and one that chooses its power takes no notice at all.
    pub fn load(&mut self, power: f64, tremor: f64) {
        if !matches!(&self.armament.gun, AnyGun::Policy(gun) if gun.chooses_power()) {
            self.fix_power(0, power);
            self.tremor = tremor;
        }
    }

    /// The power of the next shot.
    pub fn power(&self) -> f64 {
        self.power
    }

    /// Its gun's policy, if that is one.
    pub fn weights(&self) -> Option<&Weights> {
        match &self.armament.gun {
            AnyGun::Policy(gun) => Some(&gun.weights),
            _ => None,
        }
    }

    /// Tells an outside gun where to aim in the coming decision.
    pub(crate) fn hand_aim(&mut self, aim: Aim) {
        if let AnyGun::Outside(handed) = &mut self.armament.gun {
            *handed = Some(aim);
        }
    }

    /// The label of its gun, if that is outside.
    pub fn outside_label(&self) -> Option<&str> {
        let is_outside = matches!(self.armament.gun, AnyGun::Outside(_));
        self.armament.spec.as_ref().filter(|_| is_outside)?.label.as_deref()
    }

    /// Whether its gun is outside, and has had no aim since a built-in gun would have forgotten all.
    pub fn awaits_first_aim(&self) -> bool {
        matches!(self.armament.gun, AnyGun::Outside(None))
    }

    /// `drive`, with this turn's shot and gun turn added.
    pub fn decide(&mut self, percept: &Percept, drive: Drive) -> Command {
        let mut command = drive.into();
        self.act(&percept.into(), &mut command, One::ALL);
        command
    }

    /// The gun that it fires.
    #[inline]
    pub fn name(&self) -> GunName {
        self.armament.gun.name()
    }

    /// What results call that gun, with any seed that the battle drew for it.
    pub fn shown(&self) -> String {
        named::shown(self.name(), self.armament.spec.as_deref(), self.armament.gun.seed())
    }

    /// What its gun is made of, if that is generated.
    pub fn recipe(&self) -> Option<Recipe> {
        self.armament.gun.seed().map(Recipe::of)
    }
}

impl<L: Lanes> Gunner<L> {
    /// Adds this turn's shot and gun turn to `command`, in the lanes `on`.
    #[inline(always)]
    pub(crate) fn act(&mut self, percepts: &Percepts<'_, L>, command: &mut Command<L::Double>, on: LaneSet) {
        for lane in self.policies & on {
            let drive = command.drive.lane(lane);
            command.set_lane(lane, self.consult(lane, percepts.whole(lane), drive));
        }
        let scanned = (on - self.policies) & percepts.scanned;
        if scanned.any() {
            crate::vectorized!(L, self.swing_and_fire(percepts, command, scanned));
        }
        self.aimed.set_where(on - self.policies, scanned);
    }

    /// The lanes in which it needs its [whole percept](Percepts::whole).
    #[inline(always)]
    pub(crate) fn reads_whole(&self) -> LaneSet {
        self.asked | self.policies
    }

    /// The lanes in which it will fire again with `energy`.
    #[inline(always)]
    pub fn can_fire(&self, energy: L::Double) -> LaneSet {
        energy.gt(self.least_power + RESERVE).lanes()
    }

    /// The hits that the policy in `lane` could expect of the waves whose end it has just seen, if it keeps its odds.
    pub(crate) fn expected_hits(&self, lane: usize) -> Option<f64> {
        let AnyGun::Policy(gun) = &self.armament[lane].gun else { return None };
        gun.odds.as_ref().map(|odds| odds.expected_hits)
    }

    /// The most shots that `energy` is good for in `lane`.
    pub(crate) fn shots_left(&self, lane: usize, energy: f64) -> f64 {
        (((energy - RESERVE) / self.least_power.lane(lane)).ceil() - 1.0).max(0.0)
    }

    #[inline(always)]
    fn swing_and_fire(&mut self, percepts: &Percepts<'_, L>, command: &mut Command<L::Double>, on: LaneSet) {
        let (me, mask) = (percepts.me, on.into());
        let asked = self.asked & on;
        if asked.any() {
            let target = self.target.then_or_new(
                (self.met | (L::ALL - asked)).into(),
                me.motion.position,
                percepts.scan(),
            );
            self.target.set_where(asked.into(), target);
            self.met |= asked;
        }

        let is_on_aim = wrap_bearing(self.aim - me.gun_heading).abs().lt(1e-9);
        let is_ready = me.gun_heat.equals(0.0) & is_on_aim & me.energy.gt(self.power + RESERVE);
        let firing = is_ready.lanes() & self.aimed & on;
        let fire = L::Double::when(firing.into(), self.power);
        self.power.set_where(firing.into(), self.least_power);
        for lane in firing & self.least_power.lt(self.most_power).lanes() {
            self.draw_power(lane);
        }
        for lane in asked {
            if let Some(power) = self.armament[lane].gun.power(percepts.whole(lane)) {
                self.fix_power(lane, power);
            }
        }
        self.power.set_where(mask & (me.energy - fire).le(self.power + RESERVE), self.least_power);

        let (cooling, speed) = (me.gun_heat / *percepts.gun_cooling_rate, bullet_speed(self.power));
        let is_hot = cooling.gt(AIMING_TURNS);
        self.offset.set_where(mask & is_hot, 0.0.into());
        let leading = (self.linear & on) - is_hot.lanes();
        if leading.any() {
            let scan = percepts.scan();
            let target = Target::new(me.motion.position, scan.motion, scan.bearing, scan.distance);
            self.offset.set_where(leading.into(), aiming::linear_in_lanes(&percepts.walls(), &target, speed));
        }
        let decisive = (cooling.le(1.0).lanes() & self.can_fire(me.energy)) - firing;
        for lane in asked {
            let sight = Sight {
                percept: percepts.whole(lane),
                target: &self.target.lane(lane),
                speed: speed.lane(lane),
                cooling: cooling.lane(lane),
                decisive: decisive.has(lane),
                firing: firing.has(lane),
            };
            if let Some(offset) = self.armament[lane].aim(&sight) {
                self.offset.set_lane(lane, offset);
            }
        }

        self.aim.set_where(mask, percepts.scan().bearing + self.offset + self.tremor);
        command.gun_turn.set_where(mask, wrap_bearing(self.aim - me.gun_heading));
        command.fire.set_where(mask, fire);
    }

    /// `drive`, with the shot and the gun turn of the policy in `lane`.
    #[inline(never)]
    fn consult(&mut self, lane: usize, percept: &Percept, drive: Drive) -> Command {
        let range = self.powers(lane);
        let Armament { gun: AnyGun::Policy(gun), rng, .. } = &mut self.armament[lane] else {
            return drive.into();
        };
        if percept.me.energy <= self.power.lane(lane) + RESERVE {
            self.power.set_lane(lane, range.low);
        }
        let powers = if gun.chooses_power() { range } else { Power::fixed(self.power.lane(lane)) };
        let command = gun.decide(percept, drive, powers, rng);
        if command.fire > 0.0 {
            self.draw_power(lane);
        }
        command
    }

    #[inline]
    pub(crate) fn powers(&self, lane: usize) -> Power {
        Power { low: self.least_power.lane(lane), high: self.most_power.lane(lane) }
    }

    #[inline]
    fn draw_power(&mut self, lane: usize) {
        let Power { low, high } = self.powers(lane);
        self.power.set_lane(lane, if low == high { low } else { self.armament[lane].rng.between(low, high) });
    }

    fn fix_power(&mut self, lane: usize, power: f64) {
        for column in [&mut self.power, &mut self.least_power, &mut self.most_power] {
            column.set_lane(lane, power.bounded(MIN_POWER, MAX_POWER));
        }
    }
}

/// The gunner of one lane as it is stored, with nothing left to learn.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredGunner {
    gun: AnyGun,
    #[serde(default, rename = "spelling")]
    spec: Option<Box<Spec>>,
    target: Option<Target>,
    powers: Power,
    power: f64,
    offset: f64,
    #[serde(default)]
    tremor: f64,
    aim: Option<f64>,
    #[serde(rename = "dice")]
    rng: Box<Stream>,
}

crate::validate!(StoredGunner: powers in Power::check, power in POWERS);
crate::stored_as!(Gunner => StoredGunner);

impl From<Gunner> for StoredGunner {
    fn from(mut gunner: Gunner) -> Self {
        gunner.armament.catch_up();
        let (powers, Gunner { armament, met, target, power, offset, tremor, aimed, aim, .. }) =
            (gunner.powers(0), gunner);
        let Armament { gun, spec, rng, .. } = armament.into_inner();
        let (target, aim) = (met.any().then_some(target), aimed.any().then_some(aim));
        Self { gun, spec, target, powers, power, offset, tremor, aim, rng }
    }
}

impl From<StoredGunner> for Gunner {
    fn from(
        StoredGunner { gun, spec, target, powers, power, offset, tremor, aim, rng }: StoredGunner,
    ) -> Self {
        let mut gunner = Self {
            armament: Armament { gun, backlog: Default::default(), spec, rng }.into(),
            met: target.is_some().into(),
            target: target.unwrap_or_default(),
            least_power: powers.low,
            most_power: powers.high,
            power,
            offset,
            tremor,
            aimed: aim.is_some().into(),
            aim: aim.unwrap_or_default(),
            ..Self::default()
        };
        gunner.classify();
        gunner
    }
}
