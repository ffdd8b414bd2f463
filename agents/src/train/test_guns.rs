//! Battles against the generated guns that training never meets, or in self-play against the fixed robots.
//! They are played and counted, and nothing is learned from them.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sidestep_core::config::{Config, ConfigError, Settings, Spelling};
use sidestep_core::duel::shooters::generated::TRAINING_SEEDS;
use sidestep_core::{Env, Game, Tally};

use super::Plan;
use super::environments::first_envs;
use crate::league::Runner;
use crate::policy::{Policy, PolicyRunner, Row};

const GENERATED: &str = "generated";
/// The seeds of the test guns, as `gun_seeds` takes them.
const TEST_SEEDS: [u64; 2] = [TRAINING_SEEDS.end, 2 * TRAINING_SEEDS.end];

/// The policy at play against test guns, as a league would play it.
#[derive(Debug)]
pub(super) struct TestBattles<G: Game> {
    envs: Vec<Env<G>>,
    configs: Vec<G::Config>,
    runner: PolicyRunner,
}

/// The same in a checkpoint.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct SavedTestBattles<G: Game> {
    envs: Vec<Env<G>>,
    rows: Vec<Row>,
}

impl<G: Game> TestBattles<G> {
    /// Starts the battle of the number `battle` in each of the plan's test environments.
    pub fn new(plan: &Plan<G>, policy: Policy, battle: u64) -> Self {
        let configs: Vec<_> = plan.test_variants.iter().cycle().take(plan.test_envs()).cloned().collect();
        let envs = first_envs(plan, &configs, plan.train.envs, battle);
        Self { runner: PolicyRunner::new(policy.into(), envs.len()), envs, configs }
    }

    /// Plays `steps` more steps with `policy`, and gives the counts of the rounds that ended.
    pub fn play(&mut self, policy: Policy, steps: usize) -> Tally {
        self.runner.set_policy(policy);
        let mut tally = Tally::default();
        for _ in 0..steps {
            self.runner.decide(&self.envs);
            for (row, (env, config)) in self.envs.iter_mut().zip(&self.configs).enumerate() {
                let mut outcome = env.step(config, |game| self.runner.command(row, game), &mut ());
                if outcome.round_ended {
                    tally += *env.last_round();
                }
                if env.end().is_some() {
                    env.restart(config, &mut (), &mut outcome);
                }
            }
        }
        tally
    }

    pub fn envs(&self) -> &[Env<G>] {
        &self.envs
    }

    pub fn save(&self) -> SavedTestBattles<G> {
        SavedTestBattles { envs: self.envs.clone(), rows: self.runner.rows.clone() }
    }

    /// Takes up the `saved` battles in place of its own, if they fit.
    pub fn resume(&mut self, saved: SavedTestBattles<G>) {
        if saved.envs.len() == self.envs.len() && self.runner.resume(saved.rows).is_some() {
            self.envs = saved.envs;
        }
    }
}

/// `variant` with test guns for its shooter, if it trains on generated ones.
pub(super) fn test_variant<C: Config>(variant: &C) -> Option<Result<C, ConfigError>> {
    let test_guns = Settings::default().and("shooter", GENERATED).and("gun_seeds", json!(TEST_SEEDS));
    (!generated_guns(&variant.settings()).is_empty()).then(|| variant.with(&test_guns))
}

/// Whether `variant` can draw a test gun.
pub(super) fn meets_test_guns(variant: &impl Config) -> bool {
    let settings = variant.settings();
    let last_drawn = settings.get("gun_seeds").and_then(|seeds| seeds[1].as_u64()?.checked_sub(1));
    let last_seed = |gun: &Spelling| gun.options.get("seed").and_then(Value::as_u64).or(last_drawn);
    generated_guns(&settings).iter().filter_map(last_seed).any(|seed| seed >= TEST_SEEDS[0])
}

fn generated_guns(settings: &Settings) -> Vec<Spelling> {
    let shooters = settings.get("shooter").and_then(Value::as_array).into_iter().flatten();
    let guns = shooters.filter_map(|shooter| shooter.as_str()?.parse::<Spelling>().ok());
    guns.filter(|gun| gun.name == GENERATED).collect()
}
