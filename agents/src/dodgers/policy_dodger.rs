//! A policy as a dodger that needs only percepts.

use std::sync::Arc;

use sidestep_core::duel::rules::Flight;
use sidestep_core::duel::{Belief, Drive, Duel, DuelConfig, Observer, Percept};
use sidestep_core::random::{Key, Stream};

use crate::Dodger;
use crate::policy::{Policy, PolicyRunner};

/// Observes and acts as a batch would have the policy do, with an observer of its own. So it can
/// play in a real engine, or teach in a duel whose observation is another.
#[derive(Clone, Debug)]
pub struct PolicyDodger {
    pub(crate) runner: PolicyRunner,
    pub(crate) observer: Observer,
    pub(crate) config: DuelConfig,
    pub(crate) battle: Key,
}

impl PolicyDodger {
    /// For the battle of `battle`. `config` is the policy's own, from [`Policy::config`].
    pub fn new(policy: Arc<Policy>, config: DuelConfig, battle: Key) -> Self {
        Self {
            runner: PolicyRunner::new(policy, 1),
            observer: Observer::empty(config.observation),
            config,
            battle,
        }
    }

    /// As [`Dodger::decide`]. Only the `oracle` observation looks at `true_bullets`.
    pub(crate) fn decide_knowing(
        &mut self,
        percept: &Percept,
        mut true_bullets: impl Iterator<Item = Flight>,
    ) -> Drive {
        self.observer.see(percept);
        if percept.turn.is_multiple_of(self.config.schedule.frame_skip) {
            self.runner.act([0], |_, out| self.observer.write(percept, &mut true_bullets, out));
        }
        self.config.action.drive(self.runner.action(0), percept)
    }
}

impl Dodger<Duel> for PolicyDodger {
    fn start_round(&mut self, round: u32, dice: Stream) {
        let key = Key { round, ..self.battle };
        self.observer.start_round(&self.config.setup_in(key), self.config.pace(), key);
        self.runner.start_round(0, dice);
    }

    fn decide(&mut self, percept: &Percept) -> Drive {
        self.decide_knowing(percept, std::iter::empty())
    }

    fn belief(&self, percept: &Percept) -> Option<Belief> {
        self.observer.belief(percept)
    }
}
