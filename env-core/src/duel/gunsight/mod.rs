//! What a learner aims by, and the script that swings and fires the gun for it.
//!
//! ```text
//! cooling ─▶ aiming ─▶ swinging ─▶ firing ─▶ a shot ─▶ hindsight, and a line in the log
//!            (the learner's choice)
//! ```

mod log;
mod shot;
mod view;

use serde::{Deserialize, Serialize};

use self::log::Log;
use self::shot::{Outlook, Shot, ShotPlan};
use self::view::GunView;
use super::power::RESERVE;
use super::rules::{MAX_POWER, POWERS, bullet_speed, escape_angle};
use super::{Command, Drive, Event, Percept, Power, Setup, Target};
use crate::cpu::{prefetch, prefetch_first};
use crate::fields::{Field, Fields};
use crate::geometry::wrap_bearing;
use crate::lanes::Real;
use crate::random::{Key, Purpose, Stream};
use crate::stored::{IN_FLIGHT, TURN};
use crate::{Hindsight, Schedule, Summary, Tally};

/// As [`Gunsight::AIMS`].
const AIMS: usize = 31;
/// The aim that is head-on.
const MIDDLE: f64 = (AIMS / 2) as f64;

/// Follows one robot's percepts through a battle, and fires where it is told to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Gunsight {
    target: Option<Target>,
    powers: Power,
    frame_skip: u32,
    /// The power of the last shot that was planned.
    power: f64,
    /// The most that the next can be.
    affordable: f64,
    /// The steps that have begun in this round.
    steps: u32,
    /// There while it waits for an aim.
    outlook: Option<Box<Outlook>>,
    /// There from then until the bullet has left.
    plan: Option<Box<ShotPlan>>,
    /// The heading that the gun was last told to take for that plan.
    heading: Option<f64>,
    shots: Vec<Shot>,
    hindsight: Vec<Hindsight>,
    log: Box<Log>,
    #[serde(rename = "dice")]
    rng: Box<Stream>,
}

crate::validate!(Gunsight:
    powers in Power::check, frame_skip in Schedule::FRAME_SKIPS, power in POWERS, steps in TURN,
    shots in IN_FLIGHT, hindsight in IN_FLIGHT,
);

impl Default for Gunsight {
    fn default() -> Self {
        Self {
            target: None,
            powers: Power::fixed(MAX_POWER),
            frame_skip: 1,
            power: MAX_POWER,
            affordable: MAX_POWER,
            steps: 0,
            outlook: None,
            plan: None,
            heading: None,
            shots: Vec::new(),
            hindsight: Vec::new(),
            log: Box::default(),
            rng: Box::default(),
        }
    }
}

impl Gunsight {
    /// The aims to choose from: guess factors at even steps from −1 to 1.
    pub const AIMS: u32 = AIMS as u32;
    /// The powers to choose from, at even steps over the range.
    pub const POWERS: u32 = 7;
    /// The floats of its observation.
    pub const WIDTH: usize = GunView::LEN;
    /// The most by which a shot strays to either side, at the target's distance. That is too little to
    /// matter to a hit, and too much for an enemy that would shoot the bullet down.
    pub const TREMOR: f64 = 5.0;

    /// Their names and bounds.
    pub fn fields() -> Vec<Field> {
        GunView::fields()
    }

    /// The parts of a choice: the aim, and the power if `powers` is a range.
    pub fn parts(powers: Power) -> Vec<u32> {
        [Self::AIMS].into_iter().chain((powers.low < powers.high).then_some(Self::POWERS)).collect()
    }

    /// An upper bound on the bytes that it keeps.
    pub fn footprint(setup: &Setup) -> usize {
        let shots = setup.most_bullets().next_power_of_two() * 2 * size_of::<(Shot, ShotPlan, Hindsight)>();
        size_of::<(Self, Outlook, ShotPlan, Stream)>() + Log::FOOTPRINT + shots
    }

