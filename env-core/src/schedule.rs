//! How play is divided into steps, rounds, battles and episodes, and what a step comes to.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::config::Any;

crate::names! {
    /// What Gymnasium is to see as one episode.
    pub enum Episode {
        /// One round.
        Round = "round",
        /// All the rounds of a battle.
        Battle = "battle",
    }
}

crate::config! {
    /// The keys that every game's config has.
    #[derive(Copy)]
    pub struct Schedule {
        /// The turns for which an action is repeated. A gun alone is asked for an aim only on every so many turns.
        frame_skip: u32 = 1, in Schedule::FRAME_SKIPS;
        /// Whether an episode is one round or a whole battle.
        episode: Episode = Episode::Round, in Any;
        /// The rounds of a battle, over which both sides keep what they learned.
        rounds: u32 = 35, in 1..=1_000_000;
        /// The turns after which a round is truncated.
        max_turns: u32 = 10_000, in 1..=1_000_000;
        /// Separates experiments whose seeds overlap.
        run: u64 = 0, in 0..=u64::MAX;
    }
}

impl Schedule {
    /// What the key `frame_skip` allows.
    pub const FRAME_SKIPS: RangeInclusive<u32> = 1..=1000;
}

/// What a step or a reset came to in one environment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The sum of its turns' rewards.
    pub reward: f64,
    /// The episode ended, and nothing could have followed.
    pub terminated: bool,
    /// The episode was cut short by `max_turns`.
    pub truncated: bool,
    /// A round ended, and [`Env::last_round`](crate::Env::last_round) has its counts.
    pub round_ended: bool,
    /// The observation is the first of a round.
    pub round_started: bool,
    /// The observation is the first of a battle.
    pub battle_started: bool,
}
