//! Why a league, or a saved result, is refused.

use sidestep_core::config::ConfigError;

use super::MAX_BATTLES;
use crate::AgentError;
use crate::policy::PolicyError;

/// Why a league cannot be played, or results cannot be read or merged.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
#[non_exhaustive]
pub enum LeagueError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Agent(#[from] AgentError),
    #[error("{agent}: {problem}")]
    Policy { agent: String, problem: PolicyError },
    #[error("`battles` cannot be {0}; allowed: a whole number from 1 to {MAX_BATTLES}")]
    Battles(u32),
    #[error("there is no agent to play; name at least one")]
    NoAgents,
    #[error("two agents are named `{0}`; give one another name, as in LABEL=AGENT")]
    NameTaken(String),
    #[error("in the variant `{variant}`: {problem}")]
    Variant { variant: String, problem: ConfigError },
    #[error("not a suite: {0}")]
    NotASuite(String),
    #[error("the suite is for the {suite}, not the {game}; pass `--game {suite}`")]
    OtherGame { suite: String, game: &'static str },
    #[error("not a Sidestep result: {0}")]
    NotAResult(String),
    #[error("it has format {found}, and this release reads formats up to {known}; upgrade Sidestep")]
    Newer { found: u64, known: u64 },
    #[error("the results are of unlike games: `{key}` is {first} in one and {second} in another")]
    Unlike { key: String, first: String, second: String },
    #[error("the variants `{first}` and `{second}` fit the same one of another result; name them as it does")]
    Ambiguous { first: String, second: String },
    #[error("there is no result to merge")]
    NoResults,
}
