//! Classic Robocode 1.9.3.9, one on one. `docs/rules-classic.md` states these rules in words.

mod bullets;
pub(crate) mod hit_box;
mod order;
mod points;
mod radar;
mod robots;

pub use bullets::{Bullet, BulletState};
pub use order::Order;
pub use points::Points;
pub use robots::Robot;
pub(crate) use robots::accelerate;
pub(crate) use robots::random_start;

use super::{INACTIVITY_TIME, Setup};
use crate::duel::{Command, Event, Percept, Scan};

/// The true state of a classic round.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    /// The field, and the settings that robots know of.
    pub setup: Setup,
    /// The turns played.
    pub turn: u32,
    /// The two robots.
    pub robots: [Robot; 2],
    /// The bullets in flight and those that ended in the last turn, oldest first.
    pub bullets: Vec<Bullet>,
    /// What each robot was told in the last turn, in the order that the engine delivers it.
    pub events: [Vec<Event>; 2],
    /// The order in which the last turn was played.
    pub order: Order,
    /// The idle turns after which robots are zapped.
    pub inactivity_time: u32,
    /// Energy lost toward the next reset of the idle count. It outlasts the round.
    pub idle_pool: f64,
    pub(crate) idle: u32,
}

impl World {
    /// Starts a round with these robots, in the memory of the last one.
    pub fn start(&mut self, setup: Setup, robots: [Robot; 2]) {
        self.setup = setup;
        self.robots = robots;
        self.inactivity_time = INACTIVITY_TIME;
        self.turn = 0;
        self.idle = 0;
        self.idle_pool = 0.0;
        self.order.clear();
        self.order.bullets.reserve(2 * setup.most_bullets());
        self.bullets.clear();
        self.bullets.reserve(2 * setup.most_bullets());
        for events in &mut self.events {
            events.clear();
            events.reserve(Event::ROOM);
        }
    }

    /// Plays one turn. The engine shuffles who goes first: `arrange` is asked for that order once
    /// this turn's shots are among the bullets.
    #[inline(always)]
    pub fn step(
        &mut self,
        commands: &[Command; 2],
        arrange: impl FnOnce(&[Robot; 2], &[Bullet], &mut Order),
    ) {
        self.turn += 1;
        // No bullet ends without an event.
        if self.events.iter().any(|events| !events.is_empty()) {
            self.bullets.retain(Bullet::flies);
            self.events.iter_mut().for_each(Vec::clear);
        }
        for (index, command) in commands.iter().enumerate() {
            self.robots[index].begin_turn();
            self.fire(index, command.fire);
        }

        self.order.clear();
        arrange(&self.robots, &self.bullets, &mut self.order);
        self.move_bullets();

        let zap = self.idle > self.inactivity_time;
        // Written out, so that each robot's branches are predicted apart from the other's.
        let [first, second] = self.order.robots();
        self.move_robot(first, &commands[first], zap);
        self.move_robot(second, &commands[second], zap);
        self.idle += 1;

        for events in &mut self.events {
            if events.len() > 1 {
                events.sort_by_key(delivery_rank);
            }
        }
    }

    /// Tells each robot of the last turn, with the scan that a locked radar would give.
    #[inline(always)]
    pub fn tell(&self, percepts: &mut [Percept; 2]) {
        let [first, second] = self.robots.each_ref().map(|robot| &robot.status);
        let scan = Scan::new(first.motion.position, second.motion, second.energy);
        for (robot, scan) in [scan, scan.returned(first.motion, first.energy)].into_iter().enumerate() {
            let percept = &mut percepts[robot];
            percept.turn = self.turn;
            percept.me = self.robots[robot].status;
            percept.scan = Some(scan);
            percept.events.clear();
            if !self.events[robot].is_empty() {
                percept.events.extend_from_slice(&self.events[robot]);
            }
        }
    }

    /// Takes energy in a way that counts as activity: a shot, a hit or a collision.
    fn spend(&mut self, index: usize, energy: f64) {
        let before = self.robots[index].status.energy;
        // The engine pools the difference, whose rounding is not always that of `energy`.
        self.pool(before - (before - energy));
        self.robots[index].gain(-energy);
    }

    fn kill(&mut self, index: usize) {
        self.pool(10.0);
        self.robots[index].alive = false;
        self.events[index].push(Event::Death);
    }

    fn pool(&mut self, loss: f64) {
        self.idle_pool += loss;
        if self.idle_pool >= 10.0 {
            self.idle_pool %= 10.0;
            self.idle = 0;
        }
    }
}

fn delivery_rank(event: &Event) -> u8 {
    match event {
        Event::Fired { .. } => 0,
        Event::BulletMissed { .. } => 1,
        Event::BulletHitBullet { .. } => 2,
        Event::BulletHit { .. } => 3,
        Event::HitRobot { my_fault: true, .. } => 4,
        Event::HitRobot { my_fault: false, .. } => 5,
        Event::HitWall { .. } => 6,
        Event::HitByBullet { .. } => 7,
        Event::Death => 8,
    }
}
