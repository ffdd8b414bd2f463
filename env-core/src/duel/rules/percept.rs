//! All that passes between a robot and the world: a percept one way, a command the other.

use serde::{Deserialize, Serialize};

use super::{Motion, Setup};
use crate::geometry::Point;
use crate::lanes::Real;
use crate::stored::{Checked, Every, IN_FLIGHT, LONGEST_SIDE, NUMBER, TURN};
use crate::{check_fields, validate};

/// What a real robot is told after a turn. It holds no enemy bullet in flight, and nothing of the
/// enemy's gun.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Percept {
    /// The rules and the field.
    pub setup: Setup,
    /// The round of the battle, from 0.
    pub round: u32,
    /// The turn that has just been played. 0 as a round starts.
    pub turn: u32,
    /// The robot itself.
    pub me: Status,
    /// The enemy, if the radar found it.
    pub scan: Option<Scan>,
    /// What happened to the robot and its bullets in this turn.
    pub events: Vec<Event>,
}

validate!(Percept:
    setup in Setup::check, turn in TURN, me in Status::check, scan in Every(Scan::check), events in IN_FLIGHT,
);

/// A robot's own state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status<R: Real = f64> {
    /// Where it is and how it moves.
    pub motion: Motion<R>,
    /// Its energy.
    pub energy: R,
    /// The absolute heading of its gun.
    pub gun_heading: R,
    /// The gun fires only at exactly 0.
    pub gun_heat: R,
    /// The absolute heading of its radar.
    pub radar_heading: R,
}

crate::numbers!(Status { motion, energy, gun_heading, gun_heat, radar_heading });

impl Status {
    /// Checks a stored status.
    pub fn check(&self) -> Checked {
        check_fields!(self: motion in Motion::check, energy in NUMBER, gun_heat in NUMBER)
    }
}

/// What the radar shows of the enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scan<R: Real = f64> {
    /// Where it is and how it moves.
    pub motion: Motion<R>,
    /// Its energy.
    pub energy: R,
    /// From centre to centre.
    pub distance: R,
    /// The absolute direction in which it lies, in [−π, π].
    pub bearing: R,
}

crate::numbers!(Scan { motion, energy, distance, bearing });

impl Scan {
    /// Checks a stored scan.
    pub fn check(&self) -> Checked {
        check_fields!(self: motion in Motion::check, energy in NUMBER, distance in 0.0..=3.0 * LONGEST_SIDE)
    }
}

impl<R: Real> Scan<R> {
    /// What a robot at `from` sees of an enemy.
    #[inline(always)]
    pub fn new(from: Point<R>, motion: Motion<R>, energy: R) -> Self {
        let way = motion.position - from;
        Self { motion, energy, distance: way.length(), bearing: way.bearing() }
    }

    /// The scan that the enemy has of this scan's owner, for no more trigonometry.
    #[inline(always)]
    pub(crate) fn returned(&self, motion: Motion<R>, energy: R) -> Self {
        let bearing = self.bearing - R::from(std::f64::consts::PI).copysign(self.bearing);
        Self { motion, energy, distance: self.distance, bearing }
    }
}

/// A bullet, at the moment of an event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// Tells it from the round's other bullets.
    pub id: u32,
    /// Where it was.
    pub position: Point,
    /// Which way it flew.
    pub heading: f64,
    /// Its power.
    pub power: f64,
}

/// Something that a robot is told of. Bearings are from its own heading.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
#[non_exhaustive]
pub enum Event {
    /// Its gun fired; the bullet is at its origin. Robocode tells this by handing back a `Bullet`.
    Fired { bullet: Sighting },
    /// Its bullet reached a wall.
    BulletMissed { bullet: Sighting },
    /// Its bullet met `other`, one of the enemy's.
    BulletHitBullet { bullet: Sighting, other: Sighting },
    /// Its bullet hit the enemy, who is left with `energy`.
    BulletHit { bullet: Sighting, energy: f64 },
    /// It collided with the enemy, who is left with `energy`. Each such event costs both 0.6.
    HitRobot { bearing: f64, energy: f64, my_fault: bool },
    /// It hit a wall.
    HitWall { bearing: f64 },
    /// An enemy bullet hit it.
    HitByBullet { bullet: Sighting, bearing: f64 },
    /// It died.
    Death,
}

/// The part of a command that moves the body. A dodger gives no more than this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drive<R: Real = f64> {
    /// The velocity to make for, negative astern. The rules limit it to ±8.
    pub speed: R,
    /// The clockwise change of heading to ask for. The rules limit it too.
    pub turn: R,
}

crate::numbers!(Drive { speed, turn });

/// All that a robot does in one turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command<R: Real = f64> {
    /// How to move.
    pub drive: Drive<R>,
    /// The change of the gun's absolute heading to ask for.
    pub gun_turn: R,
    /// The same for the radar.
    pub radar_turn: R,
    /// The power to fire with, before the gun turns. 0 holds fire.
    pub fire: R,
}

crate::numbers!(Command { drive, gun_turn, radar_turn, fire });

impl<R: Real> From<Drive<R>> for Command<R> {
    #[inline(always)]
    fn from(drive: Drive<R>) -> Self {
        let zero = R::from(0.0);
        Self { drive, gun_turn: zero, radar_turn: zero, fire: zero }
    }
}

impl Event {
    /// More events than a turn ever brings in practice. Reserving them keeps steps from allocating.
    pub(crate) const ROOM: usize = 8;
}
