//! Several results as one leaderboard.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sidestep_core::config::Settings;

use super::cell::AGENT_KEYS;
use super::leaderboard::distinct;
use super::{Battle, Cell, Leaderboard, LeagueError, Timing, Variant};

/// Besides [`AGENT_KEYS`], the keys that change nothing in how hard a shooter is to dodge.
const FREE_KEYS: [&str; 4] = ["shooter", "reward", "episode", "run"];

impl Leaderboard {
    /// One leaderboard of all `results`, which must be of one game.
    ///
    /// Cells of one name and seed belong to one run, unless they disagree about a battle. So the
    /// parts of a league that was spread over machines come together again, and a battle that is
    /// given twice counts once. Other runs of that name are pooled.
    pub fn merge(results: impl IntoIterator<Item = Self>) -> Result<Self, LeagueError> {
        let results: Vec<_> = results.into_iter().collect();
        let widest = results.iter().rev().max_by_key(|result| result.variants.len());
        let widest = widest.ok_or(LeagueError::NoResults)?;
        let mut merged = Self { cells: Vec::new(), timing: mean_timing(&results), ..widest.clone() };
        for result in results {
            merged.take_in(result)?;
        }
        if let [only] = &merged.variants[..] {
            merged.config = only.config.clone();
        }
        Ok(merged)
    }

    fn take_in(&mut self, other: Self) -> Result<(), LeagueError> {
        alike("game", &json!(self.game), &json!(other.game))?;
        alike("engine", &json!(self.engine), &json!(other.engine))?;
        let (mut names, mut places) = (BTreeMap::new(), BTreeMap::new());
        for variant in &other.variants {
            let index = self.counterpart(variant)?;
            for shooter in variant.shooters() {
                if let Some(first) = places.insert((index, shooter), &variant.name) {
                    return Err(LeagueError::Ambiguous {
                        first: first.clone(),
                        second: variant.name.clone(),
                    });
                }
            }
            let ours = &mut self.variants[index];
            let shooters = json!(distinct(ours.shooters().into_iter().chain(variant.shooters())));
            ours.config.set("shooter", shooters);
            names.insert(&variant.name, ours.name.clone());
        }
        let renamed = |cell: &Cell| Cell { variant: names[&cell.variant].clone(), ..cell.clone() };
        for (agent, run) in distinct(other.cells.iter().map(|cell| (&cell.agent, cell.run))) {
            let own = other.cells.iter().filter(|cell| cell.agent == *agent && cell.run == run);
            let cells: Vec<_> = own.map(renamed).collect();
            let run = self.run_for(agent, &cells);
            cells.into_iter().for_each(|cell| self.add(Cell { run, ..cell }));
        }
        Ok(())
    }

    /// Which of our variants is the same game as `variant`, whatever it is called.
    fn counterpart(&self, variant: &Variant) -> Result<usize, LeagueError> {
        let namesake = self.variants.iter().position(|ours| ours.name == variant.name);
        let same = |index: &usize| same_game(&self.variants[*index].config, &variant.config).is_ok();
        let lacking = |index: &usize| {
            let ours = self.variants[*index].shooters();
            variant.shooters().iter().filter(|shooter| !ours.contains(shooter)).count()
        };
        let likest = (0..self.variants.len()).filter(same).min_by_key(lacking);
        let nearest = namesake.or(likest).unwrap_or(0);
        same_game(&self.variants[nearest].config, &variant.config).map(|()| nearest)
    }

    /// The first run of `agent` that `cells` could be more of. If there is none, that is a new one.
    fn run_for(&self, agent: &str, cells: &[Cell]) -> u32 {
        let fits = |run: &u32| {
            let mut known = self.cells.iter().filter(|known| known.agent == agent && known.run == *run);
            known.all(|known| cells.iter().all(|cell| agree(known, cell)))
        };
        (0..).find(fits).expect("an unused run fits anything")
    }
}

fn agree(known: &Cell, cell: &Cell) -> bool {
    let same = |battle: &Battle| known.tally_of(battle.battle).is_none_or(|tally| tally == battle.tally);
    known.seed == cell.seed && (!known.same_fixture(cell) || cell.battles.iter().all(same))
}

fn same_game(ours: &Settings, theirs: &Settings) -> Result<(), LeagueError> {
    ours.iter()
        .filter(|(key, _)| !AGENT_KEYS.contains(key) && !FREE_KEYS.contains(key))
        .try_for_each(|(key, value)| alike(key, value, theirs.get(key).unwrap_or(&Value::Null)))
}

fn alike(key: &str, first: &Value, second: &Value) -> Result<(), LeagueError> {
    // A value can be a whole map.
    let shown = |value: &Value| format!("{:.80}", value.to_string());
    if first == second {
        return Ok(());
    }
    Err(LeagueError::Unlike { key: key.into(), first: shown(first), second: shown(second) })
}

fn mean_timing(results: &[Leaderboard]) -> Timing {
    let mut times: BTreeMap<&String, Vec<f64>> = BTreeMap::new();
    for (agent, time) in results.iter().flat_map(|result| &result.timing.microseconds_per_decision) {
        times.entry(agent).or_default().push(*time);
    }
    let mean =
        |(agent, times): (&String, Vec<f64>)| (agent.clone(), times.iter().sum::<f64>() / times.len() as f64);
    Timing {
        seconds: results.iter().map(|result| result.timing.seconds).sum(),
        microseconds_per_decision: times.into_iter().map(mean).collect(),
    }
}
