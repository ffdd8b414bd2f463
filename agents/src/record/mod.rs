//! Recorded rounds.
//!
//! While a match is played, only each round's start, commands and beliefs are noted, so recording
//! can change no result. The few rounds that the league keeps are then played again into files.

pub mod arena;

mod duel;
mod file;

pub use crate::take::{Record, Take};
pub use duel::GAME;
pub use file::{About, PLAIN, Pick, Recording};
