//! A leaderboard as Markdown and as CSV.

use std::fmt::Write;

use comfy_table::{CellAlignment, Table};
use sidestep_agents::league::{Estimate, Leaderboard, Place, Ranking};
use sidestep_core::Measure;

use crate::output;

/// Where Markdown is to be read.
#[derive(Clone, Copy)]
pub enum Medium {
    /// As it is.
    Terminal,
    /// Rendered, so that names must be escaped.
    File,
}

impl Medium {
    fn text(self, name: &str) -> String {
        let mut text = String::new();
        for character in name.chars() {
            if matches!(self, Self::File) && r"\`*_[]<>|&~#$".contains(character) {
                text.push('\\');
            }
            text.push(if character.is_control() { ' ' } else { character });
        }
        text
    }
}

/// For each variant, its ranking and each agent's figure against each shooter.
pub fn markdown(leaderboard: &Leaderboard, medium: Medium) -> String {
    let mut sections = Vec::new();
    let several = leaderboard.variants.len() > 1;
    if several {
        sections.extend(["## All variants".into(), ranks(leaderboard, &leaderboard.ranking(), medium)]);
    }
    for variant in &leaderboard.variants {
        let ranking = leaderboard.ranking_in(&variant.name);
        sections.extend(several.then(|| format!("## {}", medium.text(&variant.name))));
        sections.push(ranks(leaderboard, &ranking, medium));
        sections.push(grid(leaderboard, &variant.name, medium).to_string());
    }
    sections.push(method(leaderboard).iter().map(|line| medium.text(line)).collect::<Vec<_>>().join("\n"));
    sections.join("\n\n") + "\n"
}

fn ranks(leaderboard: &Leaderboard, ranking: &Ranking<'_>, medium: Medium) -> String {
    if ranking.places.is_empty() {
        return "Nobody is ranked, as there is no shooter that every agent has met.".into();
    }
    let measures = leaderboard.measures;
    let mut headings = vec!["rank".into(), "agent".into(), heading(&measures[0]), "95% interval".into()];
    headings.extend(measures[1..].iter().map(heading).chain(["µs per decision".into()]));
    let mut table = output::table(headings);
    for place in &ranking.places {
        let mut row = vec![rank(ranking, place), medium.text(place.agent)];
        row.extend([figure(&measures[0], place.score.value), interval(&measures[0], place.score)]);
        row.extend(measures.iter().zip(&place.means).skip(1).map(|(measure, &mean)| figure(measure, mean)));
        let time = leaderboard.timing.microseconds_per_decision.get(place.agent);
        row.push(time.map_or("-".into(), |time| format!("{time:.2}")));
        table.add_row(row);
    }
    align_figures(table, 2).to_string()
}

fn grid(leaderboard: &Leaderboard, variant: &str, medium: Medium) -> Table {
    let (measure, pools) = (&leaderboard.measures[0], leaderboard.pools());
    let (agents, shooters) = leaderboard.axes(variant);
    let mut table =
        output::table([heading(measure)].into_iter().chain(shooters.iter().map(|name| medium.text(name))));
    for agent in agents {
        let cell = |&shooter: &&str| {
            let pool = pools
                .iter()
                .find(|pool| (pool.agent, pool.shooter, pool.variant) == (agent, shooter, variant));
            pool.map_or("-".into(), |pool| figure(measure, measure.of(&pool.tally())))
        };
        table.add_row([medium.text(agent)].into_iter().chain(shooters.iter().map(cell)));
    }
    align_figures(table, 1)
}

fn align_figures(mut table: Table, names: usize) -> Table {
    table.column_iter_mut().skip(names).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table
}

/// Sentences on how the figures were made.
pub fn method(leaderboard: &Leaderboard) -> Vec<String> {
    let (pools, ranking) = (leaderboard.pools(), leaderboard.ranking());
    let battles = || pools.iter().map(|pool| pool.battles());
    let mut played = match (battles().min().unwrap_or(0), battles().max().unwrap_or(0)) {
        (1, 1) => "1 battle a cell, which is too few for an interval".into(),
        (least, most) if least == most => format!("{most} battles a cell"),
        (least, most) => format!("{least} to {most} battles a cell"),
    };
    let mut seeds: Vec<_> = leaderboard.cells().iter().map(|cell| cell.seed).collect();
    seeds.sort_unstable();
    seeds.dedup();
    let seeds: Vec<_> = seeds.iter().map(u64::to_string).collect();
    let _ = write!(played, "; {} {}.", if seeds.len() == 1 { "seed" } else { "seeds" }, seeds.join(", "));

    let mut lines = vec![played];
    if ranking.places.windows(2).any(|pair| pair[0].rank == pair[1].rank) {
        lines.push("Ranks with = are ties: the paired difference between neighbours may be zero.".into());
    }
    for place in ranking.places.iter().filter(|place| place.runs > 1) {
        lines.push(format!("{} pools {} runs, and its intervals are across them.", place.agent, place.runs));
    }
    if !ranking.over.is_empty() && ranking.over.len() * ranking.places.len() < pools.len() {
        let shooters: Vec<_> = ranking.over.iter().map(|(_, shooter)| *shooter).collect();
        lines
            .push(format!("Only the shooters that every agent met count for rank: {}.", shooters.join(", ")));
    }
    lines
}

/// A place's rank, with `=` if it is shared.
pub fn rank(ranking: &Ranking<'_>, place: &Place<'_>) -> String {
    let shared = ranking.places.iter().filter(|other| other.rank == place.rank).count() > 1;
    format!("{}{}", place.rank, if shared { "=" } else { "" })
}

/// A measure's name in words.
pub fn heading(measure: &Measure) -> String {
    measure.name.replace('_', " ")
}

/// A figure as people read it: shares in percent.
pub fn figure(measure: &Measure, value: f64) -> String {
    match measure.name {
        _ if value.is_infinite() => "∞".into(),
        "hit_rate" => format!("{:.2}%", 100.0 * value),
        "survival" => format!("{:.1}%", 100.0 * value),
        _ if value.abs() >= 100.0 => format!("{value:.0}"),
        _ => format!("{value:.2}"),
    }
}

/// The same for an interval.
pub fn interval(measure: &Measure, estimate: Estimate) -> String {
    estimate.interval.map(|end| figure(measure, end)).join(" to ")
}

/// A row for each cell.
pub fn csv(leaderboard: &Leaderboard) -> anyhow::Result<String> {
    let bounded =
        |measure: &Measure| [leaderboard.measures[0].name, Measure::HIT_RATE.name].contains(&measure.name);
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut headings =
        ["agent", "shooter", "variant", "runs", "battles", "shots", "hits"].map(String::from).to_vec();
    for measure in leaderboard.measures {
        let ends = if bounded(measure) { &["", "_low", "_high"][..] } else { &[""] };
        headings.extend(ends.iter().map(|end| format!("{}{end}", measure.name)));
    }
    writer.write_record(headings)?;
    for pool in leaderboard.pools() {
        let tally = pool.tally();
        let mut row = [pool.agent, pool.shooter, pool.variant].map(inert).to_vec();
        row.extend(
            [pool.runs.len() as u64, pool.battles() as u64, tally.shots, tally.hits].map(|n| n.to_string()),
        );
        for measure in leaderboard.measures {
            row.push(measure.of(&tally).to_string());
            if bounded(measure) {
                row.extend(pool.estimate(measure).interval.map(|end| end.to_string()));
            }
        }
        writer.write_record(row)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula.
fn inert(name: &str) -> String {
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name.into() }
}
