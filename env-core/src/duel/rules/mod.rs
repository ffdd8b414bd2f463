//! The rule sets, and all that the rest of the duel may know of them.
//!
//! Each set has a module with a world of its own and one step function. Shooters, dodgers and
//! observations never look inside: they take motion, hit shape and delays from [`Rules`].

pub mod classic;
pub mod tank_royale;

mod hit_shape;
mod percept;
mod setups;
mod walls;
mod world;

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use hit_shape::Span;
pub use percept::{Command, Drive, Event, Percept, Scan, Sighting, Status};
pub use setups::Setups;
pub use walls::Walls;
pub use world::World;

use crate::geometry::{Point, wrap_heading};
use crate::lanes::Real;
use crate::stored::{Checked, LONGEST_SIDE, near_field, unit_vector};
use crate::{check_fields, trig};

/// The top speed of a robot.
pub const MAX_SPEED: f64 = 8.0;
/// Half the width of a robot.
pub const HALF_WIDTH: f64 = 18.0;
/// The most that a body turns in one turn, which it does at rest.
pub const MAX_TURN: f64 = 10f64.to_radians();
/// The least power that a gun can be asked for.
pub const MIN_POWER: f64 = 0.1;
/// The greatest.
pub const MAX_POWER: f64 = 3.0;
/// A robot's energy as a round starts.
pub const START_ENERGY: f64 = 100.0;
/// Its gun's heat then.
pub const START_HEAT: f64 = 3.0;
/// What a collision costs each robot.
pub const COLLISION_DAMAGE: f64 = 0.6;
/// What each robot loses in a turn once the round has been idle too long.
pub const ZAP: f64 = 0.1;
/// How many idle turns that is, by default.
pub const INACTIVITY_TIME: u32 = 450;

/// What a stored bullet's speed may be.
pub const BULLET_SPEEDS: RangeInclusive<f64> = 10.0..=20.0;
/// What a stored shot's power may be. A robot's last shot may be weaker than any that it can ask for.
pub const POWERS: RangeInclusive<f64> = 0.0..=MAX_POWER;
/// What a stored robot's velocity may be.
pub const VELOCITIES: RangeInclusive<f64> = -MAX_SPEED - 1.0..=MAX_SPEED + 1.0;

/// How far a bullet flies in a turn.
#[inline(always)]
pub fn bullet_speed<R: Real>(power: R) -> R {
    R::from(20.0) - power.at_least(MIN_POWER) * 3.0
}

/// What a hit costs its victim.
#[inline]
pub fn bullet_damage(power: f64) -> f64 {
    4.0 * power + 2.0 * (power - 1.0).max(0.0)
}

/// What a hit gives back to its owner.
#[inline]
pub fn bullet_bonus(power: f64) -> f64 {
    3.0 * power
}

/// How hot a shot leaves the gun.
#[inline]
pub fn shot_heat(power: f64) -> f64 {
    1.0 + power / 5.0
}

/// What it costs to hit a wall.
#[inline]
pub fn wall_damage(velocity: f64) -> f64 {
    (velocity.abs() / 2.0 - 1.0).max(0.0)
}

/// The widest angle that a point at top speed can reach before a bullet does.
#[inline]
pub fn escape_angle(bullet_speed: f64) -> f64 {
    trig::asin(MAX_SPEED / bullet_speed)
}

/// How far a body can turn at `velocity`: 10° less 0.75° for each unit of speed.
#[inline(always)]
pub fn turn_limit<R: Real>(velocity: R) -> R {
    ((R::from(1.0) - velocity.abs() / MAX_SPEED) * 0.6 + 0.4) * MAX_TURN
}

crate::names! {
    /// A rule set.
    pub enum Rules {
        /// Robocode 1.9.3.9.
        Classic = "classic",
        /// Tank Royale 1.1.0.
        TankRoyale = "tank-royale",
    }
}

impl Rules {
    /// The velocity after a turn of making for `target`.
    #[inline(always)]
    pub fn accelerate<R: Real>(self, velocity: R, target: R) -> R {
        match self {
            Self::Classic => classic::accelerate(velocity, target.limited(MAX_SPEED)),
            Self::TankRoyale => tank_royale::accelerate(velocity, target),
        }
    }

    /// Where a turn of `drive` takes a robot that meets no wall and no enemy.
    #[inline]
    pub fn advance(self, from: &Motion, drive: Drive) -> Motion {
        let velocity = self.accelerate(from.velocity, drive.speed);
        let turn = drive.turn.limited(self.turn_limit(from.velocity, drive.speed));
        let mut to = Motion::new(from.position, wrap_heading(from.heading + turn), velocity);
        to.position += velocity * if self == Self::Classic { to.facing } else { from.facing };
        to
    }

    /// How far the body can turn in the coming turn, while it makes for the speed `target`.
    #[inline(always)]
    pub fn turn_limit<R: Real>(self, velocity: R, target: R) -> R {
        match self {
            Self::Classic => turn_limit(velocity),
            Self::TankRoyale => turn_limit(self.accelerate(velocity, target)),
        }
    }

