//! Sidestep's games: their rules, perception, shooters and observations, and the batch that steps
//! them. Nothing here does I/O.
//!
//! The games implement [`Game`]. An [`Env`] runs one through rounds and battles, and a [`Batch`]
//! steps many of those at once.

pub mod arena;
pub mod config;
pub mod duel;
pub mod fields;
pub mod geometry;
pub mod lanes;
pub mod random;
pub mod scene;
#[doc(hidden)]
pub mod stored;
pub mod weights;

mod action;
mod batch;
mod columns;
mod cpu;
mod env;
mod game;
mod row_configs;
mod rows;
mod tally;
mod transpose;
mod trig;

pub use action::{Action, ActionError, ActionSpace, Actions, Aim, Hindsight};
pub use batch::{Autoreset, Batch, BatchError, Reset};
pub use cpu::allow_vector_instructions;
#[doc(hidden)]
pub use cpu::vectorised;
pub use env::{Env, Episode, Outcome, RoundEnd, Schedule, Watcher};
pub use game::{Game, Projectile, Turn};
pub use row_configs::RowConfigs;
pub use tally::{Measure, Tally};

// For the macros, so that a crate which calls them needs no dependency of its own.
#[doc(hidden)]
pub use {serde, serde_json};
