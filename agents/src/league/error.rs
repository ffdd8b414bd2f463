//! Why a league, or a saved result, is refused.

use serde_json::Value;
use sidestep_core::config::ConfigError;

use super::MAX_BATTLES;
use crate::AgentError;

/// Why a league cannot be played, or results cannot be read or merged.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum LeagueError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Agent(#[from] AgentError),
    #[error("`battles` cannot be {0}; allowed: a whole number from 1 to {MAX_BATTLES}")]
    Battles(u32),
    #[error("`seed` cannot be {0:.80}; allowed: a whole number from 0")]
    Seed(String),
    #[error("`seats` cannot be 2 in a league, where an agent has one; allowed: 1")]
    Seats,
    #[error("there is no agent to play; name at least one")]
    NoAgents,
    #[error("two agents are named `{0}`; give one another name, as in LABEL=AGENT")]
    NameTaken(String),
    #[error(
        "two agents are named `{0}`, and only different policies are pooled as training seeds; \
         give one another name, as in LABEL=AGENT"
    )]
    NotTrainingSeeds(String),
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
    #[error(
        "cells against `{shooter}` fit the variants `{first}` and `{second}` alike; \
         play them in a suite whose variant has one of those names"
    )]
    TwoHomes { shooter: String, first: String, second: String },
    #[error(
        "`{agent}` has several runs with seed {seed}, and nothing tells which of its parts belong together; \
         merge each run's parts by themselves first"
    )]
    AmbiguousRuns { agent: String, seed: u64 },
    #[error(
        "the shooter `{label}` is `{first}` in one result and `{second}` in another; give each its own label"
    )]
    TwoGuns { label: String, first: String, second: String },
    #[error(
        "the gun `{label}` played the same battle against `{agent}` in two ways, so it has two versions; \
         give each its own label"
    )]
    TwoVersions { label: String, agent: String },
    #[error("no result has the shooter `{name}`; allowed: {allowed}")]
    UnmetShooter { name: String, allowed: String },
    #[error("{results}: {problem}")]
    Among { results: String, problem: Box<LeagueError> },
}

/// Refuses a file whose `format` is later than the `known` one. If it is no format at all, the error is `foreign`.
pub fn check_format(format: &Value, known: u64, foreign: LeagueError) -> Result<(), LeagueError> {
    // It may be written as `1` or as `1.0`.
    match format.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as u64) {
        None | Some(0) => Err(foreign),
        Some(found) if found > known => Err(LeagueError::Newer { found, known }),
        Some(_) => Ok(()),
    }
}
