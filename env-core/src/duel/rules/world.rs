//! The truth under either rule set, in the terms that both share.

use rayon::iter::Either;
use serde::{Deserialize, Serialize};

use super::{Rules, Setup, classic, tank_royale};
use crate::duel::{Command, Percept, Status};
use crate::geometry::Point;
use crate::random::{Key, Purpose, Stream};

/// The true state of a round.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "the usual rules are worth keeping in line, for the cache")]
pub enum World {
    /// Under classic rules, with the stream that shuffles who goes first.
    Classic(classic::World, Box<Stream>),
    /// Under Tank Royale's.
    TankRoyale(Box<tank_royale::World>),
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
        let mut world = Self::empty(setup.rules);
        world.start_round(setup, key);
        world
    }

    fn empty(rules: Rules) -> Self {
        match rules {
            Rules::Classic => Self::Classic(classic::World::default(), Box::default()),
            Rules::TankRoyale => Self::TankRoyale(Box::default()),
        }
    }

    /// Starts the round `key`, and keeps what the rules carry from round to round.
    pub fn start_round(&mut self, setup: Setup, key: Key) {
        if matches!(self, Self::Classic(..)) != (setup.rules == Rules::Classic) {
            *self = Self::empty(setup.rules);
        }
        let dice = &mut key.stream(Purpose::Start);
        match self {
            Self::Classic(world, shuffler) => {
                let idle_pool = if key.round == 0 { 0.0 } else { world.idle_pool };
                world.start(setup, classic::random_start(&setup, dice));
                world.idle_pool = idle_pool;
                **shuffler = key.stream(Purpose::Order);
            }
            Self::TankRoyale(world) => world.start(setup, tank_royale::random_start(&setup, dice)),
        }
    }

    /// Plays one turn.
    #[inline(always)]
    pub fn step(&mut self, commands: &[Command; 2]) {
        match self {
            Self::Classic(world, shuffler) => {
                world.step(
                    commands,
                    #[inline(always)]
                    |robots, bullets, order| order.shuffle(robots, bullets, shuffler),
                );
            }
            Self::TankRoyale(world) => world.step(world.intents(commands)),
        }
    }

    /// Tells each robot of the last turn, with the scan that a locked radar would give.
    #[inline(always)]
    pub fn tell(&self, percepts: &mut [Percept; 2]) {
        match self {
            Self::Classic(world, _) => world.tell(percepts),
            Self::TankRoyale(world) => world.tell(percepts),
        }
    }

    /// The state of `robot`, 0 or 1.
    #[inline]
    pub fn status(&self, robot: usize) -> Status {
        match self {
            Self::Classic(world, _) => world.robots[robot].status,
            Self::TankRoyale(world) => world.status(robot),
        }
    }

    /// Whether `robot` lives.
    #[inline]
    pub fn alive(&self, robot: usize) -> bool {
        match self {
            Self::Classic(world, _) => world.robots[robot].alive,
            Self::TankRoyale(world) => world.bots[robot].is_alive(),
        }
    }

    /// How many shots `robot` has fired in this round.
    pub fn shots_fired(&self, robot: usize) -> u32 {
        match self {
            Self::Classic(world, _) => world.robots[robot].shots,
            Self::TankRoyale(world) => world.shots_fired(robot),
        }
    }

    /// The bullets of `owner` that are in flight, oldest first.
    #[inline]
    pub fn flights(&self, owner: usize) -> impl Iterator<Item = Flight> {
        match self {
            Self::Classic(world, _) => {
                let flying =
                    world.bullets.iter().filter(move |bullet| bullet.owner() == owner && bullet.flies());
                Either::Left(flying.map(|bullet| Flight {
                    position: bullet.position,
                    step: bullet.step,
                    power: bullet.power,
                }))
            }
            Self::TankRoyale(world) => Either::Right(world.flights(owner)),
        }
    }
}
