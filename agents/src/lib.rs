//! Sidestep's dodgers and policies, and the league that ranks them.
//!
//! A handcrafted dodger implements [`Dodger`]. A learned one is a [`policy`] file. The [`league`]
//! plays either against the shooters.
//!
//! The games [`gun`] and [`versus`] are here too, since their opponents are dodgers and policies.

pub mod arena;
pub mod dodgers;
pub mod gun;
pub mod league;
pub mod policy;
pub mod record;
pub mod seat;
pub mod store;
pub mod versus;

mod blueprint;
mod dodger;
mod games;
mod registry;
mod robots;
mod stored;
mod teacher;
mod text;

pub use dodger::{Dodger, Privileged};
pub use games::GameName;
pub use registry::{AgentError, AgentInfo, Observe, Registry};
pub use sidestep_core as core;
pub use teacher::{SavedTeacher, Teacher};
pub use text::listed;

/// The manual's example is built and run as a crate of its own.
#[cfg(doctest)]
#[doc = include_str!("../../docs/league.md")]
struct Manual;
