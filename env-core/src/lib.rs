//! Sidestep's games: their rules, perception, shooters and observations, and the batch that steps
//! them. Nothing here does I/O.
//!
//! The games implement [`Game`]. An [`Env`] runs one through rounds and battles, and a [`Batch`]
//! steps many of those at once, in a [`Block`] for each vector of [`lanes`].

pub mod arena;
pub mod config;
pub mod duel;
pub mod fields;
pub mod geometry;
pub mod lanes;
pub mod random;
pub mod scene;
pub mod stored;
pub mod weights;

mod action;
mod batch;
mod block;
mod cpu;
mod env;
mod game;
mod inspect;
mod schedule;
mod tally;
mod trig;
mod view;

pub use action::{Action, ActionError, ActionSlice, ActionSpace, Actions, Aim, Hindsight};
pub use batch::{Autoreset, Batch, BatchError, EnvConfigs, OpenStep, Reset};
pub use block::Block;
pub use cpu::allow_vector_instructions;
#[doc(hidden)]
pub use cpu::vectorised;
pub use env::{Env, Progress, RoundEnd, Watcher};
pub use game::{Game, Turn};
pub use inspect::{Inspect, Projectile};
pub use schedule::{Episode, Outcome, Schedule};
pub use tally::{Measure, Summary, Tally};
pub use view::{Viewable, Viewer};

// For the macros, so that a crate which calls them needs no dependency of its own.
#[doc(hidden)]
pub use {serde, serde_json};

/// The manual's program is built and run as a crate of its own.
#[cfg(doctest)]
#[doc = include_str!("../../docs/arena.md")]
struct Manual;
