//! The command line, as a library so that the binaries can share it. To build on Sidestep, depend
//! on `sidestep-core` and `sidestep-agents` instead.

#[doc(hidden)]
pub mod flags;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod pages;
#[doc(hidden)]
pub mod signals;

mod commands;
mod league;
mod maps;
mod rumble;
mod scenario;
mod traces;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

/// The binaries' allocator. It keeps blocks of one size together, so each part of thousands of
/// environments lies in a dense array of its own. Scattered, they would cost a wait for a page each.
#[doc(hidden)]
pub use mimalloc::MiMalloc as Allocator;

/// Runs the `sidestep` command with `arguments`, the first being the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let run = || {
        signals::survive_file_size_limit()?;
        commands::Command::parse_from(arguments).run()
    };
    output::exit(run())
}
