//! The battles that make one cell of a league.

use sidestep_core::Game;
use sidestep_core::config::{Config, Settings};
use sidestep_core::random::{Key, Purpose, spread_seed};

use super::LeagueError;
use crate::Member;
use crate::record::Record;

/// The battles against one shooter, under one variant of the config.
#[derive(Clone, Debug)]
pub struct Fixture<G: Game> {
    /// The variant's name.
    pub variant: String,
    /// The shooter's name.
    pub shooter: String,
    /// The variant's config, with that shooter alone and a battle to an episode.
    pub config: G::Config,
    /// The league's seed.
    pub seed: u64,
    /// How many battles.
    pub battles: u32,
}

impl<G: Game> Fixture<G> {
    /// This fixture for an agent that plays under keys of its own, such as its `observation`.
    pub fn under(&self, settings: &Settings) -> Result<Self, LeagueError> {
        Ok(Self { config: self.config.with(settings)?, ..self.clone() })
    }

    /// The key of the first round of `battle`, in any engine.
    pub fn key_of(&self, battle: u32) -> Key {
        let seed = spread_seed(Purpose::League, self.seed, battle.into());
        Key { run: G::schedule(&self.config).run, seed, ..Key::default() }
    }

    /// The rounds of so many of its `battles`.
    pub fn rounds_in(&self, battles: usize) -> u64 {
        battles as u64 * u64::from(G::schedule(&self.config).rounds)
    }
}

impl<G: Record> Fixture<G> {
    /// The generated halves of the opponent that every agent meets in `battle`.
    pub fn generated_in(&self, battle: u32) -> Vec<Member> {
        G::new(&self.config, self.key_of(battle)).generated_opponent()
    }
}
