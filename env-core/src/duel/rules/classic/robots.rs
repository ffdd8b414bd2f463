//! A robot's part of a turn: cooling, turning, driving, walls, collisions and the zap.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI, TAU};
use std::hint::select_unpredictable;
use std::iter::zip;

use super::World;
use super::hit_box::HitBox;
use crate::duel::rules::{
    COLLISION_DAMAGE, HALF_WIDTH, MAX_SPEED, START_ENERGY, START_HEAT, ZAP, cool, turn_limit, wall_damage,
};
use crate::duel::{Command, Drive, Event, Motion, Setup, Status};
use crate::geometry::{Point, limit, wrap_bearing, wrap_heading};
use crate::lanes::Real;
use crate::random::Stream;

const GUN_TURN: f64 = 20f64.to_radians();
const RADAR_TURN: f64 = 45f64.to_radians();
/// Energy below this is none.
const LEAST_ENERGY: f64 = 0.01;

/// A robot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Robot {
    /// All that it knows of itself.
    pub status: Status,
    /// At zero energy a robot is only disabled, until something kills it.
    pub alive: bool,
    /// The shots that it has fired in this round.
    pub shots: u32,
    pub(crate) hit_box: HitBox,
    /// Where its radar pointed before the last turn.
    pub(crate) swept_from: f64,
    /// It moved or turned something in the last turn, which makes it scan.
    pub(crate) stirred: bool,
    /// It has been at zero energy in this turn, which cancels its drive.
    pub(crate) stalled: bool,
    /// It was at fault in a collision, and so cannot turn its body in the next turn.
    pub(crate) jammed: bool,
}

impl Robot {
    /// A living robot in this state.
    pub fn new(status: Status) -> Self {
        Self { status, alive: true, hit_box: HitBox::around(status.motion.position), ..Self::default() }
    }

    #[inline]
    pub(super) fn begin_turn(&mut self) {
        self.stalled = self.status.energy == 0.0;
        self.stirred = false;
    }

    pub(super) fn gain(&mut self, energy: f64) {
        self.status.energy += energy;
        if self.status.energy < LEAST_ENERGY {
            self.status.energy = 0.0;
            self.stalled = true;
        }
    }

    /// Turns and drives, as if the field were empty and had no walls.
    #[inline(always)]
    fn obey(&mut self, command: &Command) {
        let drive = if self.stalled { Drive::default() } else { command.drive };
        let request = if std::mem::take(&mut self.jammed) { 0.0 } else { drive.turn };
        let Status { motion, gun_heading, radar_heading, .. } = &mut self.status;

        let body = limit(request, turn_limit(motion.velocity));
        // Each part carries those above it, summed in the engine's order: a shot's last digit can matter.
        let gun = limit(command.gun_turn - body, GUN_TURN);
        let radar = limit(command.radar_turn - body - gun, RADAR_TURN);
        *gun_heading = wrap_heading(*gun_heading + body + gun);
        *radar_heading = wrap_heading(*radar_heading + body + gun + radar);

        // One test and not three, as each alone is hard to predict.
        if request.abs() + drive.speed.abs() + motion.velocity.abs() == 0.0 {
            motion.velocity = 0.0; // and not −0
            return;
        }

        let heading = wrap_heading(motion.heading + body);
        let heading =
            nearby_axis(heading).map_or(heading, |quarters| snapped(heading, quarters, request, body));
        let velocity = accelerate(motion.velocity, limit(drive.speed, MAX_SPEED));
        *motion = Motion::new(motion.position, heading, velocity);
        motion.position += motion.step();
        self.hit_box = select_unpredictable(velocity != 0.0, HitBox::around(motion.position), self.hit_box);
    }
}

/// Two robots at rest, anywhere but on top of each other.
pub(crate) fn random_start(setup: &Setup, dice: &mut Stream) -> [Robot; 2] {
    let mut place = || {
        let [x, y] = [setup.field.x, setup.field.y]
            .map(|size| dice.between(2.0 * HALF_WIDTH, size - 2.0 * HALF_WIDTH));
        let heading = dice.between(0.0, TAU);
        Robot::new(Status {
            motion: Motion::new(Point::new(x, y), heading, 0.0),
            energy: START_ENERGY,
            gun_heading: heading,
            gun_heat: START_HEAT,
            radar_heading: heading,
        })
    };
    let first = place();
    loop {
        let second = place();
        if !second.hit_box.overlaps(first.hit_box) {
            return [first, second];
        }
    }
}

