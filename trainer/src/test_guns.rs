//! Battles against the generated guns that training never meets, or in self-play against the fixed robots.
//! They are played and counted, and nothing is learned from them.

use ndarray::{Array1, Array2};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sidestep_agents::Registry;
use sidestep_agents::policy::{Policy, PolicyRunner, Row};
use sidestep_core::config::{Config, ConfigError, Settings, Spec};
use sidestep_core::duel::shooters::generated::TRAINING_SEEDS;
use sidestep_core::random::Purpose;
use sidestep_core::{Action, ActionSpace, Actions, Autoreset, Batch, Env, EnvConfigs, Tally};

use crate::Plan;
use crate::environments::first_envs;

const GENERATED: &str = "generated";
/// The seeds of the test guns, as `gun_seeds` takes them.
const TEST_SEEDS: [u64; 2] = [TRAINING_SEEDS.end, 2 * TRAINING_SEEDS.end];

/// The policy at play against test guns, as a league would play it.
#[derive(Debug)]
pub(crate) struct TestBattles<G: Registry> {
    batch: Batch<G>,
    runner: PolicyRunner,
}

/// The same in a checkpoint.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct SavedTestBattles<G: Registry> {
    envs: Vec<Env<G>>,
    rows: Vec<Row>,
}

impl<G: Registry> TestBattles<G> {
    /// Starts the battle of the number `battle` in each of the plan's test environments.
    pub fn new(plan: &Plan<G>, policy: Policy, battle: u64) -> Self {
        let variants = &plan.test_variants;
        let places = (0..variants.len() as u32).cycle().take(plan.test_envs()).collect();
        let configs =
            EnvConfigs::from_parts(variants.clone(), places).expect("the variants share their spaces");
        let envs = first_envs(plan, variants.iter().cycle().take(plan.test_envs()), plan.train.envs, battle);
        Self { runner: PolicyRunner::new(policy.into(), envs.len()), batch: batch_of(configs, envs) }
    }

    /// Plays `steps` more steps with `policy`, and gives the counts of the rounds that ended.
    pub fn play(&mut self, policy: Policy, steps: usize) -> Tally {
        self.runner.set_policy(policy);
        let count = self.batch.count();
        let mut observations = Array2::zeros((count, self.batch.width()));
        let (mut choices, mut axes) = (Array1::zeros(count), Array2::zeros((count, Action::AXES)));
        let mut tally = Tally::default();
        self.batch.observe(observations.view_mut());
        for _ in 0..steps {
            self.start_rounds();
            self.runner.act(0..count, |index, out| {
                out.copy_from_slice(observations.row(index).as_slice().expect("standard layout"));
            });
            for index in 0..count {
                match self.runner.action(index) {
                    Action::Discrete(choice) => choices[index] = choice.into(),
                    Action::Continuous(own) => axes.row_mut(index).assign(&ndarray::aview1(&own)),
                }
            }
            let actions = match self.batch.action_space() {
                ActionSpace::Discrete(_) => Actions::Discrete(choices.view()),
                ActionSpace::Continuous => Actions::Continuous(axes.view()),
            };
            // Only a policy that has diverged answers with a NaN, and the trainer reports that itself.
            if self.batch.step(actions, observations.view_mut()).is_err() {
                break;
            }
            for index in 0..count {
                if self.batch.outcomes()[index].round_ended {
                    tally += *self.batch.last_round(index);
                }
            }
        }
        tally
    }

    /// Tells the policy of each round and battle that has just begun.
    fn start_rounds(&mut self) {
        for index in 0..self.batch.count() {
            let outcome = self.batch.outcomes()[index];
            if outcome.battle_started {
                self.runner.start_battle(index);
            }
            if outcome.round_started {
                self.runner.start_round(index, self.batch.progress(index).key.stream(Purpose::Agent));
            }
        }
    }

    pub fn envs(&mut self) -> &[Env<G>] {
        self.batch.envs()
    }

    pub fn save(&mut self) -> SavedTestBattles<G> {
        SavedTestBattles { envs: self.envs().to_vec(), rows: self.runner.save() }
    }

    /// Takes up the `saved` battles in place of its own, if they fit.
    pub fn resume(&mut self, saved: SavedTestBattles<G>) {
        if saved.envs.len() == self.batch.count() && self.runner.resume(saved.rows).is_some() {
            self.batch = batch_of(self.batch.configs().clone(), saved.envs);
        }
    }
}

fn batch_of<G: Registry>(configs: EnvConfigs<G>, envs: Vec<Env<G>>) -> Batch<G> {
    Batch::from_configs(configs, envs.into_iter().map(|env| (env, ())).collect(), Autoreset::SameStep)
}

/// `variant` with test guns for its shooter, if it trains on generated ones.
pub(crate) fn test_variant<C: Config>(variant: &C) -> Option<Result<C, ConfigError>> {
    let test_guns = Settings::default().and("shooter", GENERATED).and("gun_seeds", json!(TEST_SEEDS));
    (!generated_guns(&variant.settings()).is_empty()).then(|| variant.with(&test_guns))
}

/// Whether `variant` can draw a test gun.
pub(crate) fn meets_test_guns(variant: &impl Config) -> bool {
    let settings = variant.settings();
    let last_drawn = settings.get("gun_seeds").and_then(|seeds| seeds[1].as_u64()?.checked_sub(1));
    let last_seed = |gun: &Spec| gun.options.get("seed").and_then(Value::as_u64).or(last_drawn);
    generated_guns(&settings).iter().filter_map(last_seed).any(|seed| seed >= TEST_SEEDS[0])
}

fn generated_guns(settings: &Settings) -> Vec<Spec> {
    let shooters = settings.get("shooter").and_then(Value::as_array).into_iter().flatten();
    let guns = shooters.filter_map(|shooter| shooter.as_str()?.parse::<Spec>().ok());
    guns.filter(|gun| gun.name == GENERATED).collect()
}
