//! The tables of results by kind of generated opponent, for Markdown and for the page.

use std::collections::HashMap;

use sidestep_agents::Family;
use sidestep_agents::league::{Estimate, KindCell, Leaderboard};
use sidestep_core::Measure;

use super::{Medium, figure, heading, interval};

/// Each agent's figure against each kind of gun or dodger that one shooter drew.
pub struct KindTable<'a> {
    pub shooter: &'a str,
    pub role: Family,
    pub measure: &'static Measure,
    pub agents: Vec<&'a str>,
    pub rows: Vec<KindRow>,
}

pub struct KindRow {
    pub kind: &'static str,
    /// Each agent's battles against it: a number, or a range if they differ.
    pub battles: String,
    /// One for each agent, unless that never met the kind.
    pub estimates: Vec<Option<Estimate>>,
}

/// The tables of one `variant`. A shooter that drew one kind has none, since its cell says the same.
pub fn kind_tables<'a>(leaderboard: &'a Leaderboard, variant: &str) -> Vec<KindTable<'a>> {
    let measure = leaderboard.ranked.view(&leaderboard.measures[0]);
    let pools = leaderboard.pools_with_kinds(Some(variant));
    let mut parts: HashMap<_, &KindCell<'_>> = HashMap::new();
    for (pool, kinds) in &pools {
        parts.extend(kinds.iter().map(|part| ((pool.agent, pool.shooter, part.role, part.kind), part)));
    }
    if parts.is_empty() {
        return Vec::new();
    }
    let (agents, shooters) = leaderboard.axes(variant);
    let table = |shooter: &'a str, role: Family| {
        let row = |&kind: &&'static str| {
            let pool = |&agent: &&'a str| parts.get(&(agent, shooter, role, kind)).map(|part| part.pool());
            let pools: Vec<_> = agents.iter().map(pool).collect();
            let counts = pools.iter().flatten().map(|pool| pool.battles());
            let (least, most) = (counts.clone().min()?, counts.max()?);
            Some(KindRow {
                kind,
                battles: if least == most { most.to_string() } else { format!("{least} to {most}") },
                estimates: pools.iter().map(|pool| Some(pool.as_ref()?.estimate(measure))).collect(),
            })
        };
        let rows = role.kinds().iter().filter_map(row).collect();
        KindTable { shooter, role, measure, agents: agents.clone(), rows }
    };
    let all = shooters.iter().flat_map(|&shooter| Family::ALL.iter().map(move |&role| (shooter, role)));
    all.map(|(shooter, role)| table(shooter, role)).filter(|table| table.rows.len() > 1).collect()
}

impl KindTable<'_> {
    pub fn markdown(&self, medium: Medium) -> String {
        let Self { shooter, role, measure, agents, rows } = self;
        let title = format!(
            "The {} against each kind of {role} in {shooter}, with its 95% interval:",
            heading(measure)
        );
        // One battle gives no interval.
        let shown = |estimate: &Option<Estimate>, battles: &str| match *estimate {
            Some(estimate) if estimate.known().is_some() && battles != "1" => {
                format!("{} ({})", figure(measure, estimate.value), interval(measure, estimate))
            }
            Some(unknown) => figure(measure, unknown.value),
            None => "-".into(),
        };
        let row = |KindRow { kind, battles, estimates }: &KindRow| {
            let cells = estimates.iter().map(|estimate| shown(estimate, battles));
            [kind.to_string(), battles.clone()].into_iter().chain(cells).collect()
        };
        let headings: Vec<_> = ["kind", "battles"].iter().chain(agents).collect();
        let table = medium.table(&headings, &rows.iter().map(row).collect::<Vec<_>>(), 1);
        format!("{}\n\n{table}", medium.text(&title))
    }
}
