//! How likely a policy's shots were to hit, whichever aims it drew.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::Hindsight;
use crate::duel::{Gunsight, Setup};

/// The chance of each aim, in parts of this.
const WHOLE: f32 = u16::MAX as f32;

/// What a gun keeps through a round for the reward `expected-hits`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Odds {
    /// The chance of each aim in its last steps, the newest first.
    steps: VecDeque<[u16; Gunsight::AIMS as usize]>,
    /// The hits to be expected of the waves that ended in this turn.
    #[serde(skip)]
    pub expected_hits: f64,
}

impl Odds {
    /// Notes the `chances` of the step that begins, and forgets those whose waves must have ended.
    pub fn begin_step(&mut self, chances: &[f32], setup: &Setup) {
        self.steps.truncate(setup.most_bullets());
        self.steps.push_front(std::array::from_fn(|aim| (chances[aim] * WHOLE).round() as u16));
    }

    /// Takes in the waves that have `ended` in this turn.
    pub fn see(&mut self, ended: &[Hindsight]) {
        let parts = |&Hindsight { age, hits }: &Hindsight| -> u32 {
            let aims = self.steps.get(age as usize).into_iter().flatten().enumerate();
            aims.map(|(aim, &parts)| u32::from(parts) * (hits >> aim & 1)).sum()
        };
        self.expected_hits = f64::from(ended.iter().map(parts).sum::<u32>()) / f64::from(WHOLE);
    }
}
