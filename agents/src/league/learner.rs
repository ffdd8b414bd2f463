//! A policy as an agent of the league.

use std::sync::Arc;

use sidestep_core::config::Settings;
use sidestep_core::random::Purpose;
use sidestep_core::{Env, Game};

use super::{Agent, Observe, Runner};
use crate::Registry;
use crate::policy::{Policy, PolicyError, PolicyRunner};

impl Policy {
    /// This policy as an agent of the game `G`, which plays under its own observation, action and
    /// frame skip.
    pub fn agent<G: Registry>(self) -> Result<impl Agent<G> + Send + use<G>, PolicyError> {
        self.config::<G>(&G::Config::default())?;
        Ok(PolicyAgent { settings: self.header().settings::<G>()?, policy: self.into() })
    }
}

/// A policy that is known to fit its game.
struct PolicyAgent {
    policy: Arc<Policy>,
    settings: Settings,
}

impl<G: Registry> Agent<G> for PolicyAgent {
    fn settings(&self) -> Settings {
        self.settings.clone()
    }

    fn identity(&self) -> Option<String> {
        Some(super::digest(&self.policy.to_bytes()))
    }

    fn observer(&self, config: &G::Config) -> Option<Observe<G>> {
        G::observer(config)
    }

    fn team(&self, _: &G::Config, rows: usize) -> Box<dyn Runner<G> + '_> {
        Box::new(PolicyRunner::new(self.policy.clone(), rows))
    }
}

impl<G: Game> Runner<G> for PolicyRunner {
    fn decide(&mut self, envs: &[Env<G>]) {
        for (row, env) in envs.iter().enumerate().filter(|(_, env)| env.turn() == 0) {
            if env.key().round == 0 {
                self.start_battle(row);
            }
            self.start_round(row, env.key().stream(Purpose::Agent));
        }
        let playing = (0..envs.len()).filter(|&row| envs[row].end().is_none());
        self.act(playing, |row, out| envs[row].game().observe(out));
    }

    fn command(&self, row: usize, game: &G) -> G::Command {
        game.command(self.action(row))
    }
}
