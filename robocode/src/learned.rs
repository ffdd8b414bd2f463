//! A policy as a dodger that needs only percepts.

use sidestep_agents::Dodger;
use sidestep_agents::policy::Policy;
use sidestep_core::Action;
use sidestep_core::duel::{Drive, Duel, DuelConfig, Observer, Percept};
use sidestep_core::random::{Key, Stream};

/// Observes and acts as a batch would have the policy do.
pub struct Learned<'a> {
    policy: &'a Policy,
    config: &'a DuelConfig,
    battle: Key,
    observer: Observer,
    observation: Vec<f32>,
    action: Action,
    dice: Stream,
}

impl<'a> Learned<'a> {
    /// `config` is the policy's own.
    pub fn new(policy: &'a Policy, config: &'a DuelConfig, battle: Key) -> Self {
        let (observer, observation) = (Observer::new(config), vec![0.0; policy.inputs()]);
        Self {
            policy,
            config,
            battle,
            observer,
            observation,
            action: Action::Discrete(0),
            dice: Stream::default(),
        }
    }
}

impl Dodger<Duel> for Learned<'_> {
    fn start_round(&mut self, round: u32, dice: Stream) {
        self.observer.start_round(self.config, Key { round, ..self.battle });
        self.dice = dice;
    }

    fn decide(&mut self, percept: &Percept) -> Drive {
        self.observer.see(percept);
        if percept.turn.is_multiple_of(self.config.frame_skip) {
            self.observer.write(percept, std::iter::empty(), &mut self.observation);
            self.action = self.policy.act(&self.observation, &mut self.dice);
        }
        self.config.action.drive(self.action, percept)
    }
}
