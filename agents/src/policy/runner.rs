//! Plays a policy. The league, the teacher and the real engine all use this one runner.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sidestep_core::Action;
use sidestep_core::random::Stream;

use super::Policy;
use super::network::Scratch;

/// A policy at work in some battles, one in each environment. It owns all that the policy keeps between steps.
#[derive(Clone, Debug)]
pub struct PolicyRunner {
    policy: Arc<Policy>,
    pub(crate) states: Vec<PolicyState>,
    observation: Vec<f32>,
    scratch: Scratch,
}

/// What a policy keeps of one battle. Snapshots hold it under these names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PolicyState {
    /// The last that it chose.
    action: Action,
    #[serde(rename = "dice")]
    rng: Stream,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    memory: Vec<f32>,
}

impl PolicyRunner {
    /// A runner for `envs` environments, each at the start of a battle.
    pub fn new(policy: Arc<Policy>, envs: usize) -> Self {
        let memory = vec![0.0; policy.network().memory()];
        let states = vec![PolicyState { action: Action::Discrete(0), rng: Stream::default(), memory }; envs];
        Self { observation: vec![0.0; policy.inputs()], policy, states, scratch: Scratch::default() }
    }

    /// Begins another battle in `env`, whose memory is cleared. Its first round is still to be begun.
    pub fn start_battle(&mut self, env: usize) {
        self.states[env].memory.fill(0.0);
    }

    /// Begins a round in `env`. `rng` should be the round's `Purpose::Agent` stream.
    pub fn start_round(&mut self, env: usize, rng: Stream) {
        self.states[env].rng = rng;
    }

    /// Chooses an action in each of `envs`, whose observation `observe` writes.
    pub fn act(&mut self, envs: impl IntoIterator<Item = usize>, mut observe: impl FnMut(usize, &mut [f32])) {
        for env in envs {
            observe(env, &mut self.observation);
            let PolicyState { action, rng, memory } = &mut self.states[env];
            let outputs = self.policy.network().step_in(&self.observation, memory, &mut self.scratch);
            *action = self.policy.choose(outputs, rng);
        }
    }

    /// The action that was last chosen in `env`.
    pub fn action(&self, env: usize) -> Action {
        self.states[env].action
    }

    /// What the policy remembers of the battle in `env`.
    pub fn memory(&self, env: usize) -> &[f32] {
        &self.states[env].memory
    }

    /// What the policy keeps of each battle.
    pub fn save(&self) -> Vec<PolicyState> {
        self.states.clone()
    }

    /// Takes up what was `saved`, unless it cannot be this runner's.
    pub fn resume(&mut self, saved: Vec<PolicyState>) -> Option<()> {
        let width = self.policy.network().memory();
        let fits = |state: &PolicyState| {
            state.memory.len() == width && state.memory.iter().all(|float| float.is_finite())
        };
        (saved.len() == self.states.len() && saved.iter().all(fits)).then(|| self.states = saved)
    }

    /// Plays on with `policy`, which has the shape of the last.
    pub fn set_policy(&mut self, policy: Policy) {
        self.policy = policy.into();
    }
}
