//! Trains the networks of `neural-surfer` or `unaided`. The `train.sh` in each one's folder of `results/` runs it.

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use sidestep_agents::store;
use sidestep_trainer::DeviceName;
use sidestep_trainer::forecast::{self, ForecastPlan, ForecastingDodger, Generation};

#[global_allocator]
static ALLOCATOR: sidestep_eval::Allocator = sidestep_eval::Allocator;

#[derive(Parser)]
struct Args {
    /// neural-surfer or unaided
    dodger: ForecastingDodger,
    /// The folder for the networks' files, which are written after each generation
    out: PathBuf,
    /// Each plays new battles, and learns from those before
    #[arg(long)]
    generations: u64,
    /// The first learning rate, which falls to 0
    #[arg(long, default_value_t = 2e-3)]
    learning_rate: f64,
    /// The seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Where the networks learn: cpu or cuda
    #[arg(long, default_value = "cpu")]
    device: DeviceName,
}

fn main() -> anyhow::Result<()> {
    let Args { dodger, out, generations, learning_rate, seed, device } = Args::parse();
    let (plan, start) = (ForecastPlan { dodger, seed, generations, learning_rate, device }, Instant::now());
    Ok(forecast::train(&plan, |Generation { tally, gain, trained_gain, networks }| {
        let (seconds, hit_rate) = (start.elapsed().as_secs(), 100.0 * tally.hits as f64 / tally.shots as f64);
        println!(
            "{seconds} s: hit rate {hit_rate:.2}%; {gain:.3} nats on new waves, {trained_gain:.3} on old"
        );
        let file = |name| out.join(name).with_extension("safetensors");
        networks.iter().try_for_each(|(name, network)| store::save(&file(name), &network.to_bytes()))
    })?)
}
