//! A policy as an agent of the league.

use sidestep_core::config::Settings;
use sidestep_core::random::{Purpose, Stream};
use sidestep_core::{Action, Env, Game};

use super::{Agent, Runner};
use crate::policy::{Policy, PolicyError};

impl Policy {
    /// This policy as an agent of the game `G`, which plays under its own observation, action and
    /// frame skip.
    pub fn agent<G: Game>(self) -> Result<impl Agent<G> + Send + use<G>, PolicyError> {
        self.config::<G>(&G::Config::default())?;
        Ok(Learner { settings: self.header().settings::<G>()?, policy: self })
    }
}

/// A policy that is known to fit its game.
struct Learner {
    policy: Policy,
    settings: Settings,
}

impl<G: Game> Agent<G> for Learner {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn team(&self, _: &G::Config, rows: usize) -> Box<dyn Runner<G> + '_> {
        let rows = vec![(Action::Discrete(0), Stream::default()); rows];
        Box::new(Rows { policy: &self.policy, observation: vec![0.0; self.policy.inputs()], rows })
    }
}

struct Rows<'a> {
    policy: &'a Policy,
    observation: Vec<f32>,
    /// Each row's last action, and its own random numbers.
    rows: Vec<(Action, Stream)>,
}

impl<G: Game> Runner<G> for Rows<'_> {
    fn decide(&mut self, envs: &[Env<G>]) {
        for ((action, dice), env) in self.rows.iter_mut().zip(envs).filter(|(_, env)| env.end().is_none()) {
            if env.turn() == 0 {
                *dice = env.key().stream(Purpose::Agent);
            }
            env.game().observe(&mut self.observation);
            *action = self.policy.act(&self.observation, dice);
        }
    }

    fn command(&self, row: usize, game: &G) -> G::Command {
        game.command(self.rows[row].0)
    }
}
