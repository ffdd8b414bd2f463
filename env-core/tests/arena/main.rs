//! The arena's rules, its hunters, and the two functions that it offers to other games.

mod dodge;
mod hunters;
mod maps;
mod missiles;
mod observation;
mod planner;
mod reward;
mod stage;
mod weapons;

use proptest::test_runner::{Config, RngSeed};

/// The same `count` cases on every run.
fn cases(count: u32) -> Config {
    Config { cases: count, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
