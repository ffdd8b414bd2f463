//! Trains the network of `neural-surfer`. `train.sh` runs it.

use std::path::PathBuf;

use clap::Parser;
use sidestep_agents::store;
use sidestep_trainer::forecast;

#[global_allocator]
static ALLOCATOR: sidestep_eval::Allocator = sidestep_eval::Allocator;

#[derive(Parser)]
struct Args {
    /// The file to write
    out: PathBuf,
    /// How many, each of 32 battles
    #[arg(long, default_value_t = 40)]
    generations: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> std::io::Result<()> {
    let Args { out, generations, seed } = Args::parse();
    let file = forecast::train(seed, generations, |done| {
        let hit_rate = 100.0 * done.tally.hits as f64 / done.tally.shots as f64;
        println!(
            "hit rate {hit_rate:.2}%; {:.3} nats on new waves, {:.3} on old",
            done.gain, done.trained_gain
        );
    });
    store::save(&out, &file)
}
