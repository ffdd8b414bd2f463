//! A robot's part of a turn: cooling, turning, driving, walls, collisions and the zap.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI, TAU};

use super::hit_box::HitBox;
use super::{Shuffler, World};
use crate::duel::rules::{
    COLLISION_DAMAGE, HALF_WIDTH, MAX_SPEED, START_ENERGY, START_HEAT, ZAP, cool, turn_limit, wall_damage,
};
use crate::duel::{Command, Drive, Event, Motion, Setup, Status};
use crate::geometry::{Point, wrap_bearing, wrap_near_heading};
use crate::lanes::{Each, LaneSet, Lanes, Mask, One, Real};
use crate::random::Stream;

/// The most that a gun turns on its body in one turn.
pub(crate) const GUN_TURN: f64 = 20f64.to_radians();
/// The most that a radar turns on its gun.
pub(crate) const RADAR_TURN: f64 = 45f64.to_radians();
/// Robots that are farther apart than this along either axis cannot touch in the coming turn. Each can move, and each
/// box can be a move out of date.
const TOUCHING: f64 = 2.0 * HALF_WIDTH + 4.0 * MAX_SPEED;
/// Energy below this is none.
const LEAST_ENERGY: f64 = 0.01;

/// A robot in each lane.
#[derive(Clone, Debug, Default)]
pub struct Robot<L: Lanes = One> {
    /// All that it knows of itself.
    pub status: Status<L::Double>,
    /// At zero energy a robot is only disabled, until something kills it.
    pub alive: LaneSet,
    /// The shots that it has fired in this round.
    pub shots: Each<u32, L>,
    pub(super) hit_box: HitBox<L::Double>,
    /// Where its radar pointed before the last turn.
    pub(super) swept_from: L::Double,
    /// It moved or turned something in the last turn, which makes it scan.
    pub(super) stirred: LaneSet,
    /// It has been at zero energy in this turn, which cancels its drive.
    pub(super) stalled: LaneSet,
    /// It was at fault in a collision, and so cannot turn its body in the next turn.
    pub(super) jammed: LaneSet,
    /// By how much the last bullet to hit it outdid its energy. It is read only in the turn of that hit.
    pub(crate) overkill: Each<f64, L>,
}

crate::columns!(Robot { status, alive, shots, hit_box, swept_from, stirred, stalled, jammed, overkill });

impl Robot {
    /// A living robot in this state.
    pub fn new(status: Status) -> Self {
        Self { status, alive: One::ALL, hit_box: HitBox::around(status.motion.position), ..Self::default() }
    }
}

impl<L: Lanes> Robot<L> {
    #[inline(always)]
    pub(super) fn begin_turn(&mut self, on: LaneSet) {
        self.stalled = self.status.energy.equals(0.0).lanes() & on;
        self.stirred = LaneSet::NONE;
    }

    #[inline]
    pub(super) fn energy(&self, lane: usize) -> f64 {
        self.status.energy.lane(lane)
    }

    pub(super) fn gain(&mut self, lane: usize, energy: f64) {
        let mut energy = self.energy(lane) + energy;
        if energy < LEAST_ENERGY {
            energy = 0.0;
            self.stalled.set(lane, true);
        }
        self.status.energy.set_lane(lane, energy);
    }

    /// How far from its centre its box can extend along either axis in the coming turn, with room for rounding.
    #[inline(always)]
    fn reach(&self) -> L::Double {
        let Motion { position, velocity, .. } = self.status.motion;
        let lag = self.hit_box.low + Point::new(HALF_WIDTH, HALF_WIDTH).convert() - position;
        lag.x.abs().at_least(lag.y.abs()).at_least(velocity.abs() + 1.0) + (HALF_WIDTH + 0.1)
    }