/// The velocity after a turn of making for `target`, which is at most 8 in size.
#[inline(always)]
pub(crate) fn accelerate<R: Real>(velocity: R, target: R) -> R {
    let way = (target + 0.0).sign();
    let (speed, wanted) = (way * velocity, target.abs());
    let forward = (speed - 2.0).at_least(wanted.at_most(speed + 1.0));
    // Between −2 and 0 it brakes for part of the turn, and accelerates for the rest.
    let reversing = wanted.at_most((speed + 2.0).at_most(speed / 2.0 + 1.0));
    way * R::select(speed.ge(0.0), forward, reversing)
}

/// The axis that `heading` is all but on, in quarter turns.
#[inline]
fn nearby_axis(heading: f64) -> Option<f64> {
    let quarters = (heading * FRAC_2_PI).nearest_whole();
    ((heading - quarters * FRAC_PI_2).abs() < 1e-5).then_some(quarters)
}

/// Such a heading snaps to its axis if the turn that was asked for has been completed.
#[cold]
#[inline(never)]
fn snapped(heading: f64, quarters: f64, request: f64, turned: f64) -> f64 {
    if request != 0.0 && turned == request { quarters % 4.0 * FRAC_PI_2 } else { heading }
}

impl World {
    #[inline(always)]
    pub(super) fn move_robot(&mut self, index: usize, command: &Command, zap: bool) {
        let pose = |Status { motion, gun_heading, radar_heading, .. }| {
            [motion.position.x, motion.position.y, motion.heading, gun_heading, radar_heading]
        };
        let robot = &mut self.robots[index];
        if !robot.alive {
            return;
        }
        let before = pose(robot.status);
        robot.swept_from = robot.status.radar_heading;
        robot.status.gun_heat = cool(robot.status.gun_heat, self.setup.gun_cooling_rate);
        robot.obey(command);

        let position = robot.status.motion.position;
        if self.setup.inside(position) != position {
            self.hit_wall(index);
        }
        let enemy = &self.robots[1 - index];
        if self.robots[index].hit_box.overlaps(enemy.hit_box) && enemy.alive {
            self.collide(index);
        }
        if zap {
            self.zap(index);
        }
        let robot = &mut self.robots[index];
        robot.stirred = zip(before, pose(robot.status)).map(|(was, is)| (was - is).abs()).sum::<f64>() != 0.0;
    }

    /// Slides back along the heading. In a corner only the first wall counts.
    fn hit_wall(&mut self, index: usize) {
        let robot = &mut self.robots[index];
        let Motion { position, heading, velocity, .. } = robot.status.motion;
        let cure = self.setup.inside(position) - position;
        let slope = (heading % FRAC_PI_2 != 0.0).then(|| libm::tan(heading));
        let (wall, slide) = if cure.x != 0.0 {
            let wall = if cure.x > 0.0 { 3.0 * FRAC_PI_2 } else { FRAC_PI_2 };
            (wall, Point::new(cure.x, slope.map_or(0.0, |slope| cure.x / slope)))
        } else {
            let wall = if cure.y > 0.0 { PI } else { 0.0 };
            (wall, Point::new(slope.map_or(0.0, |slope| cure.y * slope), cure.y))
        };
        let motion = &mut robot.status.motion;
        motion.position = self.setup.inside(position + slide);
        motion.velocity = 0.0;
        robot.hit_box = HitBox::around(motion.position);
        if self.setup.wall_damage {
            robot.gain(-wall_damage(velocity));
        }
        self.events[index].push(Event::HitWall { bearing: wrap_bearing(wall - heading) });
    }

    /// Only a robot that drives toward the other is at fault. Its box stays where it drove to.
    #[cold]
    fn collide(&mut self, index: usize) {
        let other = 1 - index;
        let (mine, theirs) = (self.robots[index].status.motion, self.robots[other].status.motion);
        let way = theirs.position - mine.position;
        let direction = libm::atan2(way.x, way.y);
        let bearing = wrap_bearing(direction - mine.heading);
        if mine.velocity * (FRAC_PI_2 - bearing.abs()) <= 0.0 {
            return;
        }
        let robot = &mut self.robots[index];
        robot.status.motion = Motion { position: mine.position - mine.step(), velocity: 0.0, ..mine };
        robot.jammed = true;
        self.spend(index, COLLISION_DAMAGE);
        self.spend(other, COLLISION_DAMAGE);

        let (left, energy) = (self.robots[index].status.energy, self.robots[other].status.energy);
        if energy == 0.0 {
            self.kill(other);
        }
        self.events[index].push(Event::HitRobot { bearing, energy, my_fault: true });
        let bearing = wrap_bearing(PI + direction - theirs.heading);
        self.events[other].push(Event::HitRobot { bearing, energy: left, my_fault: false });
    }

    fn zap(&mut self, index: usize) {
        let energy = &mut self.robots[index].status.energy;
        if *energy == 0.0 {
            self.kill(index);
        } else {
            *energy = if *energy - ZAP < ZAP { 0.0 } else { *energy - ZAP };
        }
    }
}
