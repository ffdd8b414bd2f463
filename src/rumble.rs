//! A rumble's result as tables, as CSV and as a page.

mod challenge;
mod rounds;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use sidestep_eval::league::Report;
use sidestep_eval::league::replays::Rounds;
use sidestep_eval::tables::{Medium, inert};
use sidestep_eval::{output, pages};
use sidestep_robocode::rumble::{Battle, Difference, Figure, Pairing, Place, Results, Standings};

/// How many of each agent's pairings a terminal shows.
const WORST: usize = 5;
/// And how many of the differences between two agents.
const LARGEST: usize = 20;

/// Rows of text, which a terminal, a Markdown file and the page all show.
#[derive(Serialize)]
struct Sheet {
    title: String,
    headings: Vec<String>,
    /// Each begins with a name.
    rows: Vec<Vec<String>>,
}

/// The result of a rumble, with its figures.
pub struct RumbleReport<'a>(Standings<'a>, Rounds);

impl<'a> RumbleReport<'a> {
    /// Warns of the robots that crashed.
    pub fn new(results: &'a Results, rounds: Rounds) -> Self {
        crashes(results).iter().for_each(|sentence| output::note(format!("warning: {sentence}")));
        Self(Standings::new(results), rounds)
    }
}

impl Report for RumbleReport<'_> {
    fn document(&self) -> &impl Serialize {
        &self.0
    }

    fn is_saved_as(&self, json: &str) -> bool {
        matches!(Results::from_json(json), Some(Ok(saved)) if saved == *self.0.results)
    }

    fn markdown(&self, medium: Medium) -> String {
        let (results, is_whole) = (self.0.results, matches!(medium, Medium::File));
        let mut sections = Vec::new();
        for Sheet { title, headings, rows } in sheets(&self.0, is_whole) {
            sections.extend([format!("## {}", medium.text(&title)), medium.table(&headings, &rows, 1)]);
        }
        let unplayable =
            results.unplayable.iter().map(|one| medium.text(&format!("- {}: {}", one.robot, one.reason)));
        if !results.unplayable.is_empty() {
            sections.extend(["## Unplayable".into(), unplayable.collect::<Vec<_>>().join("\n")]);
        }
        if is_whole {
            sections.extend(crashes(results).iter().map(|sentence| medium.text(sentence)));
        }
        sections.push(medium.text(&method(&self.0)));
        sections.join("\n\n")
    }

    fn csv(&self) -> anyhow::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let figures = ["score", "score_low", "score_high", "survival", "damage_dealt", "damage_taken"];
        writer.write_record(["agent", "opponent"].iter().chain(&figures))?;
        for Pairing { agent, opponent, score, score_ci, survival, damage_dealt, damage_taken, .. } in
            &self.0.pairings
        {
            let figures = (score, score_ci, survival, damage_dealt, damage_taken);
            writer.serialize((inert(agent), inert(opponent), figures))?;
        }
        Ok(writer.into_inner()?)
    }

    fn page(&self, folder: &Path) -> anyhow::Result<String> {
        let recorded = rounds::publish(&self.0, &self.1, folder)?;
        let (sheets, facts) = (sheets(&self.0, true), [method(&self.0)]);
        let (unplayable, crashes) = (&self.0.results.unplayable, crashes(self.0.results));
        let scoring = self.0.results.challenge.as_ref().map(|challenge| challenge.scoring.meaning());
        pages::render(
            "rumble.html",
            minijinja::context! { sheets, scoring, unplayable, crashes, facts, recorded },
        )
    }

    fn save_elsewhere(&self) -> anyhow::Result<()> {
        self.1.save()
    }
}

/// The ranking first. Unless they are to be `whole`, long lists are cut short.
fn sheets(standings: &Standings<'_>, whole: bool) -> Vec<Sheet> {
    let [worst, largest] = if whole { [usize::MAX; 2] } else { [WORST, LARGEST] };
    let mut sheets = match &standings.results.challenge {
        Some(challenge) => challenge::sheets(standings, challenge),
        None => ladder_sheets(standings, worst),
    };
    sheets.splice(1..1, differences(standings, largest));
    sheets
}