    /// Cools, turns and drives, as if the field were empty and had no walls. Returns the lanes in which a part turned.
    #[inline(always)]
    fn obey(&mut self, command: &Command<L::Double>, gun_cooling_rate: &L::Double) -> LaneSet {
        let Status { motion, gun_heading, gun_heat, radar_heading, .. } = &mut self.status;
        let Drive { mut speed, turn: mut request } = command.drive;
        if (self.stalled | self.jammed).any() {
            speed = L::Double::when((L::ALL - self.stalled).into(), speed);
            request = L::Double::when((L::ALL - self.stalled - self.jammed).into(), request);
        }
        *gun_heat = cool(*gun_heat, *gun_cooling_rate);

        // Each part carries those above it, summed in the engine's order: a shot's last digit can matter.
        let body = request.limited(turn_limit(motion.velocity));
        let gun = (command.gun_turn - body).limited(GUN_TURN);
        let radar = (command.radar_turn - body - gun).limited(RADAR_TURN);
        let (was_heading, was_aimed) = (motion.heading, *gun_heading);
        self.swept_from = *radar_heading;
        *gun_heading = wrap_near_heading(*gun_heading + body + gun);
        *radar_heading = wrap_near_heading(*radar_heading + body + gun + radar);
        let is_steady = gun_heading.equals(was_aimed) & radar_heading.equals(self.swept_from);

        // A shooter often stands still in every lane.
        let heading = wrap_near_heading(motion.heading + body);
        let rests =
            heading.equals(was_heading) & (request.abs() + speed.abs() + motion.velocity.abs()).equals(0.0);
        if (!rests).any() {
            let velocity = accelerate(motion.velocity, speed.limited(MAX_SPEED));
            *motion = Motion::new(motion.position, snapped(heading, request, body), velocity);
            motion.position += motion.step();
            self.hit_box.set_where(!velocity.equals(0.0), HitBox::around(motion.position));
        } else {
            motion.velocity = 0.0.into(); // and not −0
        }
        L::ALL - (is_steady & motion.heading.equals(was_heading)).lanes()
    }

    /// The same, but it stays as it is in the lanes `waiting`.
    #[cold]
    #[inline(never)]
    fn obey_unless(
        &mut self,
        waiting: LaneSet,
        command: &Command<L::Double>,
        gun_cooling_rate: &L::Double,
    ) -> LaneSet {
        let before = self.clone();
        let turned = crate::vectorized!(L, self.obey(command, gun_cooling_rate));
        for lane in waiting {
            self.status.set_lane(lane, before.status.lane(lane));
            self.hit_box.set_lane(lane, before.hit_box.lane(lane));
            self.swept_from.set_lane(lane, before.swept_from.lane(lane));
        }
        turned
    }
}

