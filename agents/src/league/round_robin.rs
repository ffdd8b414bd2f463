//! Robots that have all met each other, from both seats.

use std::collections::{HashMap, HashSet};

use sidestep_core::{Game, Tally};

use super::{Cell, Pool};
use crate::versus::Versus;

/// Whether the `agents` of `game` are also its `opponents`.
pub(super) fn is_round_robin<'a>(
    game: &str,
    agents: impl Iterator<Item = &'a str>,
    opponents: impl Iterator<Item = &'a str>,
) -> bool {
    if game != Versus::NAME {
        return false;
    }
    let agents: HashSet<_> = agents.collect();
    agents.len() > 1 && agents == opponents.collect()
}

/// The runs of each of `pools`, with the same starts from the other seat added to each battle. None
/// unless every robot has met every other.
pub(super) fn from_both_seats(game: &str, pools: &[Pool<'_>]) -> Option<Vec<Vec<Cell>>> {
    let grid: HashMap<_, _> =
        pools.iter().map(|pool| ((pool.variant, pool.agent, pool.shooter), pool)).collect();
    let robots: HashSet<_> = pools.iter().map(|pool| pool.agent).collect();
    let has_met_all = |pool: &Pool<'_>| {
        robots
            .iter()
            .all(|&other| other == pool.agent || grid.contains_key(&(pool.variant, pool.agent, other)))
    };
    let names = (pools.iter().map(|pool| pool.agent), pools.iter().map(|pool| pool.shooter));
    if !(is_round_robin(game, names.0, names.1) && pools.iter().all(has_met_all)) {
        return None;
    }
    let joined = |pool: &Pool<'_>| {
        let reverse = grid.get(&(pool.variant, pool.shooter, pool.agent))?;
        Some(pool.runs.iter().map(|&cell| with_reverse(cell.clone(), reverse)).collect())
    };
    pools.iter().map(joined).collect()
}

fn with_reverse(mut cell: Cell, reverse: &Pool<'_>) -> Cell {
    let Some(theirs) = reverse.runs.iter().find(|theirs| theirs.seed == cell.seed) else { return cell };
    for battle in &mut cell.battles {
        let Tally { rounds, deaths, kills, points, enemy_points, .. } =
            theirs.tally_of(battle.battle).unwrap_or_default();
        // The rest of a tally tells of the first seat alone.
        battle.tally += Tally {
            rounds,
            deaths: kills,
            kills: deaths,
            points: enemy_points,
            enemy_points: points,
            ..Tally::default()
        };
    }
    cell
}
