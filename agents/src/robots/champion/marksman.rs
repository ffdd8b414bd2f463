//! Swings and fires the gun of `champion`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::profile::{self, BINS, Curve, EnemyState, MODELS, Profile, Trail, best};
use sidestep_core::duel::rules::{MAX_POWER, MIN_POWER, bullet_damage, bullet_speed};
use sidestep_core::duel::surf::Cover;
use sidestep_core::duel::{Command, Drive, Gunsight, GunsightKind, Percept, Power, Scan, Setup, Target};
use sidestep_core::geometry::{Point, wrap_bearing};
use sidestep_core::random::{Key, Purpose, Stream};
use sidestep_core::stored::Every;
use sidestep_core::validate;

use super::habit::ANGLE;
use crate::dodgers::neural_surfer::NeuralSurfer;
use crate::gun::GunGame;
use crate::policy::{Policy, choice};

/// With fewer turns of cooling than this, the gun swings toward its aim. In the last, it takes the aim that counts.
const SWING: f64 = 3.5;
/// The most by which a shot strays at the enemy's distance, so that a shielder cannot predict the very angle.
const TREMOR: f64 = 2.0;
/// The energy that it will not spend, so that it never disables itself.
const RESERVE: f64 = 0.05;
/// The power to which `learned-1` raises its forecast, to make the chance that it takes an aim.
const SHARPNESS: f32 = 8.0;
/// The damage dealt that is worth one point of damage taken. For the robot that leads, the latter counts for more.
const CAUTION: f64 = 3.0;
/// For their shadows, it tries one in so many bins, within this angle of where the gun points. That is about one turn's swing.
const STRIDE: usize = 3;
const REACH: f64 = 0.3;

pub static NETWORK: LazyLock<Policy> =
    LazyLock::new(|| Policy::built_in::<GunGame>("learned-1").expect("that gun is shipped"));

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Marksman {
    /// The power of the next shot, unless it holds its fire.
    pub power: f64,
    holds_fire: bool,
    /// The enemy, as seen from where the next bullet would start.
    target: Option<Target>,
    trail: Trail,
    profile: Profile,
    /// It makes the network's observation, and aims nothing.
    sight: Gunsight,
    /// The clockwise offset that has been chosen for the next shot.
    offset: Option<f64>,
    /// The heading that the gun was last told to take, once that offset is final.
    heading: Option<f64>,
    #[serde(rename = "dice")]
    rng: Stream,
}

validate!(Marksman: power in MIN_POWER..=MAX_POWER, offset in Every(ANGLE));

impl Default for Marksman {
    fn default() -> Self {
        Self {
            power: MAX_POWER,
            holds_fire: false,
            target: None,
            trail: Trail::default(),
            profile: Profile::default(),
            sight: Gunsight::default(),
            offset: None,
            heading: None,
            rng: Stream::default(),
        }
    }
}

impl Marksman {
    pub fn footprint(setup: &Setup) -> usize {
        size_of::<Self>()
            + Trail::FOOTPRINT
            + Profile::footprint(setup)
            + GunsightKind::Shots.footprint(setup)
    }

    pub fn start_round(&mut self, setup: &Setup, key: Key) {
        self.target = None;
        self.trail = Trail::default();
        self.profile.start_round(setup);
        self.sight.start_round(setup, Power::fixed(MAX_POWER), 1, key);
        self.rng = key.stream(Purpose::Shooter);
        self.stand_down();
    }

    /// Whether the power may be changed before this turn's decision.
    pub fn may_reload(&self, percept: &Percept) -> bool {
        self.offset.is_none() || !self.can_fire(percept)
    }

    /// At 0 it holds its fire.
    pub fn load(&mut self, power: f64) {
        self.holds_fire = power == 0.0;
        self.power = if self.holds_fire { self.power } else { power };
    }

    /// The command for a turn in which it has nothing to aim at.
    pub fn wait(&mut self, percept: &Percept, drive: Drive) -> Command {
        self.sight.see(percept);
        self.stand_down();
        drive.into()
    }

