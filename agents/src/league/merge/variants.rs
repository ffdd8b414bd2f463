//! Which variant of a merged result each cell belongs to.
//!
//! The result with the most variants lays them out. Another's variant joins its namesake. Without
//! one, each of its guns goes to the like variant that has that gun.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use serde_json::Value;
use sidestep_core::config::{Settings, Spec};

use super::{Clash, alike};
use crate::league::cell::AGENT_KEYS;
use crate::league::{Leaderboard, LeagueError, Variant, distinct, opponent_key};
use crate::record::PLAIN;

/// Besides [`AGENT_KEYS`], the keys that change nothing in how hard a shooter is to dodge.
const FREE_KEYS: [&str; 6] = ["shooter", "dodger", "opponent", "reward", "episode", "run"];

/// The place of the result whose variants the others join. Of equals, their names choose.
pub(super) fn widest(results: &[Leaderboard]) -> Option<usize> {
    (0..results.len()).min_by_key(|&index| {
        let names: Vec<_> = results[index].variants.iter().map(|variant| variant.name.as_str()).collect();
        (Reverse(names.len()), is_plain(&results[index]), names)
    })
}

/// Whether it was played without a suite, so that its variant's name means nothing.
fn is_plain(result: &Leaderboard) -> bool {
    matches!(&result.variants[..], [only] if only.name == PLAIN)
}

/// The variants of the `widest` of `results`, with the shooters of all. Cells are renamed to match.
pub(super) fn unite(widest: usize, results: &mut [Leaderboard]) -> Result<Vec<Variant>, Clash> {
    let layout = results[widest].variants.clone();
    let homes = Homes::new(&layout, results);
    let mut united: Vec<_> =
        layout.iter().map(|variant| United::new(&variant.name, variant, widest)).collect();
    for (index, result) in results.iter_mut().enumerate() {
        let moves = homes.moves(result).map_err(|problem| Clash::new([widest, index], problem))?;
        for Move { variant, shooter, home } in &moves {
            let place = united.iter().position(|known| known.variant.name == *home).unwrap_or(united.len());
            if place == united.len() {
                united.push(United::new(home, variant, index));
            }
            united[place].enlist(variant, shooter, index)?;
        }
        let new_name =
            |Move { variant, shooter, home }| ((variant.name.clone(), shooter.into()), home.into());
        let new_names: HashMap<(String, String), String> = moves.into_iter().map(new_name).collect();
        for cell in &mut result.cells {
            if let Some(name) = new_names.get(&(cell.variant.clone(), cell.shooter.clone())) {
                cell.variant.clone_from(name);
            }
        }
    }
    Ok(united.into_iter().map(United::finish).collect())
}

/// The cells of one result's `variant` against `shooter` go to the variant that is named `home`.
struct Move<'a> {
    variant: &'a Variant,
    shooter: &'a str,
    home: &'a str,
}

/// The variants that cells can go to.
struct Homes<'a> {
    layout: &'a [Variant],
    /// Each variant's name with each shooter that some result met under that name.
    met: BTreeSet<(&'a str, String)>,
}

impl<'a> Homes<'a> {
    fn new(layout: &'a [Variant], results: &[Leaderboard]) -> Self {
        let mut homes = Self { layout, met: BTreeSet::new() };
        for result in results {
            for variant in &result.variants {
                if let Some(home) = homes.namesake(result, variant) {
                    let shooters = played(result, variant).into_iter();
                    homes.met.extend(shooters.map(|shooter| (home, shooter.to_owned())));
                }
            }
        }
        homes
    }

    /// Where each shooter of each variant of `result` goes. No two may go to one place.
    fn moves<'r>(&'r self, result: &'r Leaderboard) -> Result<Vec<Move<'r>>, LeagueError> {
        let mut moves = Vec::new();
        let mut origins = HashMap::new();
        for variant in &result.variants {
            let namesake = self.namesake(result, variant);
            // A shooter that is listed but was never met stays listed, if there is no doubt where.
            let listed =
                variant.shooters().into_iter().filter(|_| namesake.is_some() || self.layout.len() == 1);
            for shooter in distinct(listed.chain(played(result, variant))) {
                let home = namesake.map_or_else(|| self.by_gun(variant, shooter), Ok)?;
                if let Some(first) = origins.insert((home, shooter), &variant.name) {
                    return Err(LeagueError::Ambiguous {
                        first: first.clone(),
                        second: variant.name.clone(),
                    });
                }
                moves.push(Move { variant, shooter, home });
            }
        }
        Ok(moves)
    }