    /// About how far a robot still rolls once it asks to stop.
    #[inline(always)]
    pub fn braking_distance<R: Real>(self, velocity: R) -> R {
        match self {
            Self::Classic => (velocity.abs() * (velocity.abs() - 2.0) / 4.0).at_least(0.0),
            Self::TankRoyale => R::from(0.0),
        }
    }

    /// Whether the energy that hits and zaps move shows in scans only a turn later.
    #[inline]
    pub(crate) fn scans_lag(self) -> bool {
        self == Self::TankRoyale
    }

    /// A gun's heat at the end of the turn in which it fired.
    #[inline]
    pub(crate) fn heat_after_shot(self, power: f64, cooling_rate: f64) -> f64 {
        match self {
            Self::Classic => cool(shot_heat(power), cooling_rate),
            Self::TankRoyale => shot_heat(power),
        }
    }
}

/// A gun's heat a turn later. Rounding can leave 1e-17 and so block the gun for one more turn,
/// which is why heat is never worked out by multiplying.
#[inline(always)]
pub fn cool<R: Real>(heat: R, cooling_rate: R) -> R {
    (heat - cooling_rate).at_least(0.0)
}

/// What every robot knows before a round starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The rule set.
    pub rules: Rules,
    /// The field's width and height.
    pub field: Point,
    /// The heat that a gun loses in a turn.
    pub gun_cooling_rate: f64,
    /// Whether hitting a wall costs energy.
    pub wall_damage: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            rules: Rules::Classic,
            field: Point::new(800.0, 600.0),
            gun_cooling_rate: 0.1,
            wall_damage: true,
        }
    }
}

impl Setup {
    /// Checks a stored setup.
    pub fn check(&self) -> Checked {
        let sides = |size: &Point| check_fields!(size: x in 100.0..=LONGEST_SIDE, y in 100.0..=LONGEST_SIDE);
        check_fields!(self: field in sides, gun_cooling_rate in 0.001..=10.0)
    }

    /// Its field's walls.
    #[inline(always)]
    pub fn walls(&self) -> Walls {
        Walls { size: self.field }
    }

    /// As [`Walls::bounds`].
    #[inline]
    pub fn bounds(&self) -> (Point, Point) {
        self.walls().bounds()
    }

    /// As [`Walls::inside`].
    #[inline]
    pub fn inside(&self, position: Point) -> Point {
        self.walls().inside(position)
    }

    /// As [`Walls::room`].
    #[inline]
    pub fn room(&self, position: Point, way: Point) -> f64 {
        self.walls().room(position, way)
    }

    /// The most turns that a bullet can fly.
    pub fn longest_flight(&self) -> usize {
        (self.field.length() / bullet_speed(MAX_POWER)) as usize + 4
    }

    /// The most bullets that one robot can have in flight.
    pub fn most_bullets(&self) -> usize {
        self.longest_flight() / (1.0 / self.gun_cooling_rate).max(1.0) as usize + 2
    }
}

/// Where a robot is and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion<R: Real = f64> {
    /// Its centre.
    pub position: Point<R>,
    /// Which way its body points, in [0, 2π).
    pub heading: R,
    /// The unit vector along `heading`, kept so that nobody takes its sine twice.
    pub facing: Point<R>,
    /// Its speed along `heading`, negative astern.
    pub velocity: R,
}

crate::numbers!(Motion { position, heading, facing, velocity });

impl<R: Real> Motion<R> {
    /// A robot at `position`.
    #[inline(always)]
    pub fn new(position: Point<R>, heading: R, velocity: R) -> Self {
        Self { position, heading, facing: Point::along(heading), velocity }
    }

    /// How far it moves in a turn.
    #[inline(always)]
    pub fn step(&self) -> Point<R> {
        self.facing * self.velocity
    }
}

impl Motion {
    /// Checks a stored motion.
    pub fn check(&self) -> Checked {
        check_fields!(self:
            position in near_field, heading in -10.0..=10.0, facing in unit_vector, velocity in VELOCITIES,
        )
    }
}

/// A bullet in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    /// Where it is.
    pub position: Point,
    /// How far it flies in a turn.
    pub step: Point,
    /// Its power.
    pub power: f64,
}

/// Tells each robot of `turn`, with the scan that a locked radar would give and as yet no events. A scan shows
/// the enemy's entry in `shown_energies`.
fn tell(percepts: &mut [Percept; 2], turn: u32, statuses: [Status; 2], shown_energies: [f64; 2]) {
    let [first, second] = statuses.map(|status| status.motion);
    let scan = Scan::new(first.position, second, shown_energies[1]);
    let scans = [scan, scan.returned(first, shown_energies[0])];
    for (robot, percept) in percepts.iter_mut().enumerate() {
        percept.turn = turn;
        percept.me = statuses[robot];
        percept.scan = Some(scans[robot]);
        percept.events.clear();
    }
}
