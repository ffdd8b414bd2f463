//! RoboRunner's five ways of scoring a pairing.

use std::str::FromStr;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::rumble::figure::mean;
use crate::rumble::{Battle, Counts};

/// What a challenge's score is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Scoring {
    /// The agent's share of the points.
    PercentScore,
    /// The damage that it deals in a round.
    BulletDamage,
    /// Its share of the wins.
    SurvivalFirsts,
    /// Its share of the points for outliving the enemy.
    SurvivalScore,
    /// 100 less the damage that it takes in a round.
    MovementChallenge,
}

/// In the order in which RoboRunner looks for them.
const KEYWORDS: [(&str, Scoring); 6] = [
    ("PERCENT_SCORE", Scoring::PercentScore),
    ("BULLET_DAMAGE", Scoring::BulletDamage),
    ("SURVIVAL_FIRSTS", Scoring::SurvivalFirsts),
    ("SURVIVAL_SCORE", Scoring::SurvivalScore),
    ("MOVEMENT_CHALLENGE", Scoring::MovementChallenge),
    ("ENERGY_CONSERVED", Scoring::MovementChallenge),
];

impl FromStr for Scoring {
    type Err = anyhow::Error;

    /// The keyword may stand anywhere in the `line`, as in `AVERAGE_BULLET_DAMAGE`.
    fn from_str(line: &str) -> anyhow::Result<Self> {
        let typed = line.to_uppercase();
        let found = KEYWORDS.into_iter().find(|(keyword, _)| typed.contains(keyword));
        found.map(|(_, scoring)| scoring).with_context(|| {
            format!(
                "`{line:.80}` is no way of scoring; allowed: {}",
                KEYWORDS.map(|known| known.0).join(", ")
            )
        })
    }
}

impl Scoring {
    /// What a file calls it.
    pub fn keyword(self) -> &'static str {
        KEYWORDS.into_iter().find(|known| known.1 == self).expect("each is listed").0
    }

    /// What its score is, in words.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::PercentScore => "the agent's share of both robots' points, in percent",
            Self::BulletDamage => "the bullet damage that the agent deals in a round",
            Self::SurvivalFirsts => "the agent's share of both robots' wins, in percent",
            Self::SurvivalScore => "the agent's share of both robots' points for survival, in percent",
            Self::MovementChallenge => "100 less the bullet damage that the agent takes in a round",
        }
    }

    /// Where scores lie. A robot gains energy by its hits, so it can take more than 100 damage in a round.
    pub(in crate::rumble) fn range(self) -> [f64; 2] {
        match self {
            Self::BulletDamage => [0.0, f64::INFINITY],
            Self::MovementChallenge => [f64::NEG_INFINITY, 100.0],
            Self::PercentScore | Self::SurvivalFirsts | Self::SurvivalScore => [0.0, 100.0],
        }
    }

    /// A draw for each of one pairing's `battles`, whose mean is its score.
    ///
    /// That score is a ratio of sums over the battles, and not the mean of their ratios. So a draw is the score,
    /// moved by that battle's first-order share of its error.
    pub(in crate::rumble) fn draws(self, battles: &[&Battle], rounds: f64) -> Vec<f64> {
        let (above, below): (Vec<_>, Vec<_>) =
            battles.iter().map(|battle| self.ratio(&battle.counts, rounds)).unzip();
        let scale = mean(&below);
        if scale == 0.0 {
            // Neither robot has anything to share, so they are even.
            return vec![50.0; battles.len()];
        }
        let score = mean(&above) / scale;
        above.iter().zip(below).map(|(above, below)| score + (above - score * below) / scale).collect()
    }

    /// The numerator and the denominator.
    fn ratio(self, counts: &Counts, rounds: f64) -> (f64, f64) {
        let share = |[own, other]: [f64; 2]| (100.0 * own, own + other);
        match self {
            Self::PercentScore => share(counts.points),
            Self::BulletDamage => (counts.damage[0], rounds),
            Self::SurvivalFirsts => share(counts.wins.map(f64::from)),
            Self::SurvivalScore => share(counts.survival_points.unwrap_or_default()),
            Self::MovementChallenge => (100.0 * rounds - counts.damage[1], rounds),
        }
    }
}