    /// The `surfer`'s `drive`, with this turn's shot and gun turn added.
    pub fn decide(
        &mut self,
        percept: &Percept,
        enemy: &Scan,
        drive: Drive,
        surfer: &NeuralSurfer,
    ) -> Command {
        let (setup, me) = (&percept.setup, &percept.me);
        self.sight.load(Power::fixed(self.power));
        self.sight.see(percept);
        let muzzle = setup.inside(setup.rules.advance(&me.motion, drive).position);
        let Scan { bearing, distance, .. } = Scan::new(muzzle, enemy.motion, enemy.energy);
        let target = match &self.target {
            Some(target) => target.then(muzzle, enemy.motion, bearing, distance),
            None => Target::new(muzzle, enemy.motion, bearing, distance),
        };
        self.target = Some(target);
        let now = self.trail.observe(setup, &target, bullet_speed(self.power), percept.turn);
        self.profile.watch(&target, bullet_speed(self.power), &now);

        let cooling = me.gun_heat / setup.gun_cooling_rate;
        let is_on_aim =
            self.heading.is_some_and(|heading| wrap_bearing(heading - me.gun_heading).abs() < 1e-9);
        let fires = me.gun_heat == 0.0 && is_on_aim && self.can_fire(percept);
        let mut is_final = false;
        if fires || !self.can_fire(percept) {
            self.stand_down();
        } else if self.heading.is_some() {
            is_final = true;
        } else if me.gun_heat <= setup.gun_cooling_rate {
            self.offset = Some(self.settle(percept, &target, &now, surfer.cover(percept)));
            is_final = true;
        } else if cooling < SWING && self.offset.is_none() {
            let opinions = self.profile.opinions(setup, &target, bullet_speed(self.power), &now);
            self.offset = Some(now.offset(best(&self.profile.chances(&opinions))));
        }
        let heading = bearing + self.offset.unwrap_or(0.0);
        self.heading = is_final.then_some(heading);
        let fire = if fires { self.power } else { 0.0 };
        Command { drive, gun_turn: wrap_bearing(heading - me.gun_heading), radar_turn: 0.0, fire }
    }

    /// The offset of the aim that counts.
    fn settle(
        &mut self,
        percept: &Percept,
        target: &Target,
        now: &EnemyState,
        cover: Option<Cover<'_>>,
    ) -> f64 {
        let mut opinions = self.profile.opinions(&percept.setup, target, bullet_speed(self.power), now);
        let spread = profile::spread(target, now);
        opinions.curves[MODELS] = self.consult_network(percept).map(|density| density * spread);
        self.profile.note_shot(now, &opinions);
        let chances = self.profile.chances(&opinions);
        let bin = match cover {
            Some(cover) => self.best_behind(&cover, percept, target, now, &chances),
            None => best(&chances),
        };
        let offset = now.offset(bin);
        let gun_turn = target.bearing + offset - percept.me.gun_heading;
        self.sight.begin_step(self.sight.nearest(percept, gun_turn, self.power));
        offset + self.rng.between(-TREMOR, TREMOR) / target.distance.max(100.0)
    }

    /// The bin that does best by the damage that its shot may deal, and by that which the shot's shadows may spare.
    fn best_behind(
        &self,
        cover: &Cover<'_>,
        percept: &Percept,
        target: &Target,
        now: &EnemyState,
        chances: &Curve,
    ) -> usize {
        let heading = |bin: usize| target.bearing + now.offset(bin);
        let worth = |bin: usize| {
            let step = Point::along(heading(bin)) * bullet_speed(self.power);
            // The gun turns in the next turn, and fires in the one after.
            let taken = cover.damage_behind(target.gun, step, percept.turn + 2);
            (bin, f64::from(chances[bin]) * bullet_damage(self.power) - CAUTION * taken)
        };
        let is_in_reach = |&bin: &usize| wrap_bearing(heading(bin) - percept.me.gun_heading).abs() < REACH;
        let others = (0..BINS).step_by(STRIDE).filter(is_in_reach).map(worth);
        others.fold(worth(best(chances)), |best, other| if other.1 > best.1 { other } else { best }).0
    }

    /// The network's forecast, as a density over the guess factors.
    fn consult_network(&self, percept: &Percept) -> Curve {
        const AIMS: usize = Gunsight::AIMS as usize;
        const AIMS_PER_FACTOR: f32 = (AIMS / 2) as f32;
        if !self.sight.is_aiming() {
            return [0.0; BINS];
        }
        let mut observation = [0.0; GunsightKind::Shots.width()];
        self.sight.write(percept, &mut observation);
        let logits = NETWORK.network().forward(&observation);
        let top = logits[choice::best(&logits) as usize];
        let odds: [f32; AIMS] = std::array::from_fn(|aim| libm::expf((logits[aim] - top) / SHARPNESS));
        let scale = AIMS_PER_FACTOR / odds.iter().sum::<f32>();
        std::array::from_fn(|bin| {
            let place = (profile::factor(bin) + 1.0) * AIMS_PER_FACTOR;
            let near = odds
                .iter()
                .zip(0u8..)
                .map(|(odds, aim)| odds * (1.0 - (place - f32::from(aim)).abs()).max(0.0));
            scale * near.sum::<f32>()
        })
    }

    fn can_fire(&self, percept: &Percept) -> bool {
        !self.holds_fire && percept.me.energy > self.power + RESERVE
    }

    fn stand_down(&mut self) {
        self.offset = None;
        self.heading = None;
    }
}
