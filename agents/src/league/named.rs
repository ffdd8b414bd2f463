//! Where what a user types becomes an agent.

use std::path::Path;

use sidestep_core::Game;
use sidestep_core::config::canonical;

use super::agent::PerBattle;
use super::{Agent, LeagueError};
use crate::policy::{LEARNED, Policy};
use crate::{AgentError, Dodger, Registry};

/// An agent, and its name on the leaderboard.
pub struct NamedAgent<G: Game> {
    /// The name.
    pub name: String,
    /// The agent.
    pub agent: Box<dyn Agent<G> + Send>,
}

impl<G: Game> NamedAgent<G> {
    /// A dodger of one's own. `make` is called once for each battle.
    pub fn dodger<D>(name: &str, make: impl Fn() -> D + Send + Sync + 'static) -> Self
    where
        D: Dodger<G> + Sync + 'static,
    {
        Self { name: name.into(), agent: Box::new(PerBattle(move || Box::new(make()))) }
    }
}

impl<G: Registry> NamedAgent<G> {
    /// The names of the agents that come with the game, which `eval` plays unless told otherwise.
    pub fn built_in() -> Vec<&'static str> {
        G::roster().iter().map(|agent| agent.name).chain([LEARNED]).collect()
    }

    /// The agent that `text` names: a name, a name with options, or the path of a policy.
    /// `LABEL=` before any of these gives it another name on the leaderboard.
    pub fn named(text: &str) -> Result<Self, LeagueError> {
        let (name, agent) = label(text.trim());
        Ok(Self { name, agent: recruit(agent)? })
    }
}

/// The agent of a name or a path.
fn recruit<G: Registry>(agent: &str) -> Result<Box<dyn Agent<G> + Send>, LeagueError> {
    if let Some(policy) = Policy::named::<G>(agent) {
        let refuse = |problem| LeagueError::Policy { agent: agent.into(), problem };
        return Ok(Box::new(policy.and_then(Policy::agent::<G>).map_err(refuse)?));
    }
    let dodger = G::handcrafted(agent).map_err(|mut error| {
        if let AgentError::Unknown { allowed, .. } = &mut error {
            *allowed = [NamedAgent::<G>::built_in(), vec!["or the path of a .safetensors policy"]].concat();
        }
        error
    })?;
    Ok(Box::new(PerBattle(move || dodger.clone())))
}

/// Splits `text` into the name to show and the agent.
pub fn label(text: &str) -> (String, &str) {
    if Path::new(text).is_file() {
        return (text.into(), text);
    }
    match (text.split_once('='), text.split_once(':')) {
        (Some((label, agent)), _) if !label.is_empty() && !label.contains(':') => {
            (label.trim().into(), agent.trim())
        }
        (_, Some((name, options))) => (format!("{}:{}", canonical(name, '-'), options.to_lowercase()), text),
        _ => (canonical(text, '-'), text),
    }
}
