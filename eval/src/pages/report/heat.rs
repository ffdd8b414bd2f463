//! The heat map of player against opponent, and its key.

use minijinja::{Value, context};
use sidestep_agents::league::{Estimate, Pool};

use super::{Grid, Report};
use crate::tables::figure;

/// The heats that the key has a swatch for.
const KEY: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

impl Report<'_> {
    /// The heat map of one variant. All variants share one scale.
    pub(super) fn heat(&self, grid: &Grid<'_>) -> Value {
        let hottest = self.pools.values().filter_map(|pool| pool.figure(self.measure)).fold(0.0, f64::max);
        let cell = |pool: &Pool<'_>| {
            let estimate = pool.estimate(self.measure);
            let tally = pool.tally();
            let links = self.links.get(&[pool.agent, pool.shooter, pool.variant]).into_iter().flatten();
            context! {
                score => self.estimate(estimate),
                shots => tally.shots,
                hits => tally.hits,
                heat => self.heat_of(estimate, hottest),
                links => links.map(|link| (link.about.label(), &link.address)).collect::<Vec<_>>(),
            }
        };
        let row = |&player: &&str| {
            let pools = grid.opponents.iter().map(|opponent| self.pool(player, opponent, grid.variant));
            let cells: Vec<_> = pools.map(|pool| pool.map(cell)).collect();
            context! { player => self.player(player), cells }
        };
        let swatch =
            |&heat: &f64| context! { heat, figure => figure(self.measure, hottest * heat.powf(self.root())) };
        context! {
            opponents => grid.opponents,
            rows => grid.players.iter().map(row).collect::<Vec<_>>(),
            key => KEY.iter().filter(|_| hottest > 0.0).map(swatch).collect::<Vec<_>>(),
        }
    }

    /// How warm a cell is, from 0 to 1, if it has a figure.
    pub(super) fn heat_of(&self, estimate: Estimate, hottest: f64) -> Option<String> {
        let heat = |figure: f64| if figure > 0.0 { (figure / hottest).powf(1.0 / self.root()) } else { 0.0 };
        estimate.known().map(|figure| format!("{:.2}", heat(figure)))
    }

    /// Hit rates crowd near zero, and a root spreads them.
    fn root(&self) -> f64 {
        if self.measure.higher_is_better { 1.0 } else { 2.0 }
    }
}
