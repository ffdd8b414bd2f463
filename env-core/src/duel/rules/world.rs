//! The truth under either rule set, in the terms that both share.

use serde::{Deserialize, Serialize};

use super::{Setup, classic};
use crate::duel::{Command, Percept, Scan, Status};
use crate::geometry::Point;
use crate::random::{Key, Purpose, Stream};

/// The true state of a round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum World {
    /// Under classic rules, with the stream that shuffles who goes first.
    Classic(classic::World, Box<Stream>),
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

impl World {
    /// The start of the round `key`.
    pub fn new(setup: Setup, key: Key) -> Self {
        let mut world = Self::Classic(classic::World::default(), Box::default());
        world.start_round(setup, key);
        world
    }

    /// Starts the round `key`, and keeps what the rules carry from round to round.
    pub fn start_round(&mut self, setup: Setup, key: Key) {
        let Self::Classic(world, shuffler) = self;
        let idle_pool = if key.round == 0 { 0.0 } else { world.idle_pool };
        world.start(setup, classic::random_start(&setup, &mut key.stream(Purpose::Start)));
        world.idle_pool = idle_pool;
        **shuffler = key.stream(Purpose::Order);
    }

    /// Plays one turn.
    #[inline]
    pub fn step(&mut self, commands: &[Command; 2]) {
        let Self::Classic(world, shuffler) = self;
        world.step(commands, |robots, bullets, order| order.shuffle(robots, bullets, shuffler));
    }

    /// Tells each robot of the last turn, with the scan that a locked radar would give.
    #[inline]
    pub fn tell(&self, percepts: &mut [Percept; 2]) {
        let Self::Classic(world, _) = self;
        let [first, second] = [0, 1].map(|robot| self.status(robot));
        let scan = Scan::new(first.motion.position, second.motion, second.energy);
        let seen = [(first, scan), (second, scan.returned(first.motion, first.energy))];
        for ((percept, (me, scan)), events) in percepts.iter_mut().zip(seen).zip(&world.events) {
            (percept.turn, percept.me, percept.scan) = (world.turn, me, Some(scan));
            percept.events.clear();
            if !events.is_empty() {
                percept.events.extend_from_slice(events);
            }
        }
    }

    /// The state of `robot`, 0 or 1.
    #[inline]
    pub fn status(&self, robot: usize) -> Status {
        let Self::Classic(world, _) = self;
        world.robots[robot].status
    }

    /// Whether `robot` lives.
    #[inline]
    pub fn alive(&self, robot: usize) -> bool {
        let Self::Classic(world, _) = self;
        world.robots[robot].alive
    }

    /// How many shots `robot` has fired in this round.
    pub fn shots_fired(&self, robot: usize) -> u32 {
        let Self::Classic(world, _) = self;
        world.robots[robot].shots
    }

    /// The bullets of `owner` that are in flight, oldest first.
    #[inline]
    pub fn flights(&self, owner: usize) -> impl Iterator<Item = Flight> {
        let Self::Classic(world, _) = self;
        let flying = world.bullets.iter().filter(move |bullet| bullet.owner() == owner && bullet.flies());
        flying.map(|bullet| Flight { position: bullet.position, step: bullet.step, power: bullet.power })
    }
}
