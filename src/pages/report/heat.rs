//! The heat map of agent against shooter, and its key.

use minijinja::{Value, context};
use sidestep_agents::league::Pool;

use super::{Grid, Report};
use crate::league::tables::{figure, interval};

/// The heats that the key has a swatch for.
const KEY: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

impl Report<'_> {
    /// The heat map of one variant. All variants share one scale.
    pub(super) fn heat(&self, grid: &Grid<'_>) -> Value {
        let figures = self.pools.values().map(|pool| self.measure.of(&pool.tally()));
        let hottest = figures.fold(0.0, f64::max);
        // Hit rates crowd near zero, and a root spreads them.
        let root = if self.measure.higher_is_better { 1.0 } else { 2.0 };
        let cell = |pool: &Pool<'_>| {
            let (estimate, tally) = (pool.estimate(self.measure), pool.tally());
            let (_, denominator) = (self.measure.ratio)(&tally);
            let heat = if estimate.value > 0.0 { (estimate.value / hottest).powf(1.0 / root) } else { 0.0 };
            let links =
                self.links.iter().filter(|link| pool.runs.iter().any(|run| std::ptr::eq(*run, link.cell)));
            context! {
                figure => (denominator > 0.0).then(|| figure(self.measure, estimate.value)),
                interval => interval(self.measure, estimate),
                shots => tally.shots,
                hits => tally.hits,
                heat => format!("{heat:.2}"),
                links => links.map(|link| (&link.label, &link.address)).collect::<Vec<_>>(),
            }
        };
        let row = |&agent: &&str| {
            let cells = grid.shooters.iter().map(|shooter| self.pool(agent, shooter, grid.variant).map(cell));
            context! { agent => self.agent(agent), cells => cells.collect::<Vec<_>>() }
        };
        let swatch =
            |&heat: &f64| context! { heat, figure => figure(self.measure, hottest * heat.powf(root)) };
        context! {
            shooters => grid.shooters,
            rows => grid.agents.iter().map(row).collect::<Vec<_>>(),
            key => KEY.iter().filter(|_| hottest > 0.0).map(swatch).collect::<Vec<_>>(),
        }
    }
}
