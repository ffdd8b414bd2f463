//! What a learner aims by, and the script that swings and fires the gun for it.
//!
//! ```text
//! cooling ─▶ aiming ─▶ swinging ─▶ firing ─▶ a shot ─▶ hindsight, and a line in the log
//!            (the learner's choice)
//! ```

mod kind;
mod log;
mod shot;
mod view;
mod watch;

use serde::{Deserialize, Serialize};

pub use self::kind::GunsightKind;
use self::log::Log;
use self::shot::{Outlook, Shot, ShotPlan};
use self::view::{GunView, WatchView};
use self::watch::Watch;
use super::power::RESERVE;
use super::rules::{MAX_POWER, POWERS, bullet_speed, escape_angle};
use super::{Command, Drive, Event, Percept, Power, Scan, Setup, Target};
use crate::cpu::{prefetch, prefetch_first};
use crate::fields::Fields;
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
    #[serde(default)]
    kind: GunsightKind,
    /// Only `turns` has one, from its first round on.
    #[serde(default)]
    watch: Option<Box<Watch>>,
    /// The clockwise offset toward which the gun swings before it has an aim.
    #[serde(default)]
    swing: f64,
}

crate::validate!(Gunsight:
    powers in Power::check, frame_skip in Schedule::FRAME_SKIPS, power in POWERS, steps in TURN,
    shots in IN_FLIGHT, hindsight in IN_FLIGHT, swing in -1.0..=1.0,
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
            kind: GunsightKind::Shots,
            watch: None,
            swing: 0.0,
        }
    }
}

impl Gunsight {
    /// The aims to choose from: guess factors at even steps from −1 to 1.
    pub const AIMS: u32 = AIMS as u32;
    /// The powers to choose from, at even steps over the range.
    pub const POWERS: u32 = 7;

    /// One that has seen nothing.
    pub fn new(kind: GunsightKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// What it was made as.
    #[inline]
    pub fn kind(&self) -> GunsightKind {
        self.kind
    }

    /// The parts of a choice: the aim, and the power if `powers` is a range.
    pub fn parts(powers: Power) -> Vec<u32> {
        [Self::AIMS].into_iter().chain((powers.low < powers.high).then_some(Self::POWERS)).collect()
    }

    /// Starts the round `key`, in which a step has `frame_skip` turns. At round 0 it forgets all.
    pub fn start_round(&mut self, setup: &Setup, powers: Power, frame_skip: u32, key: Key) {
        if key.round == 0 {
            *self.log = Log::default();
            self.watch = None;
            self.start_episode();
        }
        if self.kind == GunsightKind::Turns {
            self.watch.get_or_insert_default().start_round(setup);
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
        let (setup, me) = (&percept.setup, &percept.me.motion);
        let (gun, scan) = match self.kind {
            GunsightKind::Shots => (me.position, *scan),
            GunsightKind::Turns => {
                // The bullet will start where the robot is after this turn.
                let muzzle = setup.inside(me.position + me.step());
                (muzzle, Scan::new(muzzle, scan.motion, scan.energy))
            }
        };
        let target = match &self.target {
            Some(target) => target.then(gun, scan.motion, scan.bearing, scan.distance),
            None => Target::new(gun, scan.motion, scan.bearing, scan.distance),
        };
        self.target = Some(target);
        self.end_shots(|shot| shot.sweep(percept.setup.rules, scan.motion.position, percept.turn));

        self.plan.take_if(|plan| percept.me.energy <= plan.power + RESERVE);
        let power = self.power.bounded(self.powers.low, self.powers.high);
        let speed = bullet_speed(power);
        let (is_near, is_due) = (self.is_near(percept), self.is_due(percept));
        let mut forecast = None;
        if let Some(watch) = &mut self.watch {
            let now = watch.see(setup, &target, speed, percept.turn);
            self.swing = if is_near && !is_due { watch.swing(setup, &target, speed, &now) } else { 0.0 };
            forecast = is_due.then(|| watch.forecast(setup, &target, speed, &now));
        }
        if is_due {
            self.power = power;
            self.outlook = Some(Outlook { forecast, ..self.log.outlook(setup, &target, speed) }.into());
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
        let (own, more) = out[..self.kind.width()].split_at_mut(GunView::LEN);
        match (&self.outlook, &self.target) {
            (Some(outlook), Some(target)) => GunView::of(self, outlook, target, percept).write(own),
            (None, Some(target)) if percept.turn == 0 => {
                let outlook = self.log.outlook(&percept.setup, target, bullet_speed(self.power));
                GunView::of(self, &outlook, target, percept).write(own);
            }
            _ => own.fill(0.0),
        }
        match self.watch.as_ref().zip(self.outlook.as_ref().and_then(|outlook| outlook.forecast.as_ref())) {
            Some((watch, forecast)) => WatchView::of(watch, forecast).write(more),
            None => more.fill(0.0),
        }
    }

    /// Begins a step. `choice` is an aim plus [`AIMS`](Self::AIMS) times a power, and is ignored unless
    /// one is awaited.
    #[inline]
    pub fn begin_step(&mut self, choice: u32) {
        self.steps += 1;
        self.hindsight.clear();
        let Some((outlook, target)) = self.outlook.take().zip(self.target) else { return };
        let (Power { low, high }, tremor) = (self.powers, self.kind.tremor());
        let level = f64::from(choice / Self::AIMS) / f64::from(Self::POWERS - 1);
        self.power = (low + level * (high - low)).min(high).min(self.affordable).max(low);
        self.heading = None;
        self.plan = Some(Box::new(ShotPlan {
            aim: (choice % Self::AIMS) as u8,
            scale: target.direction * escape_angle(bullet_speed(self.power)),
            tremor: self.rng.between(-tremor, tremor) / target.distance.max(100.0),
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
        let (Some(_), Some(target)) = (&percept.scan, &self.target) else { return drive.into() };
        let (mut heading, mut fire) = (target.bearing, 0.0);
        if let Some(plan) = &self.plan {
            if me.gun_heat == 0.0 && told.is_some_and(|told| wrap_bearing(told - me.gun_heading).abs() < 1e-9)
            {
                fire = plan.power;
            } else {
                heading += plan.offset() + plan.tremor;
                self.heading = Some(heading);
            }
        } else {
            heading += self.swing;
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

    /// Whether the next shot has no aim yet, and is so near that the gun must soon swing. That takes two turns from
    /// head-on to the widest aim, and the learner is asked only as a step begins.
    #[inline]
    fn is_near(&self, percept: &Percept) -> bool {
        let warning = f64::from(1 + self.frame_skip) + 1e-6;
        self.plan.is_none()
            && percept.me.gun_heat <= warning * percept.setup.gun_cooling_rate
            && percept.me.energy > self.powers.low + RESERVE
    }

    /// Whether it is time to ask for the aim. `turns` spends the first of those two turns on a swing of its own.
    #[inline]
    fn is_due(&self, percept: &Percept) -> bool {
        let is_last_step =
            || percept.me.gun_heat <= f64::from(self.frame_skip) * percept.setup.gun_cooling_rate;
        self.is_near(percept)
            && percept.turn.is_multiple_of(self.frame_skip)
            && (self.kind == GunsightKind::Shots || is_last_step())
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
            if let Some((watch, forecast)) = self.watch.as_mut().zip(shot.plan.outlook.forecast.as_ref()) {
                watch.note_ended(forecast, hits, self.log.shots);
            }
        }
    }
}

/// The guess factor of `aim`.
fn factor(aim: usize) -> f64 {
    aim as f64 / MIDDLE - 1.0
}
