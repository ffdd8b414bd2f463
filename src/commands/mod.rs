//! The subcommands, one to a file. `eval` is in a crate of its own.

mod bench;
mod describe;
mod export;
mod list;
mod path;
mod replay;
mod report;
mod robocode;
mod rumble;
mod serve;
mod verify;

use std::process::ExitCode;

/// A reinforcement-learning environment about dodging bullets.
#[derive(clap::Parser)]
#[command(name = "sidestep", version)]
pub enum Command {
    /// Rank dodgers against shooters
    Eval(sidestep_eval::command::Args),
    /// Merge saved results into one leaderboard
    Report(report::Args),
    /// Rank dodgers in the real Robocode engine
    Robocode(robocode::Args),
    /// Rank robots by APS against a folder of jars, as the RoboRumble does
    Rumble(rumble::Args),
    /// Write a robot as a jar that plays alone in Robocode
    Export(export::Args),
    /// Make a page that plays a recorded round or a trace
    Replay(replay::Args),
    /// Serve environments over ZeroMQ
    Serve(serve::Args),
    /// Replay real-engine traces through the rules
    Verify(verify::Args),
    /// Measure how fast a batch steps
    Bench(bench::Args),
    /// Run the hunters' planner on Moving AI problems
    Path(path::Args),
    /// Show the agents, shooters, config keys and observation fields
    List(list::Args),
    /// Say in words how a gun aims or a dodger moves, such as the generated one of a seed
    Describe(describe::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Eval(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Robocode(args) => args.run(),
            Self::Rumble(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Replay(args) => args.run(),
            Self::Serve(args) => args.run(),
            // A divergence is no error, and has an exit code of its own.
            Self::Verify(args) => return args.run(),
            Self::Bench(args) => args.run(),
            Self::Path(args) => args.run(),
            Self::List(args) => args.run(),
            Self::Describe(args) => args.run(),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
