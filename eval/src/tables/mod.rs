//! A leaderboard as Markdown and as CSV.

pub(crate) mod kinds;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use comfy_table::CellAlignment;
use sidestep_agents::league::{Estimate, Leaderboard, Place, Pool, Ranking, Side};
use sidestep_core::Measure;

use self::kinds::kind_tables;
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
    /// `name` as it must be written here.
    pub fn text(self, name: &str) -> String {
        let mut text = String::new();
        for character in name.chars() {
            if matches!(self, Self::File) && r"\`*_[]<>|&~#$".contains(character) {
                text.push('\\');
            }
            text.push(if character.is_control() { ' ' } else { character });
        }
        text
    }

    /// A table whose first so many columns hold `names`, and the rest figures.
    pub fn table(self, headings: &[impl AsRef<str>], rows: &[Vec<String>], names: usize) -> String {
        let mut table = output::table(headings.iter().map(|heading| self.text(heading.as_ref())));
        table.add_rows(rows.iter().map(|row| row.iter().map(|cell| self.text(cell))));
        table
            .column_iter_mut()
            .skip(names)
            .for_each(|column| column.set_cell_alignment(CellAlignment::Right));
        table.to_string()
    }
}

/// For each variant, its ranking and each agent's figure against each shooter.
pub fn markdown(leaderboard: &Leaderboard, medium: Medium) -> String {
    let mut sections = Vec::new();
    let several = leaderboard.variants.len() > 1;
    if several {
        sections.extend(["## All variants".into(), ranks(leaderboard, &leaderboard.ranking(), true, medium)]);
    }
    for variant in &leaderboard.variants {
        let ranking = leaderboard.ranking_in(&variant.name);
        sections.extend(several.then(|| format!("## {}", medium.text(&variant.name))));
        sections.push(ranks(leaderboard, &ranking, !several, medium));
        sections.push(grid(leaderboard, &variant.name, &leaderboard.measures[0], medium));
        if has_uncounted_points(leaderboard) {
            sections.push(grid(leaderboard, &variant.name, &Measure::SCORE_SHARE, medium));
        }
        sections.extend(kind_tables(leaderboard, &variant.name).iter().map(|table| table.markdown(medium)));
    }
    sections.push(method(leaderboard).iter().map(|line| medium.text(line)).collect::<Vec<_>>().join("\n"));
    sections.join("\n\n")
}

/// The real engine gives points even in the duel, which is not ranked by them.
fn has_uncounted_points(leaderboard: &Leaderboard) -> bool {
    let mut battles = leaderboard.cells().iter().flat_map(|cell| &cell.battles);
    leaderboard.measures[0].name != Measure::SCORE_SHARE.name
        && battles.any(|battle| battle.tally.points + battle.tally.enemy_points > 0.0)
}

/// An agent's cost is its mean over the whole league, so it is shown only if the ranking `is_whole`.
fn ranks(leaderboard: &Leaderboard, ranking: &Ranking<'_>, is_whole: bool, medium: Medium) -> String {
    let side = leaderboard.ranked;
    let has_costs = is_whole && side == Side::Agents;
    if ranking.places.is_empty() {
        let [player, opponent] = [side, side.opponents()].map(|side| leaderboard.word_for(side));
        return format!(
            "Nobody is ranked, as there is no {opponent} that every {player} has met and has a figure for."
        );
    }
    let measures = leaderboard.measures_of(side);
    let score = measures[0];
    let mut headings =
        vec!["rank".into(), leaderboard.word_for(side).into(), heading(score), "95% interval".into()];
    headings.push("lead over next".into());
    headings.extend(measures[1..].iter().copied().map(heading));
    headings.extend(has_costs.then(|| "µs per decision".into()));
    let mut rows = Vec::new();
    for (index, place) in ranking.places.iter().enumerate() {
        let mut row = vec![rank(ranking, place), place.agent.into()];
        row.extend([
            figure(score, place.score.value),
            interval(score, place.score),
            lead(score, ranking, index),
        ]);
        row.extend(measures.iter().zip(&place.means).skip(1).map(|(measure, &mean)| figure(measure, mean)));
        if has_costs {
            let time = leaderboard.timing.microseconds_per_decision.get(place.agent);
            row.push(time.map_or("-".into(), |time| format!("{time:.2}")));
        }
        rows.push(row);
    }
    medium.table(&headings, &rows, 2)
}

/// A row for each of the ranked side, and a column for each of their opponents.
fn grid(leaderboard: &Leaderboard, variant: &str, measure: &'static Measure, medium: Medium) -> String {
    let side = leaderboard.ranked;
    let measure = side.view(measure);
    let mut figures = HashMap::new();
    for pool in leaderboard.pools().iter().filter(|pool| pool.variant == variant) {
        let shown = figure(measure, pool.figure(measure).unwrap_or(f64::NAN));
        figures.insert((side.of(pool), side.opponents().of(pool)), shown);
    }
    let (agents, shooters) = leaderboard.axes(variant);
    let (players, opponents) = if side == Side::Agents { (agents, shooters) } else { (shooters, agents) };
    let headings: Vec<_> =
        [heading(measure)].into_iter().chain(opponents.iter().map(|&name| name.into())).collect();
    let row = |player: &str| {
        let cell = |&opponent: &&str| figures.get(&(player, opponent)).map_or("-".into(), String::clone);
        [player.into()].into_iter().chain(opponents.iter().map(cell)).collect()
    };
    medium.table(&headings, &players.into_iter().map(row).collect::<Vec<_>>(), 1)
}

