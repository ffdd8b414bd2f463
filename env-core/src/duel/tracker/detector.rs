//! Hears shots: a drop in the enemy's energy that nothing else explains.

use serde::{Deserialize, Serialize};

use crate::duel::rules::{
    COLLISION_DAMAGE, MAX_POWER, MAX_SPEED, MIN_POWER, START_HEAT, ZAP, bullet_bonus, bullet_damage, cool,
    wall_damage,
};
use crate::duel::{Event, Percept, Rules, Scan, Setup};
use crate::geometry::Point;

/// More than the rounding in a difference of energies.
const NOISE: f64 = 1e-6;

/// A shot, as heard.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// The turn in which it was fired. After a gap in the scans, the earliest that it can have been.
    pub turn: u32,
    /// Where the enemy stood as that turn began.
    pub origin: Point,
    /// Its power.
    pub power: f64,
}

/// Keeps the books on the enemy's energy through one round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detector {
    pub last_scan: Option<Scan>,
    pub last_scan_turn: u32,
    /// By how much the enemy's speed grew between its last two scans.
    pub acceleration: f64,
    /// The change in its energy since the last scan that is accounted for.
    pub booked: f64,
    /// The same, but not to show in a scan until the next turn.
    pub deferred: f64,
    pub own_energy: Option<f64>,
    pub zapping: bool,
    pub turn: u32,
    pub gun_heat: f64,
    /// The first turn in which its gun could fire, once that has come.
    pub ready: Option<u32>,
    pub last_power: f64,
}

impl Default for Detector {
    fn default() -> Self {
        Self {
            last_scan: None,
            last_scan_turn: 0,
            acceleration: 0.0,
            booked: 0.0,
            deferred: 0.0,
            own_energy: None,
            zapping: false,
            turn: 0,
            gun_heat: START_HEAT,
            ready: None,
            last_power: MAX_POWER,
        }
    }
}

impl Detector {
    /// Takes in the next turn's percept, and returns the shot that it shows.
    #[inline(always)]
    pub fn hear(&mut self, percept: &Percept) -> Option<Shot> {
        while self.turn < percept.turn {
            self.turn += 1;
            if self.gun_heat < NOISE && self.ready.is_none() {
                self.ready = Some(self.turn);
            }
            self.gun_heat = cool(self.gun_heat, percept.setup.gun_cooling_rate);
        }
        self.book(percept);

        let scan = percept.scan?;
        let booked = std::mem::take(&mut self.booked);
        let mut shot = None;
        if let Some(last) = self.last_scan {
            let drop = last.energy + booked - scan.energy;
            if drop > NOISE {
                shot = self.explain(drop, &percept.setup, &last, &scan);
            }
            self.acceleration = scan.motion.velocity.abs() - last.motion.velocity.abs();
        }
        self.last_scan = Some(scan);
        self.last_scan_turn = self.turn;
        shot
    }

    /// The enemy as last scanned.
    #[inline]
    pub fn last_scan(&self) -> Option<&Scan> {
        self.last_scan.as_ref()
    }

    /// The heat of its gun.
    #[inline]
    pub fn gun_heat(&self) -> f64 {
        self.gun_heat
    }

    /// The power of its last shot.
    pub fn last_power(&self) -> f64 {
        self.last_power
    }

    /// Books what this turn's events did to the enemy's energy.
    #[inline(always)]
    fn book(&mut self, percept: &Percept) {
        let (mut by_bullets, mut own) = (0.0, 0.0);
        for event in &percept.events {
            match event {
                Event::Fired { bullet } => own -= bullet.power,
                Event::BulletHit { bullet, .. } => {
                    by_bullets -= bullet_damage(bullet.power);
                    own += bullet_bonus(bullet.power);
                }
                Event::HitByBullet { bullet, .. } => {
                    by_bullets += bullet_bonus(bullet.power);
                    own -= bullet_damage(bullet.power);
                }
                Event::HitRobot { .. } => {
                    self.booked -= COLLISION_DAMAGE;
                    own -= COLLISION_DAMAGE;
                }
                _ => {}
            }
        }

        // The zap has no event, but takes as much from this robot. Where a greater loss, such as a
        // wall's, or an empty battery hides that, it is taken to go on as before.
        let energy = percept.me.energy;
        if let Some(before) = self.own_energy.replace(energy) {
            let loss = before + own - energy;
            if energy != 0.0 && loss < ZAP + NOISE {
                self.zapping = loss > ZAP - NOISE;
            }
        }

        let late = by_bullets - if self.zapping { ZAP } else { 0.0 };
        self.booked +=
            if percept.setup.rules.scans_lag() { std::mem::replace(&mut self.deferred, late) } else { late };
    }

    /// Decides how much of `drop` was a shot.
    fn explain(&mut self, drop: f64, setup: &Setup, last: &Scan, scan: &Scan) -> Option<Shot> {
        let gap = self.turn - self.last_scan_turn;
        let wall = self.wall_hit(setup, last, scan);
        // A hot gun rules a shot out only where there is another explanation. Else the heat is wrong.
        if self.ready.is_none() && (wall.is_some() || gap > 1 || self.zapping) {
            return None;
        }
        let power = match wall {
            Some((_, most)) if drop <= most + NOISE => return None,
            Some((likely, _)) => (drop - likely).min(MAX_POWER),
            None => drop,
        };
        let last_of_its_energy = scan.energy == 0.0 && !self.zapping;
        // Tank Royale charges a request above the top power in full.
        let too_much = power > MAX_POWER + 0.01 && setup.rules == Rules::Classic;
        if too_much || (power < MIN_POWER - NOISE && !last_of_its_energy) {
            return None;
        }

        // Without the subtraction's rounding, the heat cools to the same last digit as the enemy's.
        let power = ((power * 1e9).round() / 1e9).min(MAX_POWER);
        let turn = self.ready.take().unwrap_or(self.turn).max(self.last_scan_turn + 1);
        let heat = setup.rules.heat_after_shot(power, setup.gun_cooling_rate);
        self.gun_heat = (turn..self.turn).fold(heat, |heat, _| cool(heat, setup.gun_cooling_rate));
        self.last_power = power;

        let (from, to) = (last.motion.position, scan.motion.position);
        let origin = from + (to - from) * (f64::from(turn - 1 - self.last_scan_turn) / f64::from(gap.max(1)));
        Some(Shot { turn, origin, power })
    }

    /// If the enemy stopped dead at a wall: the likeliest damage, and the most.
    fn wall_hit(&self, setup: &Setup, last: &Scan, scan: &Scan) -> Option<(f64, f64)> {
        let ((low, high), at) = (setup.bounds(), scan.motion.position);
        let clearance = (at.x - low.x).min(at.y - low.y).min(high.x - at.x).min(high.y - at.y);
        if !setup.wall_damage || scan.motion.velocity != 0.0 || clearance > NOISE {
            return None;
        }
        let damage = |gain: f64| wall_damage((last.motion.velocity.abs() + gain).clamp(0.0, MAX_SPEED));
        let most = damage(f64::from(self.turn - self.last_scan_turn));
        (most > 0.0).then(|| (damage(self.acceleration.min(1.0)), most))
    }
}
