//! Ranks agents against shooters.
//!
//! A [`League`] says what is played: a [`Fixture`] for each shooter of each variant of the config.
//! Each of a fixture's battles is a [`LiveBattle`], in which a [`Runner`] plays for a [`NamedAgent`]. Its rounds are
//! counted into a [`Cell`]. A [`Leaderboard`] holds the cells, and makes every figure from their counts.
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
mod fixture;
mod identity;
mod kinds;
mod leaderboard;
mod live;
mod log;
mod merge;
mod plan;
mod play;
mod pool;
mod ranking;
mod round_robin;
mod runner;
mod scoresheet;
mod side;
mod stopwatch;
mod suite;
mod variant;

use std::collections::HashSet;
use std::hash::Hash;

pub use agent::{NamedAgent, check_names, number_runs};
pub use cell::{Battle, ByRound, Cell};
pub use error::{LeagueError, check_format};
pub use estimate::Estimate;
pub use fixture::Fixture;
pub use identity::{Namesakes, OWN, digest, identity_of, may_be_renamed, short_digest, stored_identity};
pub use kinds::KindCell;
pub use leaderboard::{Leaderboard, Timing};
pub use live::{LiveBattle, Round};
pub use log::CellLog;
pub use plan::League;
pub use pool::Pool;
pub use ranking::{Difference, Place, Ranking};
pub use runner::Runner;
pub use scoresheet::{Progress, Scoresheet};
pub use side::Side;
pub use stopwatch::Cost;
pub use suite::Suite;
pub(crate) use variant::name_of;
pub use variant::{Variant, opponent_key};

/// The battles of a cell, unless told otherwise.
pub const DEFAULT_BATTLES: u32 = 4;
/// The most battles that a cell may have.
pub const MAX_BATTLES: u32 = 10_000;

/// Each of `items` once, in the order that they first come.
fn distinct<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}
