//! The truth under either rule set, in the terms that both share.

use rayon::iter::Either;
use serde::{Deserialize, Serialize};

use super::{Flight, Rules, Setup, Setups, bullet_damage, classic, tank_royale};
use crate::duel::{Command, Event, Status};
use crate::lanes::{Each, LaneSet, Lanes, Lists, One};
use crate::random::{Key, Purpose, Stream};

/// The true state of a round in each lane. All lanes have the same rule set.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(
    serialize = "classic::World<L>: Serialize, Each<Box<Stream>, L>: Serialize, tank_royale::Worlds<L>: Serialize",
    deserialize = "classic::World<L>: Deserialize<'de>, Each<Box<Stream>, L>: Deserialize<'de>, \
                   tank_royale::Worlds<L>: Deserialize<'de>"
))]
#[allow(clippy::large_enum_variant, reason = "the usual rules are worth keeping in line, for the cache")]
pub enum World<L: Lanes = One> {
    /// Under classic rules, with the stream that shuffles who goes first.
    Classic(classic::World<L>, Each<Box<Stream>, L>),
    /// Under Tank Royale's.
    TankRoyale(Box<tank_royale::Worlds<L>>),
}

impl World {
    /// Starts the round `key`, and keeps what the rules carry from round to round.
    pub fn start_round(&mut self, setup: Setup, key: Key) {
        if self.rules() != setup.rules {
            *self = Self::empty(setup.rules);
        }
        let rng = &mut key.stream(Purpose::Start);
        match self {
            Self::Classic(world, shuffler) => {
                let idle_pool = if key.round == 0 { 0.0 } else { world.idle_pool };
                world.start(setup, classic::random_start(&setup, rng));
                world.idle_pool = idle_pool;
                ***shuffler = key.stream(Purpose::Order);
            }
            Self::TankRoyale(worlds) => worlds.start(setup, tank_royale::random_start(&setup, rng)),
        }
    }

    /// The bullets of `owner` that are in flight, oldest first.
    #[inline]
    pub fn flights(&self, owner: usize) -> impl Iterator<Item = Flight> {
        self.flights_in(0, owner)
    }
}

impl<L: Lanes> World<L> {
    /// A world with no round in any lane.
    pub(crate) fn empty(rules: Rules) -> Self {
        match rules {
            Rules::Classic => Self::Classic(classic::World::default(), Each::default()),
            Rules::TankRoyale => Self::TankRoyale(Box::default()),
        }
    }

    /// Its rule set.
    #[inline(always)]
    pub fn rules(&self) -> Rules {
        match self {
            Self::Classic(..) => Rules::Classic,
            Self::TankRoyale(_) => Rules::TankRoyale,
        }
    }

    /// Plays one turn in the lanes `on`.
    #[inline]
    pub fn step(&mut self, commands: &[Command<L::Double>; 2], on: LaneSet) {
        match self {
            Self::Classic(world, shuffler) => world.step(commands, on, shuffler),
            Self::TankRoyale(worlds) => worlds.step(commands, on),
        }
    }

    /// The state of `robot`, 0 or 1.
    #[inline(always)]
    pub fn status(&self, robot: usize) -> &Status<L::Double> {
        match self {
            Self::Classic(world, _) => &world.robots[robot].status,
            Self::TankRoyale(worlds) => &worlds.statuses[robot],
        }
    }

    /// The lanes in which `robot` lives.
    #[inline(always)]
    pub fn alive(&self, robot: usize) -> LaneSet {
        match self {
            Self::Classic(world, _) => world.robots[robot].alive,
            Self::TankRoyale(worlds) => worlds.alive[robot],
        }
    }

    /// How many shots `robot` has fired in the round of `lane`.
    pub fn shots_fired(&self, lane: usize, robot: usize) -> u32 {
        match self {
            Self::Classic(world, _) => world.robots[robot].shots[lane],
            Self::TankRoyale(worlds) => worlds.each[lane].shots_fired(robot),
        }
    }

    /// The damage that `robot` had no energy left for, in a turn of `lane` in which it has been hit.
    pub(crate) fn overkill(&self, lane: usize, robot: usize) -> f64 {
        match self {
            Self::Classic(world, _) => world.robots[robot].overkill[lane],
            // Here energy falls below zero.
            Self::TankRoyale(worlds) => {
                let beyond = |event: &Event| match *event {
                    Event::BulletHit { bullet, energy } => (-energy).clamp(0.0, bullet_damage(bullet.power)),
                    _ => 0.0,
                };
                worlds.events[1 - robot].of(lane).iter().map(beyond).sum()
            }
        }
    }

    /// The bullets of `owner` that are in flight in `lane`, oldest first.
    #[inline]
    pub fn flights_in(&self, lane: usize, owner: usize) -> impl Iterator<Item = Flight> {
        match self {
            Self::Classic(world, _) => {
                let flying =
                    world.bullets(lane).filter(move |bullet| bullet.owner() == owner && bullet.flies());
                Either::Left(flying.map(|bullet| Flight {
                    position: bullet.position,
                    step: bullet.step,
                    power: bullet.power,
                }))
            }
            Self::TankRoyale(worlds) => Either::Right(worlds.each[lane].flights(owner)),
        }
    }

    #[inline(always)]
    pub(crate) fn setups(&self) -> &Setups<L> {
        match self {
            Self::Classic(world, _) => &world.setups,
            Self::TankRoyale(worlds) => &worlds.setups,
        }
    }

    /// The turns played.
    #[inline(always)]
    pub(crate) fn turn(&self) -> &L::Double {
        match self {
            Self::Classic(world, _) => &world.turn,
            Self::TankRoyale(worlds) => &worlds.turn,
        }
    }

    /// The energy of `robot`, as the enemy's scan shows it.
    #[inline(always)]
    pub(crate) fn shown_energy(&self, robot: usize) -> &L::Double {
        match self {
            Self::Classic(world, _) => &world.robots[robot].status.energy,
            Self::TankRoyale(worlds) => &worlds.shown_energies[robot],
        }
    }

    /// What `robot` was told of in the last turn.
    #[inline(always)]
    pub(crate) fn events(&self, robot: usize) -> &Lists<Event, L> {
        match self {
            Self::Classic(world, _) => &world.events[robot],
            Self::TankRoyale(worlds) => &worlds.events[robot],
        }
    }

    /// Trades the round in `lane` for that of a single environment under the same rules.
    pub(crate) fn swap_lane(&mut self, lane: usize, one: &mut World) {
        match (self, one) {
            (Self::Classic(world, shuffler), World::Classic(theirs, their_shuffler)) => {
                world.swap_lane(lane, theirs);
                shuffler.swap_lane(lane, their_shuffler);
            }
            (Self::TankRoyale(worlds), World::TankRoyale(theirs)) => worlds.swap_lane(lane, theirs),
            _ => unreachable!("a block admits only its own rule set"),
        }
    }
}

impl From<Flight> for crate::Projectile {
    fn from(Flight { position, step, power, .. }: Flight) -> Self {
        Self { position, velocity: step, damage: super::bullet_damage(power) }
    }
}
