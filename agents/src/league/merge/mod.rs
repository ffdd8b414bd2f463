//! Several results as one leaderboard.
//!
//! Each cell is first given its variant, then its players' names, then its run. All are decided from all
//! results at once, so that their order decides nothing.

mod names;
mod runs;
mod variants;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Leaderboard, LeagueError, Timing};

impl Leaderboard {
    /// One leaderboard of all `results`, which must be of one game. Their order is that of the
    /// cells, and has no other effect.
    ///
    /// Players of one name that differ in [identity](Self::identify) get a name each, unless they are
    /// training seeds. Cells of one name and seed then belong to one run, unless they differ in identity
    /// or disagree about a battle. So the parts of a league that was spread over machines come
    /// together again, and a battle that is given twice counts once. Other runs of that name are
    /// pooled. A part that could be of either of two runs is refused.
    pub fn merge(results: impl IntoIterator<Item = Self>) -> Result<Self, LeagueError> {
        merge(results.into_iter().collect()).map_err(|clash| *clash.problem)
    }

    /// The same for results that have names, such as their files'. An error names those at fault.
    pub fn merge_named(results: impl IntoIterator<Item = (String, Self)>) -> Result<Self, LeagueError> {
        const MOST_NAMED: usize = 6;
        let (names, results): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        merge(results).map_err(|Clash { among, problem }| {
            let mut named: Vec<_> =
                among.iter().take(MOST_NAMED).map(|&index| names[index].as_str()).collect();
            named.extend((among.len() > MOST_NAMED).then_some("others"));
            if named.is_empty() {
                *problem
            } else {
                LeagueError::Among { results: named.join(" and "), problem }
            }
        })
    }
}

/// Why results do not merge, and the places of those that it is about.
struct Clash {
    among: BTreeSet<usize>,
    problem: Box<LeagueError>,
}

impl Clash {
    fn new(among: impl IntoIterator<Item = usize>, problem: LeagueError) -> Self {
        Self { among: among.into_iter().collect(), problem: Box::new(problem) }
    }
}

fn merge(mut results: Vec<Leaderboard>) -> Result<Leaderboard, Clash> {
    let widest = variants::widest(&results).ok_or(Clash::new([], LeagueError::NoResults))?;
    let mut merged = results[widest].blank();
    for (index, result) in results.iter().enumerate() {
        alike("game", &json!(merged.game), &json!(result.game))
            .and_then(|()| alike("engine", &json!(merged.engine), &json!(result.engine)))
            .map_err(|problem| Clash::new([widest, index], problem))?;
    }
    merged.variants = variants::unite(widest, &mut results)?;
    names::part(&mut merged, &mut results);
    names::check_own_guns(&merged, &results)?;
    merged.timing = mean_timing(&results);
    if let [only] = &merged.variants[..] {
        merged.config = only.config.clone();
    }
    runs::gather(&mut merged, results)?;
    Ok(merged)
}

fn alike(key: &str, first: &Value, second: &Value) -> Result<(), LeagueError> {
    if first == second {
        return Ok(());
    }
    // A value can be a whole map or a list of weapons, so this shows the part in which the two first differ.
    let (first, second) = (first.to_string(), second.to_string());
    let skipped = first.chars().zip(second.chars()).take_while(|(a, b)| a == b).count().saturating_sub(60);
    let cut = if skipped > 0 { "…" } else { "" };
    let shown = |text: &str| cut.chars().chain(text.chars().skip(skipped).take(80)).collect();
    Err(LeagueError::Unlike { key: key.into(), first: shown(&first), second: shown(&second) })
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
