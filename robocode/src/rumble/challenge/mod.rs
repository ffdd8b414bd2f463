//! A challenge: a fixed list of reference robots, in groups, and a way of scoring. The format and the arithmetic
//! are those of RoboRunner, in which the community publishes its scores.

mod file;
mod scoring;

use std::collections::BTreeMap;
use std::slice;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

pub use scoring::Scoring;

use super::figure::{Draws, Figure};

/// What an `.rrc` file says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Challenge {
    /// Its title.
    pub name: String,
    /// How a pairing is scored.
    pub scoring: Scoring,
    /// The length of a battle that it asks for.
    pub rounds: u32,
    /// The battlefield's width and height.
    pub field: [u32; 2],
    /// None is empty.
    pub groups: Vec<Group>,
}

/// Reference robots whose mean score counts as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// It is empty for the robots that are listed outside any group.
    pub name: String,
    /// Their names.
    pub robots: Vec<String>,
}

/// How one agent did in a challenge.
#[derive(Serialize)]
pub struct ChallengeScore<'a> {
    /// The mean over the groups.
    pub score: f64,
    /// The interval of that.
    pub score_ci: [f64; 2],
    /// In the challenge's order.
    pub groups: Vec<GroupScore<'a>>,
}

/// How one agent did against one group.
#[derive(Serialize)]
pub struct GroupScore<'a> {
    /// The group's.
    pub name: &'a str,
    /// The mean over its robots.
    pub score: f64,
    /// The interval of that.
    pub score_ci: [f64; 2],
}

impl Challenge {
    /// Those of all groups, in order.
    pub fn robots(&self) -> impl Iterator<Item = &String> {
        self.groups.iter().flat_map(|group| &group.robots)
    }

    /// Whether only the agent's shooting counts, so that its opponents are the dodgers.
    pub fn measures_guns(&self) -> bool {
        self.scoring == Scoring::BulletDamage
    }

    pub(super) fn score(&self, scores: &Draws<'_>) -> ChallengeScore<'_> {
        let range = self.scoring.range();
        let Figure { value, ci } = self.mean(scores, range);
        let groups = self.groups.iter().map(|group| {
            let Figure { value, ci } = mean_over(slice::from_ref(group), scores, range);
            GroupScore { name: &group.name, score: value, score_ci: ci }
        });
        ChallengeScore { score: value, score_ci: ci, groups: groups.collect() }
    }

    /// The mean over the groups of the mean over each one's robots.
    pub(super) fn mean(&self, draws: &Draws<'_>, range: [f64; 2]) -> Figure {
        mean_over(&self.groups, draws, range)
    }

    /// Fails unless the battles of both would make one score.
    pub(super) fn check_alike(&self, other: &Self) -> anyhow::Result<()> {
        let (ours, theirs) = (self.scoring.keyword(), other.scoring.keyword());
        ensure!(ours == theirs, "one is scored by {ours}, and another by {theirs}");
        let (ours, theirs) = (self.field, other.field);
        ensure!(ours == theirs, "one has a battlefield of {ours:?}, and another of {theirs:?}");
        ensure!(self.groups == other.groups, "their challenges differ in their groups or reference robots");
        Ok(())
    }
}

/// A robot with no `draws` is left out, and so is a group of only such robots.
fn mean_over(groups: &[Group], draws: &Draws<'_>, range: [f64; 2]) -> Figure {
    // A robot that is listed twice counts twice, but its battles are no more independent for that.
    let mut weights: BTreeMap<&str, f64> = BTreeMap::new();
    for group in groups {
        let met: Vec<_> = group.robots.iter().filter(|robot| draws.contains_key(robot.as_str())).collect();
        for robot in &met {
            *weights.entry(robot).or_default() += 1.0 / met.len() as f64;
        }
    }
    let strata: Vec<_> = weights.into_iter().map(|(robot, weight)| (weight, &draws[robot][..])).collect();
    Figure::of_strata(&strata, range)
}