/// Sentences on how the figures were made.
pub fn method(leaderboard: &Leaderboard) -> Vec<String> {
    let pools = leaderboard.pools();
    let ranking = leaderboard.ranking();
    let mut lines = vec![format!("{}; {}.", battles(&pools), seeds(leaderboard))];
    if ranking.lead(0).is_some() {
        let is_unpaired =
            |index: &usize| ranking.difference_to_next(*index).is_some_and(|next| !next.is_paired);
        let unpaired = (0..ranking.places.len()).filter(is_unpaired).map(|index| ranking.places[index].agent);
        let kind = match unpaired.collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => "It is paired, over the starts that both met".into(),
            names => format!("The next met other starts than {names}, and only the other leads are paired"),
        };
        lines.push(format!("A lead has its 95% interval beside it. {kind}."));
    }
    let is_tie = |pair: &[Place<'_>]| pair[0].rank == pair[1].rank && pair[0].score.known().is_some();
    if ranking.places.windows(2).any(is_tie) {
        lines.push("Ranks with = are ties: the difference between any two of them may be zero.".into());
    }
    let mut training_seeds: BTreeMap<&str, usize> = BTreeMap::new();
    for pool in pools.iter().filter(|pool| pool.players() > 1) {
        let most = training_seeds.entry(pool.agent).or_default();
        *most = pool.players().max(*most);
    }
    for (agent, count) in training_seeds {
        lines.push(format!("{agent} pools {count} runs, and its intervals count their spread."));
    }
    if let agents @ [_, ..] = &leaderboard.agents_with_overkill()[..] {
        lines.push(format!(
            "The damage in the battles of {} reads high: an earlier release played some, and counted a killing blow in full.",
            agents.join(", ")
        ));
    }
    if !ranking.over.is_empty() && ranking.over.len() * ranking.places.len() < pools.len() {
        let side = leaderboard.ranked;
        let names: Vec<_> = ranking.over.iter().map(|(_, opponent)| *opponent).collect();
        let has_all_figures = pools.iter().all(|pool| pool.figure(&leaderboard.measures[0]).is_some());
        let shots = if has_all_figures { "" } else { ", with shots fired," };
        lines.push(format!(
            "Only the {}s that every {} met{shots} count for rank: {}.",
            leaderboard.word_for(side.opponents()),
            leaderboard.word_for(side),
            names.join(", ")
        ));
    }
    lines
}

fn battles(pools: &[Pool<'_>]) -> String {
    let counts = || pools.iter().map(Pool::battles);
    match (counts().min().unwrap_or(0), counts().max().unwrap_or(0)) {
        (1, 1) => "1 battle a cell, which is too few for an interval".into(),
        (least, most) if least == most => format!("{most} battles a cell"),
        (least, most) => format!("{least} to {most} battles a cell"),
    }
}

fn seeds(leaderboard: &Leaderboard) -> String {
    const MOST_LISTED: usize = 20;
    let seeds: BTreeSet<_> = leaderboard.cells().iter().map(|cell| cell.seed).collect();
    let seeds: Vec<_> = seeds.iter().map(u64::to_string).collect();
    match &seeds[..] {
        [only] => format!("seed {only}"),
        [first, .., last] if seeds.len() > MOST_LISTED => {
            format!("{} seeds from {first} to {last}", seeds.len())
        }
        _ => format!("seeds {}", seeds.join(", ")),
    }
}

/// A place's rank, with `=` if it is shared. A player with no score has none.
pub fn rank(ranking: &Ranking<'_>, place: &Place<'_>) -> String {
    if place.score.known().is_none() {
        return "-".into();
    }
    let shared = ranking.places.iter().filter(|other| other.rank == place.rank).count() > 1;
    format!("{}{}", place.rank, if shared { "=" } else { "" })
}

/// A measure's name in words.
pub fn heading(measure: &Measure) -> String {
    measure.name.replace('_', " ")
}

/// A figure as people read it: shares in percent. NaN stands for no figure.
pub fn figure(measure: &Measure, value: f64) -> String {
    match measure.name {
        "hit_rate" if value.is_nan() => "no shots".into(),
        _ if value.is_nan() => "-".into(),
        _ if value == f64::NEG_INFINITY => "-∞".into(),
        _ if value.is_infinite() => "∞".into(),
        "hit_rate" | "score_share" => format!("{:.2}%", 100.0 * value),
        "survival" | "target_survival" => format!("{:.1}%", 100.0 * value),
        _ if value.abs() >= 100.0 => format!("{value:.0}"),
        _ => format!("{value:.2}"),
    }
}

/// The same for an interval.
pub fn interval(measure: &Measure, estimate: Estimate) -> String {
    estimate.interval.map(|end| figure(measure, end)).join(" to ")
}

/// The lead of the place at `index` over the next, with its interval. Empty if it has none.
pub fn lead(measure: &Measure, ranking: &Ranking<'_>, index: usize) -> String {
    let shown = |lead: Estimate| format!("{} ({})", figure(measure, lead.value), interval(measure, lead));
    ranking.lead(index).map(shown).unwrap_or_default()
}

/// A row for each cell.
pub fn csv(leaderboard: &Leaderboard) -> anyhow::Result<Vec<u8>> {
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
            row.push(pool.figure(measure).map(|figure| figure.to_string()).unwrap_or_default());
            if bounded(measure) {
                row.extend(pool.estimate(measure).interval.map(|end| end.to_string()));
            }
        }
        writer.write_record(row)?;
    }
    Ok(writer.into_inner()?)
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula.
pub fn inert(name: &str) -> String {
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name.into() }
}