    fn namesake(&self, result: &Leaderboard, variant: &Variant) -> Option<&'a str> {
        let mut names = self.layout.iter().map(|home| home.name.as_str());
        names.find(|&name| name == variant.name && !is_plain(result))
    }

    /// The name of the variant that takes the cells of `variant` against `shooter`. If several
    /// are like it and none has that gun, the cells stay in a variant of their own.
    fn by_gun<'v>(&'v self, variant: &'v Variant, shooter: &str) -> Result<&'v str, LeagueError> {
        let mut homes: Vec<_> = self.layout.iter().collect();
        homes.retain(|home| same_game(&home.config, &variant.config).is_ok());
        if homes.is_empty() {
            // It fails to join this one, with the key that differs.
            return Ok(&self.layout[0].name);
        }
        if homes.len() > 1 {
            homes.retain(|home| self.met.contains(&(home.name.as_str(), shooter.to_owned())));
        }
        let twins: Vec<_> = homes.iter().filter(|home| is_twin(&home.config, &variant.config)).collect();
        match (&homes[..], &twins[..]) {
            ([], _) => Ok(&variant.name),
            ([home], _) | (_, &[home]) => Ok(&home.name),
            ([first, second, ..], _) => {
                let [first, second] = [first, second].map(|home| home.name.clone());
                Err(LeagueError::TwoHomes { shooter: shooter.into(), first, second })
            }
        }
    }
}

/// The shooters that `result` has cells against in `variant`.
fn played<'a>(result: &'a Leaderboard, variant: &Variant) -> Vec<&'a str> {
    let cells = result.cells.iter().filter(|cell| cell.variant == variant.name);
    distinct(cells.map(|cell| cell.shooter.as_str()))
}

/// A variant of the merged result, while its shooters are being gathered.
struct United {
    variant: Variant,
    /// The place of the result that its config is from.
    origin: usize,
    entries: Vec<String>,
    /// By a shooter's name: its gun, and the place of the result that first had it.
    guns: HashMap<String, (String, usize)>,
}

impl United {
    fn new(name: &str, like: &Variant, origin: usize) -> Self {
        let variant = Variant { name: name.into(), config: like.config.clone() };
        Self { variant, origin, entries: Vec::new(), guns: HashMap::new() }
    }

    /// Lists a `shooter` of `variant`, which is of the result at the place `origin`.
    fn enlist(&mut self, variant: &Variant, shooter: &str, origin: usize) -> Result<(), Clash> {
        same_game(&self.variant.config, &variant.config)
            .map_err(|problem| Clash::new([self.origin, origin], problem))?;
        // A Java robot is in no config.
        let Some(entry) = variant.entry_of(shooter) else { return Ok(()) };
        let gun = Spec::split_label(entry).1;
        let (known, known_origin) = self.guns.entry(shooter.into()).or_insert_with(|| {
            self.entries.push(entry.into());
            (gun.into(), origin)
        });
        if known == gun {
            return Ok(());
        }
        let problem =
            LeagueError::TwoGuns { label: shooter.into(), first: known.clone(), second: gun.into() };
        Err(Clash::new([*known_origin, origin], problem))
    }

    fn finish(mut self) -> Variant {
        self.variant.config.set(opponent_key(&self.variant.config), self.entries);
        self.variant
    }
}

fn same_game(ours: &Settings, theirs: &Settings) -> Result<(), LeagueError> {
    ours.iter()
        .filter(|(key, _)| !AGENT_KEYS.contains(key) && !FREE_KEYS.contains(key))
        .try_for_each(|(key, value)| alike(key, value, theirs.get(key).unwrap_or(&Value::Null)))
}

/// Whether two configs differ in their shooters at most.
fn is_twin(ours: &Settings, theirs: &Settings) -> bool {
    ours.iter().all(|(key, value)| key == opponent_key(ours) || theirs.get(key) == Some(value))
}
