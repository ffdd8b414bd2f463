//! A leaderboard's charts: the hit rate over the rounds, and what a decision costs.

use minijinja::{Value, context};
use sidestep_agents::league::{ByRound, Place, Ranking};
use sidestep_core::Measure;

use super::{Grid, Report};
use crate::pages::chart::{Axis, Chart, Point, Scale, Series};

impl Report<'_> {
    fn series(&self, player: &str, points: Vec<Point>) -> Series {
        Series { name: player.into(), mark: self.marks[player], points }
    }

    /// For each opponent in one variant, every player's hit rate over the rounds of a battle.
    pub(super) fn rounds(&self, grid: &Grid<'_>) -> Vec<Value> {
        let chart = |opponent: &&str| {
            let line = |player: &&str| {
                let pool = self.pool(player, opponent, grid.variant)?;
                Some(self.series(player, hit_rates(&pool.by_round())))
            };
            Chart {
                x: Axis::new("round", Scale::Count),
                y: Axis::new(&self.label(&Measure::HIT_RATE), Scale::Root),
                series: grid.players.iter().filter_map(line).collect(),
            }
        };
        let charts: Vec<_> = grid.opponents.iter().map(chart).collect();
        let mut points = charts.iter().flat_map(|chart| &chart.series).flat_map(|series| &series.points);
        if points.all(|point| point.x <= 1.0) {
            return Vec::new();
        }
        grid.opponents.iter().zip(&charts).map(|(opponent, chart)| context! { opponent, chart }).collect()
    }

    /// The hit rate, and the figure that ranks if that is another, against the cost of a decision.
    pub(super) fn costs(&self, ranking: &Ranking<'_>) -> Vec<Chart> {
        let mut charts = Vec::new();
        for (index, measure) in self.leaderboard.measures.iter().enumerate() {
            let dot = |place: &Place<'_>| {
                // The clock cannot tell shorter times apart, and a logarithm has no place for zero.
                let x = self.cost(place.agent)?.clamp(0.01, 1e9);
                let y = place.means[index] as f32;
                y.is_finite().then(|| self.series(place.agent, vec![Point { x, y, pools: None }]))
            };
            let series: Vec<_> = ranking.places.iter().filter_map(dot).collect();
            let is_hit_rate = measure.name == Measure::HIT_RATE.name;
            if !series.is_empty() && (index == 0 || is_hit_rate) {
                let scale = if is_hit_rate { Scale::Root } else { Scale::FromZero };
                let x = Axis::new("µs per decision", Scale::Log);
                charts.push(Chart { x, y: Axis::new(&self.label(measure), scale), series });
            }
        }
        charts
    }
}

/// The hit rate by round, from 1. A long battle's later rounds differ ever less, and are pooled.
fn hit_rates(ByRound { shots, hits }: &ByRound) -> Vec<Point> {
    const UNPOOLED: usize = 12;
    let (mut points, mut start) = (Vec::new(), 0);
    while start < shots.len() {
        let pooled = if shots.len() <= UNPOOLED { 1 } else { 1 + start / 3 };
        let end = shots.len().min(start + pooled);
        let [shots, hits] =
            [shots, hits].map(|counts| counts[start..end].iter().map(|&n| n as f64).sum::<f64>());
        if shots > 0.0 {
            let pools = (end > start + 1).then_some([start + 1, end]);
            points.push(Point { x: (start + 1 + end) as f64 / 2.0, y: (hits / shots) as f32, pools });
        }
        start = end;
    }
    points
}