    /// Starts the round `key`, in which a step has `frame_skip` turns. At round 0 it forgets all.
    pub fn start_round(&mut self, powers: Power, frame_skip: u32, key: Key) {
        if key.round == 0 {
            *self.log = Log::default();
            self.start_episode();
        }
        self.target = None;
        self.powers = powers;
        self.frame_skip = frame_skip;
        self.power = powers.high;
        self.steps = 0;
        self.outlook = None;
        self.plan = None;
        self.heading = None;
        self.shots.clear();
        *self.rng = key.stream(Purpose::Tremor);
    }

    /// Drops the last step's hindsight. A round that starts within a step keeps it, as it has yet to be told.
    pub fn start_episode(&mut self) {
        self.hindsight.clear();
    }

    /// Changes the range of powers, from the next aim on.
    pub fn load(&mut self, powers: Power) {
        self.powers = powers;
    }

    /// That range.
    pub fn powers(&self) -> Power {
        self.powers
    }

    /// The power that was last chosen from it.
    pub fn power(&self) -> f64 {
        self.power
    }

    /// Takes in a percept. Call it for every turn.
    #[inline]
    pub fn see(&mut self, percept: &Percept) {
        percept.events.iter().for_each(|event| self.note(event, percept));
        self.outlook = None;
        let Some(scan) = &percept.scan else { return };
        let gun = percept.me.motion.position;
        let target = match &self.target {
            Some(target) => target.then(gun, scan.motion, scan.bearing, scan.distance),
            None => Target::new(gun, scan.motion, scan.bearing, scan.distance),
        };
        self.target = Some(target);
        self.end_shots(|shot| shot.sweep(percept.setup.rules, scan.motion.position, percept.turn));

        self.plan.take_if(|plan| percept.me.energy <= plan.power + RESERVE);
        if self.is_due(percept) {
            self.power = self.power.bounded(self.powers.low, self.powers.high);
            self.outlook = Some(self.log.outlook(&percept.setup, &target, bullet_speed(self.power)).into());
            self.affordable = percept.me.energy - 2.0 * RESERVE;
        }
    }

    /// Ends the waves that have reached the target, as the round is over.
    pub fn end_round(&mut self) {
        self.end_shots(|shot| shot.covered.is_some());
    }

    /// Whether it waits for an aim.
    #[inline]
    pub fn is_aiming(&self) -> bool {
        self.outlook.is_some()
    }

    /// Writes the observation for the percept last seen. It is all zeros unless an aim is awaited, or
    /// the round has just begun.
    #[inline]
    pub fn write(&self, percept: &Percept, out: &mut [f32]) {
        match (&self.outlook, &self.target) {
            (Some(outlook), Some(target)) => GunView::of(self, outlook, target, percept).write(out),
            (None, Some(target)) if percept.turn == 0 => {
                let outlook = self.log.outlook(&percept.setup, target, bullet_speed(self.power));
                GunView::of(self, &outlook, target, percept).write(out);
            }
            _ => out[..Self::WIDTH].fill(0.0),
        }
    }

    /// Begins a step. `choice` is an aim plus [`AIMS`](Self::AIMS) times a power, and is ignored unless
    /// one is awaited.
    #[inline]
    pub fn begin_step(&mut self, choice: u32) {
        self.steps += 1;
        self.hindsight.clear();
        let Some((outlook, target)) = self.outlook.take().zip(self.target) else { return };
        let Power { low, high } = self.powers;
        let level = f64::from(choice / Self::AIMS) / f64::from(Self::POWERS - 1);
        self.power = (low + level * (high - low)).min(high).min(self.affordable).max(low);
        self.heading = None;
        self.plan = Some(Box::new(ShotPlan {
            aim: (choice % Self::AIMS) as u8,
            scale: target.direction * escape_angle(bullet_speed(self.power)),
            tremor: self.rng.between(-Self::TREMOR, Self::TREMOR) / target.distance.max(100.0),
            power: self.power,
            step: self.steps,
            outlook: *outlook,
        }));
    }

