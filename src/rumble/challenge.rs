//! The tables of a challenge, which show every group and every reference robot.

use sidestep_robocode::rumble::{Challenge, Figure, Place, Results, Standings};

use super::{Sheet, bounded, skipped_turns};

/// The ranking, and then each agent's score against each reference robot.
pub fn sheets(standings: &Standings<'_>, challenge: &Challenge) -> Vec<Sheet> {
    vec![ranking(standings, challenge), by_robot(standings, challenge)]
}

fn ranking(standings: &Standings<'_>, challenge: &Challenge) -> Sheet {
    // A single group would only repeat the score.
    let groups = if challenge.groups.len() > 1 { &challenge.groups[..] } else { &[] };
    let mut headings = Vec::from(["agent", "score", "lead over next"].map(String::from));
    headings
        .extend(groups.iter().map(|group| if group.name.is_empty() { "others" } else { &group.name }.into()));
    headings.push("skipped turns".into());
    let row = |place: &Place<'_>| {
        let own = place.challenge.as_ref()?;
        let lead = place.lead.map(bounded).unwrap_or_default();
        let mut row = vec![place.agent.into(), score(own.score, own.score_ci), lead];
        row.extend(own.groups.iter().take(groups.len()).map(|group| score(group.score, group.score_ci)));
        row.push(skipped_turns(place));
        Some(row)
    };
    Sheet { title: "Ranking".into(), headings, rows: standings.ranking.iter().filter_map(row).collect() }
}

fn by_robot(standings: &Standings<'_>, challenge: &Challenge) -> Sheet {
    let agents = || standings.ranking.iter().map(|place| place.agent);
    let row = |robot: &String| {
        let cell = |agent| {
            let pairing = standings.pairings.iter().find(|one| one.agent == agent && one.opponent == robot);
            pairing.map_or("-".into(), |pairing| score(pairing.score, pairing.score_ci))
        };
        [robot.clone()].into_iter().chain(agents().map(cell)).collect()
    };
    Sheet {
        title: "Scores against each reference robot".into(),
        headings: ["opponent"].into_iter().chain(agents()).map(String::from).collect(),
        rows: challenge.robots().map(row).collect(),
    }
}

fn score(value: f64, ci: [f64; 2]) -> String {
    bounded(Figure { value, ci })
}

/// Sentences on how the figures were made, and on whatever sets them apart from published ones.
pub fn method(standings: &Standings<'_>, challenge: &Challenge) -> String {
    let Results { engine, rounds, .. } = standings.results;
    let Challenge { name, scoring, rounds: asked, field: [width, height], .. } = challenge;
    let battles = || standings.pairings.iter().map(|pairing| pairing.battles);
    let seasons = match [battles().min(), battles().max()].map(Option::unwrap_or_default) {
        [least, most] if least == most => most.to_string(),
        [least, most] => format!("{least} to {most}"),
    };
    let mut sentences = Vec::from_iter((!name.is_empty()).then(|| format!("Challenge: {name}.")));
    sentences.push(format!(
        "Played in {engine}, on {width} × {height}. Seasons: {seasons}, with {rounds} rounds a battle. A score is {}. \
         Intervals are 95%, and need two seasons.",
        scoring.meaning()
    ));
    if rounds != asked {
        sentences
            .push(format!("The challenge asks for {asked} rounds, so these are not its official scores."));
    }
    let are_all_met = challenge.robots().all(|robot| standings.opponents.contains(robot.as_str()))
        && standings.pairings.len() == standings.ranking.len() * standings.opponents.len();
    if !are_all_met {
        sentences.push("Not every agent met every reference robot, so the scores are of a part only.".into());
    }
    sentences.join(" ")
}
