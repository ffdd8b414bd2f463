//! The part of a rumble's page that shows its recorded rounds.

use std::collections::HashMap;
use std::path::Path;

use minijinja::{Value, context};
use sidestep_agents::record::About;
use sidestep_eval::league::replays::Rounds;
use sidestep_eval::pages::profile;
use sidestep_robocode::rumble::{Challenge, Standings};

/// Puts the replays of `rounds` into the result's `folder`. Returns each pairing's links, and the dodgers' profiles.
pub fn publish(standings: &Standings<'_>, rounds: &Rounds, folder: &Path) -> anyhow::Result<Value> {
    let links = rounds.publish(folder, |about| {
        let (battle, run) = standings.results.battle_of(about)?;
        Some(About { agent: battle.agent.clone(), run, shooter: battle.opponent.clone(), ..about.clone() })
    })?;
    let mut by_pairing = HashMap::<_, Vec<_>>::new();
    for link in &links {
        by_pairing.entry((link.about.agent.as_str(), link.about.shooter.as_str())).or_default().push(link);
    }
    let (mut in_order, mut pairings) = (Vec::new(), Vec::new());
    for pairing in &standings.pairings {
        if let Some(own) = by_pairing.remove(&(pairing.agent, pairing.opponent)) {
            let labelled: Vec<_> = own.iter().map(|&link| (link.about.label(), &link.address)).collect();
            pairings.push((pairing.agent, pairing.opponent, labelled));
            in_order.extend(own);
        }
    }
    let are_guns = standings.results.challenge.as_ref().is_some_and(Challenge::measures_guns);
    Ok(context! { pairings, profiles => profile::section(&in_order, are_guns) })
}
