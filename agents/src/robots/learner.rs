//! A policy as a player that needs only percepts.

use serde::{Deserialize, Serialize};
use sidestep_core::Action;
use sidestep_core::duel::games::{Harness, Interface, Versus, VersusKeys};
use sidestep_core::duel::rules::Flight;
use sidestep_core::duel::{Command, Duel, DuelConfig, Percept, Setup};
use sidestep_core::lanes::{Lanes, One};
use sidestep_core::random::{Key, Purpose, Stream};
use sidestep_core::stored::Length;
use sidestep_core::weights::Weights;

use crate::policy::{Policy, PolicyError};

/// A policy in a harness of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Learner {
    pub weights: Weights,
    pub harness: Harness,
    memory: Vec<f32>,
    #[serde(rename = "dice")]
    rng: Stream,
    /// The last that it chose.
    action: Action,
}

sidestep_core::validate!(Learner as learner: memory in Length::exactly(learner.weights.network().memory()));

impl Learner {
    /// A policy of the duel.
    pub fn body(weights: Weights) -> Result<Self, PolicyError> {
        let own = Policy::of(&weights)?.config::<Duel>(&DuelConfig::default())?;
        let interface = Interface { observation: Some(own.observation), gunsight: None, action: own.action };
        Ok(Self::new(weights, Harness::new(interface, own.schedule.frame_skip)))
    }

    /// A policy of `versus`.
    pub fn whole(weights: Weights) -> Result<Self, PolicyError> {
        let own = Policy::of(&weights)?.config::<Versus>(&VersusKeys::default())?;
        Ok(Self::new(weights, Versus::harness(&own)))
    }

    fn new(weights: Weights, harness: Harness) -> Self {
        let memory = vec![0.0; weights.network().memory()];
        Self { weights, harness, memory, rng: Stream::default(), action: Action::Discrete(0) }
    }

    pub fn footprint(&self, setup: &Setup) -> usize {
        size_of::<Self>() + size_of_val(&self.memory[..]) + self.harness.interface().footprint(setup)
    }

    /// As [`Script::act`](sidestep_core::duel::games::Script::act).
    pub fn act(
        &mut self,
        percept: &Percept,
        true_bullets: impl Iterator<Item = Flight>,
        new_round: Option<Key>,
        command: &mut Command,
    ) {
        if let Some(key) = new_round {
            self.harness.start_round(&percept.setup, key);
            self.rng = key.stream(Purpose::Agent);
        }
        self.harness.see(&percept.into(), One::ALL);
        if self.harness.begins_step(0, percept.turn) {
            let policy = self.weights.network();
            let mut observation = vec![0.0; policy.inputs()];
            self.harness.write(percept, true_bullets, &mut observation);
            self.action = policy.act(&observation, &mut self.memory, &mut self.rng);
        }
        let own = self.harness.command(0, percept, self.action);
        let fires = self.harness.interface().gunsight.is_some() || self.harness.is_direct();
        *command = if fires { own } else { Command { drive: own.drive, ..*command } };
    }

    /// Takes in the last percept of a round, as it did in its training. `is_decided` is false for a round that was cut short.
    pub fn end_round(&mut self, percept: &Percept, is_decided: bool) {
        self.harness.see(&percept.into(), One::ALL);
        if is_decided {
            self.harness.end_round(0);
        }
    }
}
