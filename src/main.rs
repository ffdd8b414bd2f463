//! The `sidestep` command.

mod commands;
mod rumble;
mod scenario;

use std::process::ExitCode;

use clap::Parser;
use sidestep_eval::{Allocator, output, signals};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> ExitCode {
    let run = || {
        signals::survive_file_size_limit()?;
        commands::Command::parse().run()
    };
    output::exit(run())
}
