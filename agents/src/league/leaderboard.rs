//! The result of a league: its cells, and what they were played under.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sidestep_core::config::Settings;
use sidestep_core::{Game, Measure, Tally};

use super::estimate::Sample;
use super::{ByRound, Cell, Estimate};
use crate::record::About;

/// The result of a league. It serialises as the document that `eval --json` prints.
#[derive(Clone, Debug)]
pub struct Leaderboard {
    /// The game's name.
    pub game: &'static str,
    /// The game's figures, of which the first ranks.
    pub measures: &'static [Measure],
    /// What played the battles: `sidestep`, or a real engine.
    pub engine: String,
    /// The config, or under a suite the keys that its variants start from.
    pub config: Settings,
    /// The variants of the config. Without a suite there is one.
    pub variants: Vec<Variant>,
    /// All that depends on the clock.
    pub timing: Timing,
    pub(super) cells: Vec<Cell>,
}

/// One named config of a league.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// Its name.
    pub name: String,
    /// All its keys.
    pub config: Settings,
}

/// How long things took.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    /// The whole league.
    pub seconds: f64,
    /// The mean of each agent that was timed.
    pub microseconds_per_decision: BTreeMap<String, f64>,
}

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
}

impl Leaderboard {
    pub(super) fn new<G: Game>(config: Settings, variants: Vec<Variant>, timing: Timing) -> Self {
        let engine = "sidestep".into();
        Self { game: G::NAME, measures: G::MEASURES, engine, config, variants, timing, cells: Vec::new() }
    }

    /// Every run of every agent against every shooter.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cell that a recorded round was counted in. A merge may have renamed its variant.
    pub fn cell_of(&self, about: &About) -> Option<&Cell> {
        let played = |cell: &&Cell| {
            (&cell.agent, &cell.shooter, cell.seed) == (&about.agent, &about.shooter, about.seed)
                && cell.tally_of(about.battle) == Some(about.battle_tally)
        };
        self.cells.iter().filter(played).min_by_key(|cell| cell.variant != about.variant)
    }

    /// The cells with their runs pooled, in the order played.
    pub fn pools(&self) -> Vec<Pool<'_>> {
        let mut pools: Vec<Pool<'_>> = Vec::new();
        let mut places = BTreeMap::new();
        for cell in &self.cells {
            let Cell { agent, shooter, variant, .. } = cell;
            let place = *places.entry((agent, variant, shooter)).or_insert_with(|| {
                pools.push(Pool { agent, shooter, variant, runs: Vec::new() });
                pools.len() - 1
            });
            pools[place].runs.push(cell);
        }
        pools
    }

    pub(super) fn add(&mut self, cell: Cell) {
        let same = |known: &&mut Cell| {
            known.agent == cell.agent && known.run == cell.run && known.same_fixture(&cell)
        };
        match self.cells.iter_mut().rev().find(same) {
            Some(known) => known.join(cell),
            None => self.cells.push(cell),
        }
    }
}

impl Variant {
    /// The shooters of its config, each once.
    pub(super) fn shooters(&self) -> Vec<&str> {
        let names = self.config.get("shooter").and_then(Value::as_array);
        distinct(names.into_iter().flatten().filter_map(Value::as_str))
    }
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

    /// The shots and hits of each round.
    pub fn by_round(&self) -> ByRound {
        let mut sum = ByRound::default();
        self.runs.iter().for_each(|cell| sum.add(&cell.by_round));
        sum
    }

    /// The hit rate or the ranking figure, with its interval.
    pub fn estimate(&self, measure: &Measure) -> Estimate {
        Sample::new(measure, &[self]).estimate()
    }
}

/// Each of `items` once, in the order that they first come.
pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}
