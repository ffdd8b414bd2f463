//! A seat that is outside, with the scripts that play any half of it.

use std::sync::Arc;

use sidestep_core::duel::{Belief, Command, Percept, Percepts, direct};
use sidestep_core::lanes::{Each, LaneSet, Lanes, One};
use sidestep_core::random::Key;
use sidestep_core::weights::Weights;
use sidestep_core::{Action, Episode};

use super::VersusConfig;
use crate::seat::harness::Harness;
use crate::seat::{Body, Named, Player, Tactician};

/// A script in each lane that has one, with its spelling.
pub(crate) type Scripts<T, L = One> = Each<Option<Box<(Arc<str>, T)>>, L>;

#[derive(Clone, Debug)]
pub(crate) struct Side<L: Lanes = One> {
    pub harness: Harness<L>,
    pub body: Scripts<Body, L>,
    pub gun: Scripts<Tactician, L>,
}

sidestep_core::columns!(Side { harness, body, gun });

impl Side {
    pub fn new(config: &VersusConfig) -> Self {
        Self { harness: config.harness(), body: Each::default(), gun: Each::default() }
    }

    /// Starts the round `key`, whose first percept is `percept`.
    pub fn start_round(&mut self, config: &VersusConfig, key: Key, percept: &Percept) {
        seat(config.body.as_ref(), &mut self.body, key);
        seat(config.gun.as_ref(), &mut self.gun, key);
        *self.harness.frame_skip = config.schedule.frame_skip;
        self.harness.start_round(&percept.setup, key);
        self.harness.see(&percept.into(), One::ALL);
        if let Some(sight) = self.harness.sight.as_mut().filter(|_| config.schedule.episode == Episode::Round)
        {
            sight.start_episode();
        }
    }

    /// Tells the policies among its scripts the last percept of a round.
    pub fn end_round(&mut self, percept: &Percept, is_decided: bool) {
        self.body.iter_mut().for_each(|body| body.1.end_round(percept, is_decided));
        self.gun.iter_mut().for_each(|gun| gun.1.gunner.end_round(percept, is_decided));
    }

    /// What its observation believes, or its scripted body as it answered `percept`.
    pub fn belief(&self, percept: &Percept) -> Option<Belief> {
        self.harness.belief(percept).or_else(|| self.body.as_ref()?.1.belief(percept))
    }

    pub fn weights(&self) -> impl Iterator<Item = Weights> {
        let body = self.body.as_ref().and_then(|body| body.1.weights());
        body.into_iter().chain(self.gun.as_ref().and_then(|gun| gun.1.weights())).cloned()
    }
}

impl<L: Lanes> Side<L> {
    /// No round in any lane, and room for sides like `one`.
    pub fn like(one: &Side) -> Self {
        Self { harness: Harness::like(&one.harness), body: Each::default(), gun: Each::default() }
    }

    /// Fills in the `commands` that the `choices` of the lanes `on` and their scripts come to. `new_round` gives a lane's key on its round's
    /// first turn.
    #[inline(always)]
    pub fn act(
        &mut self,
        percepts: &Percepts<'_, L>,
        choices: &[u32],
        new_round: impl Fn(usize) -> Option<Key>,
        on: LaneSet,
        commands: &mut Command<L::Double>,
    ) {
        for lane in on {
            let command = match self.harness.is_direct() {
                true => direct::command(choices[lane]),
                false => self.command(lane, percepts.whole(lane), choices[lane], new_round(lane)),
            };
            commands.set_lane(lane, command);
        }
    }

    #[inline(never)]
    fn command(&mut self, lane: usize, percept: &Percept, choice: u32, new_round: Option<Key>) -> Command {
        let steer = |own| self.body[lane].as_mut().map_or(own, |body| body.1.decide(percept, new_round));
        let command = self.harness.command(lane, percept, Action::Discrete(choice), steer);
        self.gun[lane].as_mut().map_or(command, |gun| gun.1.decide(percept, command.drive, new_round))
    }
}

/// Seats the player that is `named`, or none. One that sits there already keeps what it has learned in this battle.
pub(super) fn seat<T: Player>(named: Option<&Named<T>>, seated: &mut Option<Box<(Arc<str>, T)>>, key: Key) {
    match (named, seated) {
        (Some(named), Some(seated)) => named.take_seat(seated, key),
        (named, seated) => *seated = named.map(|named| named.seated().into()),
    }
}
