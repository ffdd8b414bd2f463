//! What is counted in a round, and the figures that a leaderboard makes of it.

use std::ops::{AddAssign, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::Hindsight;
use crate::stored::{Checked, NUMBER};

/// The counts of one round, or the sums over several. A game leaves at 0 what it does not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// Rounds.
    pub rounds: u64,
    /// Turns played.
    pub turns: u64,
    /// Shots fired at the dodger that have ended.
    pub shots: u64,
    /// Those of them that damaged it.
    pub hits: u64,
    /// The damage that they did. A killing blow counts for what was left.
    pub damage: f64,
    /// Rounds in which the dodger died.
    pub deaths: u64,
    /// The distance to the shooter, summed over turns.
    pub distance: f64,
    /// Times that the dodger hit a wall.
    pub wall_hits: u64,
    /// Goals reached.
    pub goals: u64,
    /// Turns that were left to reach goals in when the dodger died.
    pub forfeited_turns: u64,
    /// Rounds in which the opponent died.
    #[serde(skip_serializing_if = "is_zero")]
    pub kills: u64,
    /// Robocode's points.
    #[serde(skip_serializing_if = "is_zero")]
    pub points: f64,
    /// The opponent's.
    #[serde(skip_serializing_if = "is_zero")]
    pub enemy_points: f64,
}

/// So that a game without them stores what it always has.
fn is_zero<T: Default + PartialEq>(count: &T) -> bool {
    *count == T::default()
}

impl Tally {
    /// Checks a stored tally, which must still be safe to add to.
    pub fn check(&self) -> Checked {
        const TOTAL: RangeInclusive<u64> = 0..=1 << 60;
        crate::check_fields!(self:
            rounds in TOTAL, turns in TOTAL, shots in TOTAL, hits in TOTAL, damage in NUMBER,
            deaths in TOTAL, distance in NUMBER, wall_hits in TOTAL, goals in TOTAL, forfeited_turns in TOTAL,
            kills in TOTAL, points in NUMBER, enemy_points in NUMBER,
        )
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.rounds += other.rounds;
        self.turns += other.turns;
        self.shots += other.shots;
        self.hits += other.hits;
        self.damage += other.damage;
        self.deaths += other.deaths;
        self.distance += other.distance;
        self.wall_hits += other.wall_hits;
        self.goals += other.goals;
        self.forfeited_turns += other.forfeited_turns;
        self.kills += other.kills;
        self.points += other.points;
        self.enemy_points += other.enemy_points;
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |mut sum, tally| {
            sum += tally;
            sum
        })
    }
}

/// How a game's round stands. A batch can tell this much without taking the game out of its block.
#[derive(Clone, Copy, Debug)]
pub struct Summary<'a> {
    /// The counts of the round so far.
    pub tally: Tally,
    /// Whether the coming step's aim will be taken up.
    pub is_aiming: bool,
    /// The learner's shots whose waves ended in the last step.
    pub hindsight: &'a [Hindsight],
}

/// That of a game whose learner does not aim.
impl From<Tally> for Summary<'_> {
    fn from(tally: Tally) -> Self {
        Self { tally, is_aiming: false, hindsight: &[] }
    }
}

/// A figure of the leaderboard. Each is a ratio of two sums, so one method gives all their intervals.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// Its key in a result's cells.
    pub name: &'static str,
    /// The numerator and the denominator.
    pub ratio: fn(&Tally) -> (f64, f64),
    /// Whether a dodger wants more of it.
    pub higher_is_better: bool,
}

impl Measure {
    /// Hits over shots.
    pub const HIT_RATE: Self =
        Self { name: "hit_rate", ratio: |t| (t.hits as f64, t.shots as f64), higher_is_better: false };
    /// Damage over rounds.
    pub const DAMAGE_PER_ROUND: Self =
        Self { name: "damage_per_round", ratio: |t| (t.damage, t.rounds as f64), higher_is_better: false };
    /// The share of rounds that the dodger lived through.
    pub const SURVIVAL: Self = Self {
        name: "survival",
        ratio: |t| (t.rounds as f64 - t.deaths as f64, t.rounds as f64),
        higher_is_better: true,
    };
    /// One's own points over both robots'.
    pub const SCORE_SHARE: Self = Self {
        name: "score_share",
        ratio: |t| (t.points, t.points + t.enemy_points),
        higher_is_better: true,
    };
    /// The distance between the two, over turns.
    pub const MEAN_DISTANCE: Self =
        Self { name: "mean_distance", ratio: |t| (t.distance, t.turns as f64), higher_is_better: true };

    /// The figure for `tally`, or 0 where there is nothing to divide by.
    pub fn of(&self, tally: &Tally) -> f64 {
        let (numerator, denominator) = (self.ratio)(tally);
        if denominator > 0.0 { numerator / denominator } else { 0.0 }
    }
}
