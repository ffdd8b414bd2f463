//! `cargo run --bin eval`, which is `sidestep eval`.

use std::process::ExitCode;

use clap::Parser;
use sidestep_eval::{Allocator, command, output, signals};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Rank dodgers against shooters
#[derive(Parser)]
#[command(name = "eval")]
struct Eval {
    #[command(flatten)]
    args: command::Args,
}

fn main() -> ExitCode {
    let run = || {
        signals::survive_file_size_limit()?;
        Eval::parse().args.run()?;
        Ok(ExitCode::SUCCESS)
    };
    output::exit(run())
}
