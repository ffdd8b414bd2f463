//! Ranks agents against shooters.
//!
//! A [`League`] says what is played: a [`Fixture`] for each shooter of each variant of the config.
//! A [`Match`] plays a fixture's battles, a row of a batch to each, against an [`Agent`], and counts
//! them into a [`Cell`]. A [`Leaderboard`] holds the cells, and makes every figure from their counts.
//!
//! ```
//! use sidestep_agents::league::{NamedAgent, League};
//! use sidestep_core::config::Settings;
//! use sidestep_core::duel::Duel;
//!
//! let league = League::<Duel>::new(&Settings::default().and("shooter", "head-on"), 2, 0)?;
//! let leaderboard = league.play(&[NamedAgent::named("still")?, NamedAgent::named("random")?])?;
//! assert_eq!(leaderboard.ranking().places[0].agent, "random");
//! # Ok::<(), sidestep_agents::league::LeagueError>(())
//! ```

mod agent;
mod cell;
mod document;
mod error;
mod estimate;
mod identity;
mod leaderboard;
mod learner;
mod matches;
mod merge;
mod named;
mod plan;
mod play;
mod ranking;
mod reel;
mod round_robin;
mod scoresheet;
mod stopwatch;
mod suite;

pub use agent::{Agent, Observe, Runner};
pub use cell::{Battle, ByRound, Cell};
pub use error::LeagueError;
pub use estimate::Estimate;
pub use identity::{Namesakes, digest, identity_of, stored_identity};
pub(crate) use leaderboard::name_of;
pub use leaderboard::{Leaderboard, Pool, Timing, Variant, opponent_key};
pub use matches::Match;
pub(crate) use named::label_of_name;
pub use named::{AgentKind, NamedAgent, java_class, label};
pub use plan::{DEFAULT_BATTLES, Fixture, League, MAX_BATTLES};
pub use ranking::{Difference, Place, Ranking, Side};
pub use scoresheet::Scoresheet;
pub use suite::Suite;

// Released names.
#[doc(hidden)]
pub use {NamedAgent as Entrant, Runner as Team};
