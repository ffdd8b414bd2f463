//! The `percept` observation: all that a robot is told, in the game's own units, for those who write
//! a dodger or a gun by hand. docs/observations.md gives each column's unit.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use crate::duel::rules::{MAX_POWER, MAX_SPEED, START_ENERGY, START_HEAT, bullet_damage};
use crate::duel::{Event, Percept, Rules, Sighting};
use crate::fields::Field;

/// The bounds of each kind of column.
const COUNT: [f64; 2] = [0.0, 1e6];
const FLAG: [f64; 2] = [0.0, 1.0];
/// A bullet can end a step beyond the largest field.
const PLACE: [f64; 2] = [-20.0, 5020.0];
const HEADING: [f64; 2] = [0.0, TAU];
const SPEED: [f64; 2] = [-MAX_SPEED, MAX_SPEED];
const ENERGY: [f64; 2] = [0.0, 2.0 * START_ENERGY];
const POWER: [f64; 2] = [0.0, MAX_POWER];
/// Sums over a step, of up to a thousand turns.
const SUM: [f64; 2] = [0.0, 1e4];

/// The events of one step, folded into a fixed number of columns. Of several like bullets, the last
/// is the one described.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Happenings {
    hits_taken: u32,
    hit_by_power: f64,
    hit_by: Sighting,
    bullet_hit_power: f64,
    bullet_hit_damage: f64,
    bullet_hit: Sighting,
    fired: Sighting,
    meetings: u32,
    met: Sighting,
    met_own: Sighting,
    wall_hits: u32,
    collisions: u32,
}

/// The first columns, which are those of the `percept` that an environment's `info` can hold.
pub(crate) const BASIC_COLUMNS: &[&str] = COLUMNS.split_at(21).0;

/// Makes the names, the bounds and the values from one table, so that they cannot fall out of step.
macro_rules! columns {
    (|$percept:ident, $scan:ident, $events:ident| $($name:literal in $bounds:expr => $value:expr,)+) => {
        const COLUMNS: &[&str] = &[$($name),+];
        const BOUNDS: [[f64; 2]; COLUMNS.len()] = [$($bounds),+];

        fn row($percept: &Percept, $events: &Happenings) -> [f64; COLUMNS.len()] {
            let $scan = $percept.scan.unwrap_or_default();
            [$(f64::from($value)),+]
        }
    };
}

columns! { |percept, scan, events|
    "round" in COUNT => percept.round,
    "turn" in COUNT => percept.turn,
    "x" in PLACE => percept.me.motion.position.x,
    "y" in PLACE => percept.me.motion.position.y,
    "heading" in HEADING => percept.me.motion.heading,
    "velocity" in SPEED => percept.me.motion.velocity,
    "energy" in ENERGY => percept.me.energy,
    "gun_heading" in HEADING => percept.me.gun_heading,
    "gun_heat" in [0.0, START_HEAT] => percept.me.gun_heat,
    "enemy_x" in PLACE => scan.motion.position.x,
    "enemy_y" in PLACE => scan.motion.position.y,
    "enemy_heading" in HEADING => scan.motion.heading,
    "enemy_velocity" in SPEED => scan.motion.velocity,
    "enemy_energy" in ENERGY => scan.energy,
    "enemy_distance" in [0.0, 7100.0] => scan.distance,
    "enemy_bearing" in [-PI, PI] => scan.bearing,
    "hit_by_power" in SUM => events.hit_by_power,
    "hit_by_heading" in HEADING => events.hit_by.heading,
    "bullet_hit_power" in SUM => events.bullet_hit_power,
    "wall_hits" in SUM => events.wall_hits,
    "collisions" in SUM => events.collisions,
    "hit_by_count" in SUM => events.hits_taken,
    "hit_by_x" in PLACE => events.hit_by.position.x,
    "hit_by_y" in PLACE => events.hit_by.position.y,
    "bullet_hit_damage" in SUM => events.bullet_hit_damage,
    "bullet_hit_heading" in HEADING => events.bullet_hit.heading,
    "fired_power" in POWER => events.fired.power,
    "fired_heading" in HEADING => events.fired.heading,
    "fired_x" in PLACE => events.fired.position.x,
    "fired_y" in PLACE => events.fired.position.y,
    "bullets_met" in SUM => events.meetings,
    "met_power" in POWER => events.met.power,
    "met_heading" in HEADING => events.met.heading,
    "met_x" in PLACE => events.met.position.x,
    "met_y" in PLACE => events.met.position.y,
    "met_own_heading" in HEADING => events.met_own.heading,
    "scanned" in FLAG => percept.scan.is_some(),
    "field_width" in PLACE => percept.setup.field.x,
    "field_height" in PLACE => percept.setup.field.y,
    "gun_cooling_rate" in FLAG => percept.setup.gun_cooling_rate,
    "wall_damage" in FLAG => percept.setup.wall_damage,
    "tank_royale" in FLAG => percept.setup.rules == Rules::TankRoyale,
}

impl Percept {
    /// The names of the numbers of [`row`](Self::row).
    pub const COLUMNS: &[&str] = COLUMNS;

    /// This percept as numbers, in the columns of the `percept` observation.
    pub fn row(&self) -> [f64; COLUMNS.len()] {
        let mut happenings = Happenings::default();
        happenings.add(&self.events);
        row(self, &happenings)
    }
}

impl Happenings {
    fn add(&mut self, events: &[Event]) {
        for event in events {
            match *event {
                Event::HitByBullet { bullet, .. } => {
                    self.hits_taken += 1;
                    self.hit_by_power += bullet.power;
                    self.hit_by = bullet;
                }
                Event::BulletHit { bullet, .. } => {
                    self.bullet_hit_power += bullet.power;
                    self.bullet_hit_damage += bullet_damage(bullet.power);
                    self.bullet_hit = bullet;
                }
                Event::BulletHitBullet { bullet, other } => {
                    self.meetings += 1;
                    self.met = other;
                    self.met_own = bullet;
                }
                Event::Fired { bullet } => self.fired = bullet,
                Event::HitWall { .. } => self.wall_hits += 1,
                Event::HitRobot { .. } => self.collisions += 1,
                Event::BulletMissed { .. } | Event::Death => {}
            }
        }
    }
}

/// All that the `percept` observation remembers: the events of a step, so that a frame skip hides none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct PerceptWatcher {
    frame_skip: u32,
    happenings: Happenings,
}

impl PerceptWatcher {
    pub fn fields() -> Vec<Field> {
        let field = |(name, [low, high]): (&&str, [f64; 2])| Field {
            name: name.to_string(),
            low: low as f32,
            high: high as f32,
        };
        COLUMNS.iter().zip(BOUNDS).map(field).collect()
    }

    pub fn new(frame_skip: u32) -> Self {
        Self { frame_skip, happenings: Happenings::default() }
    }

    pub fn see(&mut self, percept: &Percept) {
        let begins_step = percept.turn.saturating_sub(1).is_multiple_of(self.frame_skip);
        if begins_step {
            self.happenings = Happenings::default();
        }
        self.happenings.add(&percept.events);
    }

    pub fn write(&self, percept: &Percept, out: &mut [f32]) {
        for ((out, value), [low, high]) in out.iter_mut().zip(row(percept, &self.happenings)).zip(BOUNDS) {
            *out = value.clamp(low, high) as f32;
        }
    }
}
