//! Tank Royale in a block. Its rules play one lane at a time, and only what robots are told is kept as columns.

use super::{Bot, World};
use crate::duel::rules::Setups;
use crate::duel::{Command, Event, Setup, Status};
use crate::lanes::{Each, LaneSet, Lanes, Lists, One, Real};

/// A round in each lane.
#[derive(Clone, Debug, Default)]
pub struct Worlds<L: Lanes = One> {
    /// The rounds, from which the rest is copied.
    pub each: Each<World, L>,
    pub(crate) setups: Setups<L>,
    pub(crate) turn: L::Double,
    pub(crate) statuses: [Status<L::Double>; 2],
    pub(crate) shown_energies: [L::Double; 2],
    pub(crate) alive: [LaneSet; 2],
    pub(crate) events: [Lists<Event, L>; 2],
}

crate::columns!(Worlds { each, setups, turn; statuses, shown_energies, alive, events });

impl Worlds {
    /// As [`World::start`].
    pub fn start(&mut self, setup: Setup, bots: [Bot; 2]) {
        self.each.start(setup, bots);
        self.setups = setup.into();
        for events in &mut self.events {
            events.clear();
            events.reserve(Event::ROOM);
        }
        self.copy_lane(0);
    }
}

impl<L: Lanes> Worlds<L> {
    /// Plays one turn in the lanes `on`.
    pub fn step(&mut self, commands: &[Command<L::Double>; 2], on: LaneSet) {
        self.events.iter_mut().for_each(Lists::clear);
        for lane in on {
            let world = &mut self.each[lane];
            world.step(world.intents(&[commands[0].lane(lane), commands[1].lane(lane)]));
            self.copy_lane(lane);
        }
    }

    #[inline]
    fn copy_lane(&mut self, lane: usize) {
        let world = &self.each[lane];
        self.turn.set_lane(lane, world.turn.into());
        for bot in 0..2 {
            self.statuses[bot].set_lane(lane, world.status(bot));
            self.shown_energies[bot].set_lane(lane, world.hidden[bot].shown_energy);
            self.alive[bot].set(lane, world.bots[bot].is_alive());
            if !world.events.is_empty() {
                world.tell_events(bot, &mut |event| self.events[bot].push(lane, event));
            }
        }
    }
}

crate::stored_as!(Worlds => World);

impl From<Worlds> for World {
    fn from(worlds: Worlds) -> Self {
        worlds.each.into_inner()
    }
}

impl From<World> for Worlds {
    fn from(world: World) -> Self {
        let mut worlds = Self { setups: world.setup.into(), each: world.into(), ..Self::default() };
        worlds.copy_lane(0);
        worlds
    }
}
