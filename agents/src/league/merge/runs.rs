//! Which run of a merged result each cell belongs to.
//!
//! Each run of each result is a part. Parts of one name and seed that fit each other are joined:
//! first those that are known to be of one run, then those that only might be. If that would join
//! two that do not fit, then some part could be of either, and the merge is refused.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use serde_json::Value;

use super::Clash;
use crate::league::identity::OWN;
use crate::league::{Cell, Leaderboard, LeagueError};

/// Some or all of the cells of one run.
struct Part {
    /// The place of the result that it is from.
    origin: usize,
    identity: Option<String>,
    /// That as it was written, if it was.
    stored: Option<String>,
    /// By variant and shooter, each with its place among all cells that were given.
    cells: BTreeMap<(String, String), (usize, Cell)>,
}

/// Puts the cells of `results` into `merged` in the order given, each numbered by its run.
pub(super) fn gather(merged: &mut Leaderboard, results: Vec<Leaderboard>) -> Result<(), Clash> {
    let mut runs = Vec::new();
    for ((agent, seed), parts) in parts(results) {
        let origins: Vec<_> = parts.iter().map(|part| part.origin).collect();
        let joined = join(parts, Part::is_known_to_fit).and_then(|parts| join(parts, Part::fits));
        let Some(joined) = joined else {
            return Err(Clash::new(origins, LeagueError::AmbiguousRuns { agent, seed }));
        };
        runs.extend(joined.into_iter().map(|part| (agent.clone(), part)));
    }
    runs.sort_by_cached_key(|(_, part)| part.cells.values().map(|(place, _)| *place).min());

    let mut counts: HashMap<String, u32> = HashMap::new();
    let mut cells = Vec::new();
    for (agent, part) in runs {
        let count = counts.entry(agent.clone()).or_default();
        let run = *count;
        *count += 1;
        merged.identities.extend(part.stored.map(|identity| ((agent, run), identity)));
        cells.extend(part.cells.into_values().map(|(place, cell)| (place, Cell { run, ..cell })));
    }
    cells.sort_by_key(|(place, _)| *place);
    merged.cells = cells.into_iter().map(|(_, cell)| cell).collect();
    Ok(())
}

/// The parts of each agent and seed.
fn parts(results: Vec<Leaderboard>) -> BTreeMap<(String, u64), Vec<Part>> {
    let mut groups: BTreeMap<_, Vec<Part>> = BTreeMap::new();
    let mut places = 0..;
    for (origin, mut result) in results.into_iter().enumerate() {
        let mut own = BTreeMap::new();
        for (cell, place) in mem::take(&mut result.cells).into_iter().zip(&mut places) {
            let part = own.entry((cell.agent.clone(), cell.seed, cell.run)).or_insert_with(|| {
                let identity = result.known_agent(&cell.agent, cell.run);
                let stored = result.identity(&cell.agent, cell.run).map(String::from);
                Part { origin, identity, stored, cells: BTreeMap::new() }
            });
            part.cells.insert((cell.variant.clone(), cell.shooter.clone()), (place, cell));
        }
        for ((agent, seed, _), part) in own {
            groups.entry((agent, seed)).or_default().push(part);
        }
    }
    groups
}

/// Joins the parts that are `linked`, directly or through others. `None` if two of those do not fit.
fn join(mut parts: Vec<Part>, linked: fn(&Part, &Part) -> bool) -> Option<Vec<Part>> {
    let mut joined = Vec::new();
    while let Some(first) = parts.pop() {
        let mut family = vec![first];
        let mut searched = 0;
        while let Some(member) = family.get(searched) {
            let relatives: Vec<_> = parts.extract_if(.., |part| linked(member, part)).collect();
            family.extend(relatives);
            searched += 1;
        }
        let mut whole = family.pop()?;
        for part in family {
            if !whole.fits(&part) {
                return None;
            }
            whole.absorb(part);
        }
        joined.push(whole);
    }
    Some(joined)
}

impl Part {
    /// Whether nothing speaks against the two being of one run.
    fn fits(&self, other: &Self) -> bool {
        let differ_in_identity = matches!((&self.identity, &other.identity), (Some(a), Some(b)) if a != b);
        let agree = |(ours, theirs): (&Cell, &Cell)| {
            theirs.battles.iter().all(|one| ours.battle(one.battle).is_none_or(|own| own.is_same_as(one)))
        };
        !differ_in_identity && self.shared_cells(other).all(agree) && self.has_the_starts_of(other)
    }

    /// Whether they fit, and their identity or a battle that both have shows that they are of one run.
    fn is_known_to_fit(&self, other: &Self) -> bool {
        let share_a_battle = |(ours, theirs): (&Cell, &Cell)| {
            theirs.battles.iter().any(|one| ours.tally_of(one.battle).is_some())
        };
        let share_an_identity =
            self.identity.as_ref().is_some_and(|identity| identity != OWN) && self.identity == other.identity;
        self.fits(other) && (share_an_identity || self.shared_cells(other).any(share_a_battle))
    }

    /// Our cell and theirs, wherever both met the same shooter in the same variant.
    fn shared_cells<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Cell, &'a Cell)> {
        other.cells.iter().filter_map(|(fixture, (_, theirs))| Some((&self.cells.get(fixture)?.1, theirs)))
    }

    /// Whether both played each variant under the same config key `run`, which moves every start.
    fn has_the_starts_of(&self, other: &Self) -> bool {
        let agree = |(variant, _): &(String, String)| {
            self.run_key(variant).zip(other.run_key(variant)).is_none_or(|(ours, theirs)| ours == theirs)
        };
        other.cells.keys().all(agree)
    }

    /// The earliest results do not have it.
    fn run_key(&self, variant: &str) -> Option<&Value> {
        let (_, cell) = self.cells.values().find(|(_, cell)| cell.variant == variant)?;
        cell.settings.get("run")
    }

    fn absorb(&mut self, other: Self) {
        self.identity = self.identity.take().or(other.identity);
        self.stored = self.stored.take().max(other.stored);
        for (fixture, (place, cell)) in other.cells {
            if let Some((known_place, known)) = self.cells.get_mut(&fixture) {
                *known_place = place.min(*known_place);
                known.join(cell);
            } else {
                self.cells.insert(fixture, (place, cell));
            }
        }
    }
}