/// The `most` largest differences between two agents, if there are just two.
fn differences(standings: &Standings<'_>, most: usize) -> Option<Sheet> {
    let ([first, second], all @ [_, ..]) = (&standings.ranking[..], &standings.differences[..]) else {
        return None;
    };
    let is_challenge = standings.results.challenge.is_some();
    let row = |&Difference { opponent, scores: [ours, theirs], difference, difference_ci }| {
        let difference = Figure { value: difference, ci: difference_ci };
        let difference = if is_challenge { bounded(difference) } else { lead(difference) };
        vec![String::from(opponent), format!("{ours:.1}"), format!("{theirs:.1}"), difference]
    };
    let part = if all.len() > most {
        format!("the largest {most} of {}", all.len())
    } else {
        "largest first".into()
    };
    Some(Sheet {
        title: format!("Differences: {} minus {}, {part}", first.agent, second.agent),
        headings: ["opponent", first.agent, second.agent, "difference"].map(String::from).into(),
        rows: all.iter().take(most).map(row).collect(),
    })
}

/// The ranking, and then the `most` worst pairings of each agent.
fn ladder_sheets(standings: &Standings<'_>, most: usize) -> Vec<Sheet> {
    let place = |place: &Place<'_>| {
        vec![
            place.agent.into(),
            figure(place.aps, place.aps_ci, 1.0),
            place.lead.map(lead).unwrap_or_default(),
            figure(place.pwin, place.pwin_ci, 100.0),
            figure(place.survival, place.survival_ci, 100.0),
            skipped_turns(place),
        ]
    };
    let pairing = |pairing: &Pairing<'_>| {
        let mut row = vec![pairing.opponent.into(), figure(pairing.score, pairing.score_ci, 1.0)];
        row.extend(
            [100.0 * pairing.survival, pairing.damage_dealt, pairing.damage_taken]
                .map(|value| format!("{value:.1}")),
        );
        row
    };
    let mut sheets = vec![Sheet {
        title: "Ranking".into(),
        headings: ["agent", "APS", "lead over next", "PWIN", "survival", "skipped turns"]
            .map(String::from)
            .into(),
        rows: standings.ranking.iter().map(place).collect(),
    }];
    for Place { agent, .. } in standings.ranking.iter().filter(|place| !place.aps.is_nan()) {
        sheets.push(Sheet {
            title: format!("The worst pairings of {agent}"),
            headings: ["opponent", "score", "survival", "damage dealt", "damage taken"]
                .map(String::from)
                .into(),
            rows: standings
                .pairings
                .iter()
                .filter(|own| own.agent == *agent)
                .take(most)
                .map(pairing)
                .collect(),
        });
    }
    sheets
}

fn skipped_turns(place: &Place<'_>) -> String {
    format!("{} of {}", place.skipped_turns, place.turns)
}

/// A figure in percent, and its interval if that says anything.
fn figure(value: f64, interval: [f64; 2], to_percent: f64) -> String {
    shown(Figure { value: value * to_percent, ci: interval.map(|end| end * to_percent) }, 100.0)
}

/// The same for a lead, which may be as low as -100.
fn lead(lead: Figure) -> String {
    shown(lead, 200.0)
}

/// The same for a figure of a challenge, whose interval is infinite where it says nothing.
fn bounded(figure: Figure) -> String {
    shown(figure, f64::INFINITY)
}

/// An interval that is as wide as the whole `span` is left out.
fn shown(Figure { value, ci: [low, high] }: Figure, span: f64) -> String {
    match () {
        _ if value.is_nan() => "-".into(),
        _ if high - low >= span => format!("{value:.1}"),
        _ => format!("{value:.1} ({low:.1} to {high:.1})"),
    }
}

/// A sentence for each robot that threw an exception, and so lost rounds.
fn crashes(results: &Results) -> Vec<String> {
    let mut rounds = BTreeMap::<_, u64>::new();
    for Battle { agent, opponent, counts, .. } in &results.battles {
        *rounds.entry(("agent", agent)).or_default() += u64::from(counts.crashes);
        *rounds.entry(("opponent", opponent)).or_default() += u64::from(counts.opponent_crashes);
    }
    let sentence = |((side, name), rounds)| format!("The {side} {name} crashed in {rounds} of its rounds.");
    rounds.into_iter().filter(|(_, rounds)| *rounds > 0).map(sentence).collect()
}

fn method(standings: &Standings<'_>) -> String {
    if let Some(challenge) = &standings.results.challenge {
        return challenge::method(standings, challenge);
    }
    let Results { engine, rounds, battles, .. } = standings.results;
    let (opponents, agents) = (standings.opponents.len(), standings.ranking.len());
    let are_alike = standings.pairings.len() == agents * opponents;
    let caution = if are_alike { "" } else { " Not every agent met every opponent." };
    format!(
        "Played in {engine}. Opponents: {opponents}. Battles: {}, of {rounds} rounds each. Shares are in percent, with \
         95% intervals, and damage is that of a round.{caution}",
        battles.len()
    )
}
