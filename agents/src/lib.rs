//! Sidestep's dodgers and policies, and the league that ranks them.
//!
//! A handcrafted dodger implements [`Dodger`]. A learned one is a [`policy`] file. The [`league`]
//! plays either against the shooters.
//!
//! The modules [`gun`] and [`versus`] hand those games the dodgers and [`robots`] that they seat.

pub mod arena;
pub mod dodgers;
pub mod gun;
pub mod league;
pub mod policy;
pub mod record;
pub mod robots;
pub mod seat;
pub mod store;
pub mod versus;

mod dodger;
mod family;
mod game_name;
mod games;
mod registry;
mod take;
mod teacher;
mod text;

pub use dodger::{Dodger, Privileged};
pub use family::{Family, Member};
pub use game_name::GameName;
pub use registry::{AgentError, AgentInfo, Observe, Registry};
pub use sidestep_core as core;
pub use teacher::{SavedTeacher, Teacher};
pub use text::listed;

/// The manual's example is built and run as a crate of its own.
#[cfg(doctest)]
#[doc = include_str!("../../docs/league.md")]
struct Manual;
