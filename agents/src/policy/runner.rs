//! Plays a policy. The league, the teacher and the real engine all use this one runner.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sidestep_core::Action;
use sidestep_core::random::Stream;

use super::Policy;
use super::network::Scratch;

/// A policy at work in some battles, a row to each. It owns all that the policy keeps between steps.
#[derive(Clone, Debug)]
pub struct PolicyRunner {
    policy: Arc<Policy>,
    pub(crate) rows: Vec<Row>,
    observation: Vec<f32>,
    scratch: Scratch,
}

/// What a policy keeps of one battle. Snapshots hold it under these names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// The last that it chose.
    action: Action,
    dice: Stream,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    memory: Vec<f32>,
}

impl PolicyRunner {
    /// A runner for `rows` battles, each at its start.
    pub fn new(policy: Arc<Policy>, rows: usize) -> Self {
        let memory = vec![0.0; policy.network().memory()];
        let rows = vec![Row { action: Action::Discrete(0), dice: Stream::default(), memory }; rows];
        Self { observation: vec![0.0; policy.inputs()], policy, rows, scratch: Scratch::default() }
    }

    /// Begins another battle in `row`, whose memory is cleared. Its first round is still to be begun.
    pub fn start_battle(&mut self, row: usize) {
        self.rows[row].memory.fill(0.0);
    }

    /// Begins a round in `row`. `dice` should be the round's `Purpose::Agent` stream.
    pub fn start_round(&mut self, row: usize, dice: Stream) {
        self.rows[row].dice = dice;
    }

    /// Chooses an action in each of `rows`, whose observation `observe` writes.
    pub fn act(&mut self, rows: impl IntoIterator<Item = usize>, mut observe: impl FnMut(usize, &mut [f32])) {
        for row in rows {
            observe(row, &mut self.observation);
            let Row { action, dice, memory } = &mut self.rows[row];
            let outputs = self.policy.network().step_in(&self.observation, memory, &mut self.scratch);
            *action = self.policy.choose(outputs, dice);
        }
    }

    /// The action that was last chosen in `row`.
    pub fn action(&self, row: usize) -> Action {
        self.rows[row].action
    }

    /// What the policy remembers of the battle in `row`.
    pub fn memory(&self, row: usize) -> &[f32] {
        &self.rows[row].memory
    }

    /// What the policy keeps of each battle.
    pub fn save(&self) -> Vec<Row> {
        self.rows.clone()
    }

    /// Takes up the `saved` rows, unless they cannot be this runner's.
    pub fn resume(&mut self, saved: Vec<Row>) -> Option<()> {
        let width = self.policy.network().memory();
        let fits = |row: &Row| row.memory.len() == width && row.memory.iter().all(|float| float.is_finite());
        (saved.len() == self.rows.len() && saved.iter().all(fits)).then(|| self.rows = saved)
    }

    /// Plays on with `policy`, which has the shape of the last.
    pub fn set_policy(&mut self, policy: Policy) {
        self.policy = policy.into();
    }
}
