//! A seat that is outside, with the scripts that play any half of it.

use std::sync::Arc;

use sidestep_core::duel::{Belief, Command, Percept};
use sidestep_core::random::Key;
use sidestep_core::weights::Weights;
use sidestep_core::{Action, Episode};

use super::VersusConfig;
use crate::seat::learner::Harness;
use crate::seat::{Body, Named, Player, Tactician};

/// Each script is held with its spelling.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub harness: Harness,
    pub body: Option<Box<(Arc<str>, Body)>>,
    pub gun: Option<Box<(Arc<str>, Tactician)>>,
}

impl Side {
    pub fn new(config: &VersusConfig) -> Self {
        Self { harness: config.harness(), body: None, gun: None }
    }

    /// Starts the round `key`, whose first percept is `percept`.
    pub fn start_round(&mut self, config: &VersusConfig, key: Key, percept: &Percept) {
        seat(config.body.as_ref(), &mut self.body, key);
        seat(config.gun.as_ref(), &mut self.gun, key);
        self.harness.frame_skip = config.frame_skip;
        self.harness.start_round(&percept.setup, key);
        self.harness.see(percept);
        if let Some(sight) = self.harness.sight.as_mut().filter(|_| config.episode == Episode::Round) {
            sight.start_episode();
        }
    }

    pub fn end_round(&mut self) {
        if let Some(sight) = &mut self.harness.sight {
            sight.end_round();
        }
    }

    /// What `action` and the scripts come to. `new_round` is the round's key, on its first turn.
    #[inline]
    pub fn command(&mut self, percept: &Percept, action: Action, new_round: Option<Key>) -> Command {
        let own = self.harness.act(percept, action);
        let drive = self.body.as_mut().map_or(own, |body| body.1.decide(percept, new_round));
        match &mut self.gun {
            Some(gun) => gun.1.decide(percept, drive, new_round),
            None => self.harness.fire(percept, drive),
        }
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

fn seat<T: Player>(named: Option<&Named<T>>, seated: &mut Option<Box<(Arc<str>, T)>>, key: Key) {
    match (named, seated) {
        (Some(named), Some(seated)) => named.take_seat(seated, key),
        (named, seated) => *seated = named.map(|named| named.seated().into()),
    }
}
