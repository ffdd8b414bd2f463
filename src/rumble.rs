//! A rumble's result as tables, as CSV and as a page.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use sidestep_eval::league::Report;
use sidestep_eval::league::replays::Rounds;
use sidestep_eval::tables::{Medium, inert};
use sidestep_eval::{output, pages};
use sidestep_robocode::rumble::{Battle, Figure, Pairing, Place, Results, Standings};

use crate::rumble_rounds;

/// How many of each agent's pairings a terminal shows.
const WORST: usize = 5;

/// Rows of text, which a terminal, a Markdown file and the page all show.
#[derive(Serialize)]
struct Sheet {
    title: String,
    headings: &'static [&'static str],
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
        for Sheet { title, headings, rows } in sheets(&self.0, if is_whole { usize::MAX } else { WORST }) {
            sections.extend([format!("## {}", medium.text(&title)), medium.table(headings, &rows, 1)]);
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
        for Pairing { agent, opponent, score, score_ci, survival, damage_dealt, damage_taken } in
            &self.0.pairings
        {
            let figures = (score, score_ci, survival, damage_dealt, damage_taken);
            writer.serialize((inert(agent), inert(opponent), figures))?;
        }
        Ok(writer.into_inner()?)
    }

    fn page(&self, folder: &Path) -> anyhow::Result<String> {
        let recorded = rumble_rounds::publish(&self.0, &self.1, folder)?;
        let (sheets, facts) = (sheets(&self.0, usize::MAX), [method(&self.0)]);
        let (unplayable, crashes) = (&self.0.results.unplayable, crashes(self.0.results));
        pages::render("rumble.html", minijinja::context! { sheets, unplayable, crashes, facts, recorded })
    }

    fn save_elsewhere(&self) -> anyhow::Result<()> {
        self.1.save()
    }
}

/// The ranking, and then the `most` worst pairings of each agent.
fn sheets(standings: &Standings<'_>, most: usize) -> Vec<Sheet> {
    let place = |place: &Place<'_>| {
        vec![
            place.agent.into(),
            figure(place.aps, place.aps_ci, 1.0),
            place.lead.map(lead).unwrap_or_default(),
            figure(place.pwin, place.pwin_ci, 100.0),
            figure(place.survival, place.survival_ci, 100.0),
            format!("{} of {}", place.skipped_turns, place.turns),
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
        headings: &["agent", "APS", "lead over next", "PWIN", "survival", "skipped turns"],
        rows: standings.ranking.iter().map(place).collect(),
    }];
    for Place { agent, .. } in standings.ranking.iter().filter(|place| !place.aps.is_nan()) {
        sheets.push(Sheet {
            title: format!("The worst pairings of {agent}"),
            headings: &["opponent", "score", "survival", "damage dealt", "damage taken"],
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

/// A figure in percent, and its interval if that says anything.
fn figure(value: f64, interval: [f64; 2], to_percent: f64) -> String {
    let [value, low, high] = [value, interval[0], interval[1]].map(|number| number * to_percent);
    match () {
        _ if value.is_nan() => "-".into(),
        _ if low <= 0.0 && high >= 100.0 => format!("{value:.1}"),
        _ => format!("{value:.1} ({low:.1} to {high:.1})"),
    }
}

/// The same for a lead, which may be as low as -100.
fn lead(Figure { value, ci: [low, high] }: Figure) -> String {
    if high - low >= 200.0 { format!("{value:.1}") } else { format!("{value:.1} ({low:.1} to {high:.1})") }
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
