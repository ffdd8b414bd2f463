//! A cell as the leaderboard shows it, with its runs pooled.

use sidestep_core::{Measure, Tally};

use super::{ByRound, Cell, distinct};

/// All the runs of one agent against one shooter: a cell as the leaderboard shows it.
#[derive(Clone, Debug)]
pub struct Pool<'a> {
    /// The agent's name.
    pub agent: &'a str,
    /// The shooter's.
    pub shooter: &'a str,
    /// The variant's.
    pub variant: &'a str,
    /// A cell for each run.
    pub runs: Vec<&'a Cell>,
    /// A number for each run. Two have the same if they are known to be of one player, on other starts.
    pub(super) training_seeds: Vec<u32>,
}

impl Pool<'_> {
    /// The sums over all battles.
    pub fn tally(&self) -> Tally {
        self.runs.iter().flat_map(|cell| &cell.battles).map(|battle| battle.tally).sum()
    }

    /// How many battles there were.
    pub fn battles(&self) -> usize {
        self.runs.iter().map(|cell| cell.battles.len()).sum()
    }

    /// How many different players its runs may be of.
    pub fn players(&self) -> usize {
        distinct(&self.training_seeds).len()
    }

    /// The shots and hits of each round.
    pub fn by_round(&self) -> ByRound {
        let mut sum = ByRound::default();
        self.runs.iter().for_each(|cell| sum.add(&cell.by_round));
        sum
    }

    /// Its figure of `measure`. A cell with no shots has no hit rate.
    pub fn figure(&self, measure: &Measure) -> Option<f64> {
        figure(measure, &self.tally())
    }
}

/// The figure of `measure` for `tally`. Two robots that have no points share them equally, as in the rumble.
pub(super) fn figure(measure: &Measure, tally: &Tally) -> Option<f64> {
    match (measure.ratio)(tally) {
        (numerator, denominator) if denominator > 0.0 => Some(numerator / denominator),
        _ => (measure.name == Measure::SCORE_SHARE.name).then_some(0.5),
    }
}
