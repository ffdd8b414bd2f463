//! The arrays that have a fixed place on the board, so that most steps need no reply.

use std::ops::Range;

use bytemuck::{cast_slice_mut, from_bytes_mut};
use sidestep_core::{Outcome, Tally};

const COUNT: usize = 11;

/// The bytes of the board that each buffer takes, in the order of [`Room::buffers`].
pub(super) type Places = [Range<usize>; COUNT];

/// The bytes that the parts of a step of `rows` environments take, at most.
pub(crate) struct Room {
    pub rows: usize,
    pub actions: usize,
    pub observations: usize,
    pub other_arrays: usize,
}

impl Room {
    /// The name and the bytes of each buffer.
    pub(super) fn buffers(&self) -> [(&'static str, usize); COUNT] {
        let (flags, numbers) = (self.rows, self.rows * size_of::<f64>());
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
        ]
    }
}

/// One step's input and output.
pub(crate) struct Buffers<'a> {
    pub actions: &'a [u8],
    pub observations: &'a mut [f32],
    pub outcomes: Outcomes<'a>,
    pub rounds: Rounds<'a>,
}

/// What the step came to in each row.
pub(crate) struct Outcomes<'a> {
    rewards: &'a mut [f64],
    terminated: &'a mut [u8],
    truncated: &'a mut [u8],
}

/// The counts of the rounds that the step has ended, and zeros for all other rows.
pub(crate) struct Rounds<'a> {
    how_many: &'a mut u32,
    ended: &'a mut [u8],
    shots: &'a mut [u64],
    hits: &'a mut [u64],
    damage: &'a mut [f64],
    goals: &'a mut [u64],
}

impl<'a> Buffers<'a> {
    pub(super) fn new(bytes: [&'a mut [u8]; COUNT]) -> Self {
        let [actions, observations, rewards, terminated, truncated, rounds @ ..] = bytes;
        let [how_many, ended, shots, hits, damage, goals] = rounds;
        Self {
            actions,
            observations: cast_slice_mut(observations),
            outcomes: Outcomes { rewards: cast_slice_mut(rewards), terminated, truncated },
            rounds: Rounds {
                how_many: from_bytes_mut(how_many),
                ended,
                shots: cast_slice_mut(shots),
                hits: cast_slice_mut(hits),
                damage: cast_slice_mut(damage),
                goals: cast_slice_mut(goals),
            },
        }
    }
}

impl Outcomes<'_> {
    pub fn write(self, outcomes: &[Outcome]) {
        let flags = self.terminated.iter_mut().zip(self.truncated);
        for ((outcome, reward), (terminated, truncated)) in outcomes.iter().zip(self.rewards).zip(flags) {
            *reward = outcome.reward;
            *terminated = outcome.terminated.into();
            *truncated = outcome.truncated.into();
        }
    }
}

impl Rounds<'_> {
    /// Replaces the last step's rounds. Few rows have one, and the others are left untouched.
    pub fn write(mut self, rounds: impl ExactSizeIterator<Item = (usize, Tally)>) {
        let mut row = 0;
        while let Some(gap) = self.ended[row..].iter().position(|&ended| ended != 0) {
            row += gap;
            self.set(row, None);
        }
        *self.how_many = rounds.len() as u32;
        rounds.for_each(|(row, tally)| self.set(row, Some(tally)));
    }

    fn set(&mut self, row: usize, tally: Option<Tally>) {
        self.ended[row] = tally.is_some().into();
        let tally = tally.unwrap_or_default();
        self.shots[row] = tally.shots;
        self.hits[row] = tally.hits;
        self.damage[row] = tally.damage;
        self.goals[row] = tally.goals;
    }
}
