//! Battles against the generated guns that training never meets, or in self-play against the fixed robots.
//! They are played and counted, and nothing is learned from them.

use ndarray::{Array1, Array2, ArrayView1, aview1};
use serde::{Deserialize, Serialize};
use sidestep_agents::Registry;
use sidestep_agents::policy::{Policy, PolicyRunner, PolicyState};
use sidestep_core::random::Purpose;
use sidestep_core::{Action, ActionSpace, Actions, Autoreset, Batch, Env, EnvConfigs, Tally};

use crate::TrainPlan;
use crate::environments::first_envs;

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
    #[serde(rename = "rows")]
    policy_states: Vec<PolicyState>,
}

impl<G: Registry> TestBattles<G> {
    /// Starts the battle of the number `battle` in each of the plan's test environments.
    pub fn new(plan: &TrainPlan<G>, policy: Policy, battle: u64) -> Self {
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
            for env in 0..count {
                match self.act(env, observations.row(env)) {
                    Action::Discrete(choice) => choices[env] = choice.into(),
                    Action::Continuous(own) => axes.row_mut(env).assign(&aview1(&own)),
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
            for env in (0..count).filter(|&env| self.batch.outcomes()[env].round_ended) {
                tally += *self.batch.last_round(env);
            }
        }
        tally
    }

    /// The policy's action in `env`, once it has been told of any round or battle that has just begun.
    fn act(&mut self, env: usize, observation: ArrayView1<'_, f32>) -> Action {
        let outcome = self.batch.outcomes()[env];
        if outcome.battle_started {
            self.runner.start_battle(env);
        }
        if outcome.round_started {
            self.runner.start_round(env, self.batch.progress(env).key.stream(Purpose::Agent));
        }
        self.runner
            .act([env], |_, out| out.copy_from_slice(observation.as_slice().expect("standard layout")));
        self.runner.action(env)
    }

    pub fn envs(&mut self) -> &[Env<G>] {
        self.batch.envs()
    }

    pub fn save(&mut self) -> SavedTestBattles<G> {
        SavedTestBattles { envs: self.envs().to_vec(), policy_states: self.runner.save() }
    }

    /// Takes up the `saved` battles in place of its own, if they fit.
    pub fn resume(&mut self, saved: SavedTestBattles<G>) {
        if saved.envs.len() == self.batch.count() && self.runner.resume(saved.policy_states).is_some() {
            self.batch = batch_of(self.batch.configs().clone(), saved.envs);
        }
    }
}

fn batch_of<G: Registry>(configs: EnvConfigs<G>, envs: Vec<Env<G>>) -> Batch<G> {
    Batch::from_configs(configs, envs.into_iter().map(|env| (env, ())).collect(), Autoreset::SameStep)
}
