//! The heat maps of agent against kind of generated opponent.

use minijinja::{Value, context};
use sidestep_agents::league::Estimate;

use super::Report;
use crate::tables::kinds::{KindRow, KindTable, kind_tables};

impl Report<'_> {
    /// Those of one variant. Each has a scale of its own, since a kind can be far harder than any whole cell.
    pub(super) fn kinds(&self, variant: &str) -> Vec<Value> {
        let table = |KindTable { shooter, role, agents, rows, .. }| {
            let figures = rows.iter().flat_map(|row| &row.estimates).flatten().filter_map(Estimate::known);
            let hottest = figures.fold(0.0, f64::max);
            let cell = |estimate: Estimate| {
                context! { score => self.estimate(estimate), heat => self.heat_of(estimate, hottest) }
            };
            let row = |KindRow { kind, battles, estimates }: &KindRow| {
                let cells: Vec<_> = estimates.iter().map(|estimate| estimate.map(cell)).collect();
                context! { kind, battles, cells }
            };
            context! { shooter, role, agents, rows => rows.iter().map(row).collect::<Vec<_>>() }
        };
        kind_tables(self.leaderboard, variant).into_iter().map(table).collect()
    }
}