/// Two robots at rest, anywhere but on top of each other.
pub(crate) fn random_start(setup: &Setup, rng: &mut Stream) -> [Robot; 2] {
    let mut place = || {
        let [x, y] =
            [setup.field.x, setup.field.y].map(|size| rng.between(2.0 * HALF_WIDTH, size - 2.0 * HALF_WIDTH));
        let heading = rng.between(0.0, TAU);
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

/// A heading that is all but on an axis snaps to it, if the turn that was asked for has been completed.
#[inline(always)]
fn snapped<R: Real>(heading: R, request: R, turned: R) -> R {
    let quarters = (heading * FRAC_2_PI).nearest_whole();
    let is_near = (heading - quarters * FRAC_PI_2).abs().lt(1e-5);
    if !is_near.any() {
        return heading;
    }
    let axis = R::select(quarters.equals(4.0), 0.0, quarters) * FRAC_PI_2;
    R::select(is_near & !request.equals(0.0) & turned.equals(request), axis, heading)
}

impl<L: Lanes> World<L> {
    /// Draws who moves first in the lanes where the robots are near each other, and returns those.
    #[inline(always)]
    pub(super) fn order_robots(&mut self, on: LaneSet, shuffler: &mut impl Shuffler) -> LaneSet {
        let near = self.apart().le(TOUCHING).lanes() & on;
        self.swapped = LaneSet::NONE;
        for lane in near {
            self.catch_up(lane, shuffler);
            self.swapped.set(lane, shuffler.swaps_robots(lane));
        }
        near
    }

    /// How far the robots are from each other along either axis.
    #[inline(always)]
    fn apart(&self) -> L::Double {
        let gap = self.robots[1].status.motion.position - self.robots[0].status.motion.position;
        gap.x.abs().at_least(gap.y.abs())
    }

    /// The lanes `zapped` have been idle for too long.
    #[inline(always)]
    pub(super) fn move_robots(
        &mut self,
        commands: &[Command<L::Double>; 2],
        on: LaneSet,
        near: LaneSet,
        zapped: LaneSet,
    ) {
        let mut swapped = self.swapped;
        if swapped.any() {
            // The order matters only where the boxes can meet, and to play it costs a third move.
            swapped &= self.apart().le(self.robots[0].reach() + self.robots[1].reach()).lanes();
        }
        for (index, lanes) in [(0, on - swapped), (1, on), (0, swapped)] {
            let moving = lanes & self.robots[index].alive;
            if moving.any() {
                self.move_robot(index, &commands[index], moving, on - moving, near, zapped);
            }
        }
    }

    /// Moves it in the lanes `on`, and leaves it as it is in those that are `waiting`.
    #[inline(always)]
    fn move_robot(
        &mut self,
        index: usize,
        command: &Command<L::Double>,
        on: LaneSet,
        waiting: LaneSet,
        near: LaneSet,
        zapped: LaneSet,
    ) {
        let robot = &mut self.robots[index];
        let (from, rate) = (robot.status.motion.position, &self.setups.gun_cooling_rate);
        let turned =
            if waiting.any() { robot.obey_unless(waiting, command, rate) } else { robot.obey(command, rate) };
        robot.jammed -= on;

        for lane in on - self.setups.walls.allow(robot.status.motion.position).lanes() {
            self.hit_wall(lane, index);
        }
        if (on & near).any() {
            let enemy = &self.robots[1 - index];
            for lane in self.robots[index].hit_box.overlaps(enemy.hit_box).lanes() & enemy.alive & on {
                self.collide(lane, index);
            }
        }
        for lane in on & zapped {
            self.zap(lane, index);
        }

        let robot = &mut self.robots[index];
        robot.stirred |= on & (turned | (L::ALL - robot.status.motion.position.equals(from).lanes()));
    }

    /// Slides back along the heading. In a corner only the first wall counts.
    #[inline(never)]
    fn hit_wall(&mut self, lane: usize, index: usize) {
        let (robot, setup) = (&mut self.robots[index], &self.setups.each[lane]);
        let motion = robot.status.motion.lane(lane);
        let Motion { position, heading, velocity, .. } = motion;
        let cure = setup.inside(position) - position;
        let slope = (heading % FRAC_PI_2 != 0.0).then(|| libm::tan(heading));
        let (wall, slide) = if cure.x != 0.0 {
            let wall = if cure.x > 0.0 { 3.0 * FRAC_PI_2 } else { FRAC_PI_2 };
            (wall, Point::new(cure.x, slope.map_or(0.0, |slope| cure.x / slope)))
        } else {
            let wall = if cure.y > 0.0 { PI } else { 0.0 };
            (wall, Point::new(slope.map_or(0.0, |slope| cure.y * slope), cure.y))
        };
        let position = setup.inside(position + slide);
        robot.status.motion.set_lane(lane, Motion { position, velocity: 0.0, ..motion });
        robot.hit_box.set_lane(lane, HitBox::around(position));
        if setup.wall_damage {
            robot.gain(lane, -wall_damage(velocity));
        }
        self.notify(lane, index, Event::HitWall { bearing: wrap_bearing(wall - heading) });
    }

    /// Only a robot that drives toward the other is at fault. Its box stays where it drove to.
    #[cold]
    fn collide(&mut self, lane: usize, index: usize) {
        let other = 1 - index;
        let [mine, theirs] = [index, other].map(|robot| self.robots[robot].status.motion.lane(lane));
        let way = theirs.position - mine.position;
        let direction = libm::atan2(way.x, way.y);
        let bearing = wrap_bearing(direction - mine.heading);
        if mine.velocity * (FRAC_PI_2 - bearing.abs()) <= 0.0 {
            return;
        }
        let robot = &mut self.robots[index];
        robot
            .status
            .motion
            .set_lane(lane, Motion { position: mine.position - mine.step(), velocity: 0.0, ..mine });
        robot.jammed.set(lane, true);
        self.spend(lane, index, COLLISION_DAMAGE);
        self.spend(lane, other, COLLISION_DAMAGE);

        let (left, energy) = (self.robots[index].energy(lane), self.robots[other].energy(lane));
        if energy == 0.0 {
            self.kill(lane, other);
        }
        self.notify(lane, index, Event::HitRobot { bearing, energy, my_fault: true });
        let bearing = wrap_bearing(PI + direction - theirs.heading);
        self.notify(lane, other, Event::HitRobot { bearing, energy: left, my_fault: false });
    }

    #[inline(never)]
    fn zap(&mut self, lane: usize, index: usize) {
        let energy = self.robots[index].energy(lane);
        if energy == 0.0 {
            self.kill(lane, index);
        } else {
            self.robots[index]
                .status
                .energy
                .set_lane(lane, if energy - ZAP < ZAP { 0.0 } else { energy - ZAP });
        }
    }
}
