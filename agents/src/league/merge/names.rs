//! A name for each player of a merged result, where several have one.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;

use serde_json::Value;
use sidestep_core::Game;
use sidestep_core::config::Spec;

use super::Clash;
use crate::league::identity::{OWN, without_weights};
use crate::league::leaderboard::NATIVE;
use crate::league::{Battle, Leaderboard, LeagueError, Namesakes, name_of, opponent_key};
use crate::versus::Versus;

/// Renames the players of `results` that differ from a namesake, and lists the shooters in `merged`.
pub(super) fn part(merged: &mut Leaderboard, results: &mut [Leaderboard]) {
    // A robot plays from both seats, and must have one name in both.
    let shooters_side = usize::from(merged.game != Versus::NAME);
    let mut sides: [Namesakes; 2] = Default::default();
    for result in results.iter() {
        for ((agent, _), identity) in agents(result) {
            sides[0].add(&agent, &without_weights(&agent, identity.as_deref().unwrap_or(OWN)));
        }
        for (shooter, identity) in shooters(result) {
            if let Some(identity) = identity {
                sides[shooters_side].add(&shooter, &without_weights(&shooter, &identity));
            }
        }
    }
    let mut new_names: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for result in results {
        rename_agents(result, &sides[0]);
        for (old, new) in rename_shooters(result, &sides[shooters_side]) {
            new_names.entry(old).or_default().insert(new);
        }
        for (shooter, identity) in mem::take(&mut result.shooter_identities) {
            let known = merged.shooter_identities.entry(shooter).or_insert_with(|| identity.clone());
            if known == OWN {
                *known = identity;
            }
        }
    }
    for variant in &mut merged.variants {
        let mut entries: Vec<String> = Vec::new();
        for entry in variant.entries().flat_map(|entry| relabelled(entry, &new_names)) {
            entries.extend((!entries.contains(&entry)).then_some(entry));
        }
        variant.config.set(opponent_key(&variant.config), entries);
    }
}

/// The identity of each run of each agent.
fn agents(result: &Leaderboard) -> BTreeMap<(String, u32), Option<String>> {
    let runs: BTreeSet<_> = result.cells.iter().map(|cell| (&cell.agent, cell.run)).collect();
    runs.into_iter().map(|(agent, run)| ((agent.clone(), run), result.known_agent(agent, run))).collect()
}

/// The identity of each shooter. One that has none is taken for its namesake.
fn shooters(result: &Leaderboard) -> BTreeMap<String, Option<String>> {
    let names: BTreeSet<_> = result.cells.iter().map(|cell| &cell.shooter).collect();
    names.into_iter().map(|shooter| (shooter.clone(), result.known_shooter(shooter))).collect()
}

fn rename_agents(result: &mut Leaderboard, namesakes: &Namesakes) {
    for ((agent, run), identity) in agents(result) {
        let Some(identity) = identity else { continue };
        let name = namesakes.name(&agent, &without_weights(&agent, &identity));
        if name == agent {
            continue;
        }
        for cell in result.cells.iter_mut().filter(|cell| cell.agent == agent && cell.run == run) {
            cell.agent.clone_from(&name);
        }
        let costs = &mut result.timing.microseconds_per_decision;
        if let Some(cost) = costs.remove(&agent) {
            costs.insert(name.clone(), cost);
        }
        result.identities.insert((name, run), identity);
    }
}

/// Returns the old and the new name of every shooter.
fn rename_shooters(result: &mut Leaderboard, namesakes: &Namesakes) -> Vec<(String, String)> {
    let mut names = Vec::new();
    for (shooter, identity) in shooters(result) {
        let mut name = shooter.clone();
        if let Some(identity) = identity {
            name = namesakes.name(&shooter, &without_weights(&shooter, &identity));
            if name != shooter {
                let cells = result.cells.iter_mut().filter(|cell| cell.shooter == shooter);
                cells.for_each(|cell| cell.shooter.clone_from(&name));
                result.shooter_identities.remove(&shooter);
                result.shooter_identities.insert(name.clone(), identity);
            }
        }
        names.push((shooter, name));
    }
    names
}

/// `entry` under each name that its shooter now has. A name with options can be no label.
fn relabelled(entry: &str, new_names: &BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    let (old, spec) = (name_of(entry), Spec::split_label(entry).1);
    let relabel = |new: &String| {
        if new == old || new.contains(':') { entry.into() } else { format!("{new}={spec}") }
    };
    new_names.get(old).map_or(vec![entry.into()], |names| names.iter().map(relabel).collect())
}

/// Refuses two versions of a user's gun that no identity tells apart. They show when the same agent
/// has played the same battle against both, since Sidestep's own engine repeats a battle exactly.
pub(super) fn check_own_guns(merged: &Leaderboard, results: &[Leaderboard]) -> Result<(), Clash> {
    let mut seen: HashMap<_, Vec<(usize, &Battle)>> = HashMap::new();
    for (index, result) in results.iter().enumerate().filter(|(_, result)| result.engine == NATIVE) {
        for cell in result.cells.iter().filter(|cell| merged.spec_of(&cell.shooter) == Some(OWN)) {
            let agent = result.known_agent(&cell.agent, cell.run).filter(|identity| identity != OWN);
            let run = cell.settings.get("run").map(Value::to_string);
            for battle in cell.battles.iter().filter(|_| agent.is_some()) {
                let key =
                    (agent.clone(), &cell.variant, &cell.shooter, cell.seed, run.clone(), battle.battle);
                let earlier = seen.entry(key).or_default();
                if let Some(&(first, _)) = earlier.first().filter(|(first, _)| *first != index)
                    && !earlier.iter().any(|(_, known)| known.is_same_as(battle))
                {
                    let (label, agent) = (cell.shooter.clone(), cell.agent.clone());
                    return Err(Clash::new([first, index], LeagueError::TwoVersions { label, agent }));
                }
                earlier.push((index, battle));
            }
        }
    }
    Ok(())
}
