//! Recorded rounds.
//!
//! While a match is played, only each round's start, commands and beliefs are noted, so recording
//! can change no result. The few rounds that the league keeps are then played again into files.
//! Each of those also holds the dodger's [`Profile`] over all the rounds of its cell.

pub mod arena;

mod duel;
mod file;
mod picks;
mod profile;

pub use crate::take::{Record, Take};
pub use duel::GAME;
pub use file::{About, PLAIN, Recording};
pub use picks::{Film, Footage, Origin, Pick, Picks};
pub use profile::{FirstHits, Histogram, Profile, Profiler, Segment};
