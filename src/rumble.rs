//! Showing and saving the result of a rumble.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use serde::Serialize;
use sidestep_agents::store;
use sidestep_eval::files::{Limit, RESULT, read_text};
use sidestep_eval::league::{CSV, MARKDOWN, lock_folder, set_aside};
use sidestep_eval::tables::{Medium, align_figures, inert};
use sidestep_eval::{output, pages};
use sidestep_robocode::rumble::{Battle, Figure, Pairing, Place, Results, Standings};

/// How many of each agent's pairings a terminal shows.
const WORST: usize = 5;

/// Rows of text, which a terminal, a Markdown file and the page all show.
#[derive(Serialize)]
pub struct Sheet {
    title: String,
    headings: &'static [&'static str],
    /// Each begins with a name.
    rows: Vec<Vec<String>>,
}

/// The result in `file`, unless that is no rumble's.
pub fn read(file: &Path) -> anyhow::Result<Option<Results>> {
    Results::from_json(&read_text(file, Limit::RESULT)?)
        .transpose()
        .with_context(|| file.display().to_string())
}

/// Saves `results` if there is a folder to, and prints them. A failure of either does not stop the other.
pub fn publish(results: &Results, out: Option<&Path>, json: bool) -> anyhow::Result<()> {
    let standings = Standings::new(results);
    let saved = out.map_or(Ok(()), |folder| save(folder, &standings));
    crashes(&standings).iter().for_each(|sentence| output::note(format!("warning: {sentence}")));
    saved.and(if json {
        output::print_json(&standings)
    } else {
        output::print(markdown(&standings, WORST, Medium::Terminal))
    })
}

fn save(folder: &Path, standings: &Standings<'_>) -> anyhow::Result<()> {
    let _lock = lock_folder(folder)?;
    if !read(&folder.join(RESULT)).is_ok_and(|saved| saved.as_ref() == Some(standings.results)) {
        set_aside(folder, [RESULT, CSV, MARKDOWN, pages::INDEX].into_iter())?;
    }
    store::save(&folder.join(RESULT), (serde_json::to_string(standings)? + "\n").as_bytes())?;
    store::save(&folder.join(CSV), &csv(&standings.pairings)?)?;
    store::save(&folder.join(MARKDOWN), (markdown(standings, usize::MAX, Medium::File) + "\n").as_bytes())?;
    let (sheets, unplayable) = (sheets(standings, usize::MAX), &standings.results.unplayable);
    let page = pages::render(
        "rumble.html",
        minijinja::context! { sheets, unplayable, crashes => crashes(standings), facts => [method(standings)] },
    )?;
    Ok(store::save(&folder.join(pages::INDEX), page.as_bytes())?)
}

fn markdown(standings: &Standings<'_>, most: usize, medium: Medium) -> String {
    let mut sections = Vec::new();
    for Sheet { title, headings, rows } in sheets(standings, most) {
        let mut table = output::table(headings);
        table.add_rows(rows.iter().map(|row| row.iter().map(|cell| medium.text(cell)).collect::<Vec<_>>()));
        sections.extend([format!("## {}", medium.text(&title)), align_figures(table, 1).to_string()]);
    }
    let unplayable = standings.results.unplayable.iter();
    let lines: Vec<_> = unplayable
        .map(|one| format!("- {}: {}", medium.text(&one.robot), medium.text(&one.reason)))
        .collect();
    if !lines.is_empty() {
        sections.extend(["## Unplayable".into(), lines.join("\n")]);
    }
    if matches!(medium, Medium::File) {
        sections.extend(crashes(standings).iter().map(|sentence| medium.text(sentence).to_string()));
    }
    sections.push(medium.text(&method(standings)));
    sections.join("\n\n")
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
fn crashes(standings: &Standings<'_>) -> Vec<String> {
    let mut rounds = BTreeMap::<_, u64>::new();
    for Battle { agent, opponent, counts, .. } in &standings.results.battles {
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

fn csv(pairings: &[Pairing<'_>]) -> anyhow::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([
        "agent",
        "opponent",
        "score",
        "score_low",
        "score_high",
        "survival",
        "damage_dealt",
        "damage_taken",
    ])?;
    for Pairing { agent, opponent, score, score_ci, survival, damage_dealt, damage_taken } in pairings {
        writer.serialize((
            inert(agent),
            inert(opponent),
            score,
            score_ci,
            survival,
            damage_dealt,
            damage_taken,
        ))?;
    }
    Ok(writer.into_inner()?)
}