    /// `drive`, with this turn's shot and gun turn added. The gun fires once it is cold and on its aim.
    #[inline]
    pub fn decide(&mut self, percept: &Percept, drive: Drive) -> Command {
        let me = &percept.me;
        let told = self.heading.take();
        let Some(scan) = &percept.scan else { return drive.into() };
        let (mut heading, mut fire) = (scan.bearing, 0.0);
        if let Some(plan) = &self.plan {
            if me.gun_heat == 0.0 && told.is_some_and(|told| wrap_bearing(told - me.gun_heading).abs() < 1e-9)
            {
                fire = plan.power;
            } else {
                heading += plan.offset() + plan.tremor;
                self.heading = Some(heading);
            }
        }
        Command { drive, gun_turn: wrap_bearing(heading - me.gun_heading), radar_turn: 0.0, fire }
    }

    /// The waves that have ended in this step.
    pub(super) fn hindsight(&self) -> &[Hindsight] {
        &self.hindsight
    }

    /// How a round with this `tally` stands for its learner.
    pub(super) fn summary(&self, tally: Tally) -> Summary<'_> {
        Summary { tally, is_aiming: self.is_aiming(), hindsight: &self.hindsight }
    }

    /// As [`Game::prefetch`](crate::Game::prefetch). Seldom do more than four of its shots fly at once.
    #[inline(always)]
    pub(super) fn prefetch(&self, hops: usize) {
        if hops == 1 {
            prefetch_first::<4, _>(&self.shots);
            self.plan.as_deref().into_iter().for_each(prefetch);
        }
        if let (2, Some(outlook)) = (hops, &self.outlook) {
            prefetch(&**outlook);
            prefetch(&*self.rng);
        }
    }

    /// The choice that comes nearest to turning the gun by `gun_turn`, and firing with `power`.
    pub fn nearest(&self, percept: &Percept, gun_turn: f64, power: f64) -> u32 {
        let Some(target) = &self.target else { return MIDDLE as u32 };
        let Power { low, high } = self.powers;
        let power = power.bounded(low, high);
        let offset = wrap_bearing(percept.me.gun_heading + gun_turn - target.bearing);
        let factor = offset * target.direction / escape_angle(bullet_speed(power));
        let level = if low < high { (power - low) / (high - low) * f64::from(Self::POWERS - 1) } else { 0.0 };
        (MIDDLE * (1.0 + factor.bounded(-1.0, 1.0))).round() as u32 + Self::AIMS * level.round() as u32
    }

    /// The gun needs two turns to swing from head-on to its widest aim, and is asked only as a step begins.
    #[inline]
    fn is_due(&self, percept: &Percept) -> bool {
        let warning = f64::from(1 + self.frame_skip) + 1e-6;
        self.plan.is_none()
            && percept.me.gun_heat <= warning * percept.setup.gun_cooling_rate
            && percept.me.energy > self.powers.low + RESERVE
            && percept.turn.is_multiple_of(self.frame_skip)
    }

    fn note(&mut self, event: &Event, percept: &Percept) {
        match event {
            Event::Fired { bullet } => {
                if let Some((plan, target)) = self.plan.take().zip(self.target) {
                    let mut shot = Shot::new(plan, bullet, percept.turn);
                    // At point blank, its first stretch meets the target where it stood before.
                    shot.sweep(percept.setup.rules, target.motion.position, percept.turn.saturating_sub(1));
                    self.shots.push(shot);
                }
            }
            Event::BulletHit { bullet, .. } | Event::BulletHitBullet { bullet, .. } => {
                if let Some(shot) = self.shots.iter().find(|shot| shot.id == bullet.id) {
                    self.log.note_found(&shot.plan);
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn end_shots(&mut self, has_ended: impl FnMut(&mut Shot) -> bool) {
        for shot in self.shots.extract_if(.., has_ended) {
            let hits = shot.hits();
            self.hindsight.push(Hindsight { age: self.steps.saturating_sub(shot.plan.step), hits });
            self.log.note_ended(&shot.plan, hits);
        }
    }
}

/// The guess factor of `aim`.
fn factor(aim: usize) -> f64 {
    aim as f64 / MIDDLE - 1.0
}
