//! A policy as a player that needs only percepts.

use sidestep_core::Action;
use sidestep_core::duel::rules::Flight;
use sidestep_core::duel::{Command, Duel, DuelConfig, ObservationKind, Percept, Setup};
use sidestep_core::lanes::{Lanes, One};
use sidestep_core::random::{Key, Purpose, Stream};
use sidestep_core::weights::Weights;

use super::harness::Harness;
use crate::policy::{Policy, PolicyError};
use crate::versus::{Versus, VersusConfig};

/// A policy in its harness, as an opponent.
#[derive(Clone, Debug)]
pub(crate) struct Learner {
    pub weights: Weights,
    pub harness: Harness,
    pub memory: Vec<f32>,
    pub dice: Stream,
    /// The last that it chose.
    pub action: Action,
}

impl Learner {
    /// A policy of the duel.
    pub fn body(weights: Weights) -> Result<Self, PolicyError> {
        let own = Policy::of(&weights)?.config::<Duel>(&DuelConfig::default())?;
        Ok(Self::new(
            weights,
            Harness::new(Some(own.observation), false, own.action, own.schedule.frame_skip),
        ))
    }

    /// A policy of `versus`.
    pub fn whole(weights: Weights) -> Result<Self, PolicyError> {
        let own = Policy::of(&weights)?.config::<Versus>(&VersusConfig::default())?;
        Ok(Self::new(weights, own.harness()))
    }

    fn new(weights: Weights, harness: Harness) -> Self {
        let memory = vec![0.0; weights.network().memory()];
        Self { weights, harness, memory, dice: Stream::default(), action: Action::Discrete(0) }
    }

    pub fn footprint(&self, setup: &Setup) -> usize {
        size_of::<Self>() + size_of_val(&self.memory[..]) + self.harness.footprint(setup)
    }

    /// Whether it is shown the true bullets.
    pub fn cheats(&self) -> bool {
        self.harness.observer.as_ref().is_some_and(|observer| observer.kind() == ObservationKind::Oracle)
    }

    /// `new_round` is the round's key, on its first turn.
    pub fn decide(
        &mut self,
        percept: &Percept,
        true_bullets: impl Iterator<Item = Flight>,
        new_round: Option<Key>,
    ) -> Command {
        if let Some(key) = new_round {
            self.harness.start_round(&percept.setup, key);
            self.dice = key.stream(Purpose::Agent);
        }
        self.harness.see(&percept.into(), One::ALL);
        if self.harness.begins_step(0, percept.turn) {
            let policy = self.weights.network();
            let mut observation = vec![0.0; policy.inputs()];
            self.harness.write(percept, true_bullets, &mut observation);
            self.action = policy.act(&observation, &mut self.memory, &mut self.dice);
        }
        self.harness.command(0, percept, self.action, |drive| drive)
    }

    /// Takes in the last percept of a round, as it did in its training. `is_decided` is false for a round that was cut short.
    pub fn end_round(&mut self, percept: &Percept, is_decided: bool) {
        self.harness.see(&percept.into(), One::ALL);
        if is_decided {
            self.harness.end_round(0);
        }
    }
}
