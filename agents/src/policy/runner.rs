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
pub(crate) struct Row {
    /// The last that it chose.
    action: Action,
    dice: Stream,
}

impl PolicyRunner {
    /// A runner for `rows` battles.
    pub fn new(policy: Arc<Policy>, rows: usize) -> Self {
        let rows = vec![Row { action: Action::Discrete(0), dice: Stream::default() }; rows];
        Self { observation: vec![0.0; policy.inputs()], policy, rows, scratch: Scratch::default() }
    }

    /// Begins a round in `row`. `dice` should be the round's `Purpose::Agent` stream.
    pub fn start_round(&mut self, row: usize, dice: Stream) {
        self.rows[row].dice = dice;
    }

    /// Chooses an action in each of `rows`, whose observation `observe` writes.
    pub fn act(&mut self, rows: impl IntoIterator<Item = usize>, mut observe: impl FnMut(usize, &mut [f32])) {
        for row in rows {
            observe(row, &mut self.observation);
            let outputs = self.policy.network().forward_in(&self.observation, &mut self.scratch);
            let Row { action, dice } = &mut self.rows[row];
            *action = self.policy.choose(outputs, dice);
        }
    }

    /// The action that was last chosen in `row`.
    pub fn action(&self, row: usize) -> Action {
        self.rows[row].action
    }
}
