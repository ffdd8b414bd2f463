//! Classic Robocode 1.9.3.9, one on one. `docs/rules-classic.md` states these rules in words.
//!
//! What happens in every turn, such as driving, is done in all lanes at once. A shot, a hit or a collision is found
//! that way too, and is then played in its own lane by a method that takes a `lane`.

mod bullets;
mod hit_box;
mod order;
mod points;
mod radar;
mod robots;
mod stored;

pub(crate) use bullets::Bullets;
pub use bullets::{Bullet, BulletState};
pub use order::{Order, Shuffler};
pub use points::Points;
pub use robots::Robot;
pub(crate) use robots::{GUN_TURN, RADAR_TURN};
pub(super) use robots::{accelerate, random_start};

use super::{INACTIVITY_TIME, Setup, Setups};
use crate::duel::{Command, Event, Percept};
use crate::lanes::{LaneSet, Lanes, Lists, Mask, One, Real, Slots};

/// The true state of a classic round in each lane.
#[derive(Clone, Debug, Default)]
pub struct World<L: Lanes = One> {
    /// The turns played.
    pub turn: L::Double,
    /// The two robots.
    pub robots: [Robot<L>; 2],
    /// The idle turns after which robots are zapped.
    pub inactivity_time: L::Double,
    /// Energy lost toward the next reset of the idle count. It outlasts the round.
    pub idle_pool: L::Double,
    /// What each robot was told in the last turn, in the order that the engine delivers it.
    pub events: [Lists<Event, L>; 2],
    /// The lanes in which robot 1 moved first in that turn.
    swapped: LaneSet,
    /// The ids of the bullets in the order that they moved, wherever that could matter.
    moved: Lists<u32, L>,
    /// The draws that the shuffler has yet to [skip](Shuffler::skip).
    undrawn: L::Double,
    pub(super) setups: Setups<L>,
    idle: L::Double,
    /// The bullets in flight and those that ended in the last turn, oldest first.
    pub(crate) bullets: Slots<Bullets<L>>,
    /// The lanes that have one that ended.
    spent: LaneSet,
    /// Those in which a robot was hit, collided or died.
    struck: LaneSet,
}

crate::columns!(World { turn, inactivity_time, idle_pool, swapped, moved, undrawn, setups, idle, bullets, spent, struck; robots, events });

impl World {
    /// Starts a round with these robots, in the memory of the last one.
    pub fn start(&mut self, setup: Setup, robots: [Robot; 2]) {
        self.forget_turn();
        self.setups = setup.into();
        self.robots = robots;
        self.inactivity_time = INACTIVITY_TIME.into();
        self.turn = 0.0;
        self.swapped = LaneSet::NONE;
        self.undrawn = 0.0;
        self.idle = 0.0;
        self.idle_pool = 0.0;
        self.moved.reserve(2 * setup.most_bullets());
        self.bullets.truncate(0, 0);
        self.bullets.reserve(2 * setup.most_bullets());
        self.events.iter_mut().for_each(|events| events.reserve(Event::ROOM));
    }

    /// The field, and the settings that robots know of.
    pub fn setup(&self) -> Setup {
        *self.setups.each
    }

    /// The order in which the last turn was played, as far as that could matter.
    pub fn order(&self) -> Order {
        Order { swapped: self.swapped.any(), bullets: self.moved.of(0).to_vec() }
    }

    /// Tells each robot of the last turn, with the scan that a locked radar would give.
    pub fn tell(&self, percepts: &mut [Percept; 2]) {
        let statuses = self.robots.each_ref().map(|robot| robot.status);
        super::tell(percepts, self.turn as u32, statuses, statuses.map(|status| status.energy));
        for (percept, events) in percepts.iter_mut().zip(&self.events) {
            percept.events.extend(events.of(0));
        }
    }
}

impl<L: Lanes> World<L> {
    /// Plays one turn in the lanes `on`. The engine shuffles who goes first, and `shuffler` is asked for that order
    /// wherever it could matter.
    pub fn step(&mut self, commands: &[Command<L::Double>; 2], on: LaneSet, shuffler: &mut impl Shuffler) {
        self.forget_turn();
        crate::vectorized!(L, {
            self.turn = self.turn + 1.0;
            for (owner, command) in commands.iter().enumerate() {
                self.robots[owner].begin_turn(on);
                self.fire(owner, &command.fire, on);
            }
            let near = self.order_robots(on, shuffler);
            self.move_bullets(on, shuffler);
            let zapped = self.idle.gt(self.inactivity_time).lanes();
            self.move_robots(commands, on, near, zapped);
            self.idle = self.idle + 1.0;
        });
        for lane in self.struck {
            self.events.iter_mut().for_each(|events| events.of_mut(lane).sort_by_key(delivery_rank));
        }
    }

    /// The bullets of `lane` that are in flight, and those that ended in the last turn, oldest first.
    #[inline]
    pub fn bullets(&self, lane: usize) -> impl Iterator<Item = Bullet> {
        self.bullets.items(lane)
    }

    /// Drops all that only the last turn had.
    #[inline]
    fn forget_turn(&mut self) {
        for lane in self.spent {
            for index in (0..self.bullets.len(lane)).rev() {
                if self.bullets.slots()[index].state[lane] != BulletState::Moving {
                    self.bullets.remove(lane, index);
                }
            }
        }
        self.events.iter_mut().for_each(Lists::clear);
        self.moved.clear();
        (self.spent, self.struck) = Default::default();
    }

    /// Readies `shuffler` for a draw in `lane`.
    #[inline]
    fn catch_up(&mut self, lane: usize, shuffler: &mut impl Shuffler) {
        if self.undrawn.lane(lane) > 0.0 {
            shuffler.skip(lane, self.undrawn.lane(lane) as u64);
            self.undrawn.set_lane(lane, 0.0);
        }
    }

    /// Tells the robot `index` of `event`.
    #[inline]
    fn notify(&mut self, lane: usize, index: usize, event: Event) {
        // Shots, misses and walls come in the order of their delivery. Anything else needs sorting, and may score.
        if !matches!(event, Event::Fired { .. } | Event::BulletMissed { .. } | Event::HitWall { .. }) {
            self.struck.set(lane, true);
        }
        self.events[index].push(lane, event);
    }

    /// Takes energy in a way that counts as activity: a shot, a hit or a collision.
    fn spend(&mut self, lane: usize, index: usize, energy: f64) {
        let before = self.robots[index].energy(lane);
        // The engine pools the difference, whose rounding is not always that of `energy`.
        self.pool(lane, before - (before - energy));
        self.robots[index].gain(lane, -energy);
    }

    fn kill(&mut self, lane: usize, index: usize) {
        self.pool(lane, 10.0);
        self.robots[index].alive.set(lane, false);
        self.notify(lane, index, Event::Death);
    }

    fn pool(&mut self, lane: usize, loss: f64) {
        // No loss is above 16, so the pool is below 30.
        let pool = self.idle_pool.lane(lane) + loss;
        let tens = f64::when(pool >= 10.0, 10.0) + f64::when(pool >= 20.0, 10.0);
        self.idle.set_lane(lane, f64::when(tens == 0.0, self.idle.lane(lane)));
        self.idle_pool.set_lane(lane, pool - tens);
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
