//! The `eval` command, and what the other commands share with it: flags, files, output and pages.
//!
//! It is a crate of its own so that `cargo run --bin eval` builds neither the server nor the driver of Robocode.
//! To build on Sidestep, depend on `sidestep-core` and `sidestep-agents` instead.

pub mod command;
pub mod files;
pub mod flags;
pub mod league;
pub mod output;
pub mod pages;
pub mod signals;
pub mod tables;

mod maps;

/// The binaries' allocator. It keeps blocks of one size together, so each part of thousands of
/// environments lies in a dense array of its own. Scattered, they would cost a wait for a page each.
pub use mimalloc::MiMalloc as Allocator;
