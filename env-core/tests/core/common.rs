//! What the core's tests share.

use sidestep_core::config::{Config, Settings};
use sidestep_core::{Env, Game, Tally};

/// The settings of `KEY=VALUE` words.
pub fn settings(words: &str) -> Settings {
    let mut settings = Settings::default();
    words.split_whitespace().for_each(|word| settings.extend(&word.parse().unwrap()));
    settings
}

/// A config from such words.
pub fn config<C: Config>(words: &str) -> C {
    C::from_settings(&crate::with_policies(settings(words))).unwrap()
}

/// Plays one episode, and returns its total reward and the counts of each round.
pub fn episode<G: Game>(
    config: &G::Config,
    seed: u64,
    mut steer: impl FnMut(&G) -> G::Command,
) -> (f64, Vec<Tally>) {
    let (mut env, mut reward, mut rounds) = (Env::<G>::new(config, seed), 0.0, Vec::new());
    while env.end().is_none() {
        let outcome = env.step(config, &mut steer, &mut ());
        reward += outcome.reward;
        rounds.extend(outcome.round_ended.then(|| *env.last_round()));
    }
    (reward, rounds)
}
