//! An agent at play in one battle.

use sidestep_core::random::Purpose;
use sidestep_core::{Env, Game};

use crate::Privileged;
use crate::policy::PolicyRunner;

/// An agent in one battle, with all that it remembers.
pub enum Runner<G: Game> {
    /// A handcrafted dodger, and its last command.
    Dodger(Box<dyn Privileged<G> + Sync>, G::Command),
    /// A policy, which reads the game's own observation.
    Policy(Box<PolicyRunner>),
}

impl<G: Game> Runner<G> {
    /// Decides the coming step of `env`. This is what the league times.
    pub fn decide(&mut self, env: &Env<G>) {
        let new_round = (env.turn() == 0).then(|| env.key());
        match self {
            Self::Dodger(dodger, command) => *command = dodger.as_mut().play(env.game(), new_round),
            Self::Policy(policy) => {
                if let Some(key) = new_round {
                    if key.round == 0 {
                        policy.start_battle(0);
                    }
                    policy.start_round(0, key.stream(Purpose::Agent));
                }
                policy.act([0], |_, out| env.game().observe(out));
            }
        }
    }

    /// What it does in the coming turn of that step.
    pub fn command(&self, game: &G) -> G::Command {
        match self {
            Self::Dodger(_, command) => *command,
            Self::Policy(policy) => game.command(policy.action(0)),
        }
    }

    /// What it believed as it decided, for a replay to show. Without one, the observation's is shown.
    pub fn belief(&self, game: &G) -> Option<G::Belief> {
        match self {
            Self::Dodger(dodger, _) => dodger.as_ref().belief(game),
            Self::Policy(_) => None,
        }
    }
}
