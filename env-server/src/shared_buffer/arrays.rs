//! The arrays that have a fixed place in the shared buffer, so that most steps need no reply.

use std::ops::Range;

use bytemuck::{cast_slice_mut, from_bytes_mut};
use sidestep_core::{Outcome, Tally};

const COUNT: usize = 12;

/// The bytes of the shared buffer that each array takes, in the order of [`StepSizes::arrays`].
pub(super) type Ranges = [Range<usize>; COUNT];

/// The bytes that the parts of a step of `envs` environments take, at most.
pub(crate) struct StepSizes {
    pub envs: usize,
    pub actions: usize,
    pub observations: usize,
    pub other_arrays: usize,
}

impl StepSizes {
    /// The name and the size of each array.
    pub(super) fn arrays(&self) -> [(&'static str, usize); COUNT] {
        let (flags, numbers) = (self.envs, self.envs * size_of::<f64>());
        [
            ("actions", self.actions),
            ("observations", self.observations),
            ("rewards", numbers),
            ("terminated", flags),
            ("truncated", flags),
            ("rounds", size_of::<u32>()),
            ("round_ended", flags),
            ("shots", numbers),
            ("hits", numbers),
            ("damage", numbers),
            ("goals", numbers),
            ("wants_frames", size_of::<u32>()),
        ]
    }
}

/// One step's input and output.
pub(crate) struct StepArrays<'a> {
    pub actions: &'a [u8],
    pub observations: &'a mut [f32],
    rewards: &'a mut [f64],
    terminated: &'a mut [u8],
    truncated: &'a mut [u8],
    /// How many rounds the step has ended. The arrays below have their counts, and zeros elsewhere.
    rounds: &'a mut u32,
    round_ended: &'a mut [u8],
    shots: &'a mut [u64],
    hits: &'a mut [u64],
    damage: &'a mut [f64],
    goals: &'a mut [u64],
    wants_frames: &'a mut u32,
}

impl<'a> StepArrays<'a> {
    pub(super) fn new(bytes: [&'a mut [u8]; COUNT]) -> Self {
        let [actions, observations, rewards, terminated, truncated, rest @ ..] = bytes;
        let [rounds, round_ended, shots, hits, damage, goals, wants_frames] = rest;
        Self {
            actions,
            observations: cast_slice_mut(observations),
            rewards: cast_slice_mut(rewards),
            terminated,
            truncated,
            rounds: from_bytes_mut(rounds),
            round_ended,
            shots: cast_slice_mut(shots),
            hits: cast_slice_mut(hits),
            damage: cast_slice_mut(damage),
            goals: cast_slice_mut(goals),
            wants_frames: from_bytes_mut(wants_frames),
        }
    }

    /// Whether the client wants pictures with this step. It must ask anew for the next.
    pub fn take_wish_for_frames(&mut self) -> bool {
        std::mem::take(self.wants_frames) != 0
    }

    pub fn write_outcomes(&mut self, outcomes: &[Outcome]) {
        let flags = self.terminated.iter_mut().zip(&mut *self.truncated);
        for ((outcome, reward), (terminated, truncated)) in outcomes.iter().zip(&mut *self.rewards).zip(flags)
        {
            *reward = outcome.reward;
            *terminated = outcome.terminated.into();
            *truncated = outcome.truncated.into();
        }
    }

    /// Replaces the last step's rounds. Few environments have one, and the others are left untouched.
    pub fn write_rounds(&mut self, rounds: impl ExactSizeIterator<Item = (usize, Tally)>) {
        let mut env = 0;
        while let Some(gap) = self.round_ended[env..].iter().position(|&ended| ended != 0) {
            env += gap;
            self.set_round(env, None);
        }
        *self.rounds = rounds.len() as u32;
        rounds.for_each(|(env, tally)| self.set_round(env, Some(tally)));
    }

    fn set_round(&mut self, env: usize, tally: Option<Tally>) {
        self.round_ended[env] = tally.is_some().into();
        let tally = tally.unwrap_or_default();
        self.shots[env] = tally.shots;
        self.hits[env] = tally.hits;
        self.damage[env] = tally.damage;
        self.goals[env] = tally.goals;
    }
}
