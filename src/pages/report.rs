//! The page of a leaderboard.

use minijinja::{Value, context};
use sidestep_agents::league::{ByRound, Cell, Leaderboard, Place, Pool, Ranking};
use sidestep_core::Measure;

use super::axis::{Axis, Scale};
use super::chart::{self, Mark, Series};
use crate::league::tables::{figure, heading, interval, method, rank};

/// The way to the replay of one of a cell's rounds.
pub struct Link<'a> {
    pub cell: &'a Cell,
    pub label: String,
    pub address: String,
}

struct Report<'a> {
    leaderboard: &'a Leaderboard,
    links: &'a [Link<'a>],
    pools: Vec<Pool<'a>>,
    /// The figure that ranks.
    measure: &'a Measure,
    /// Every agent, the best first. Its place here gives it its mark in all charts.
    agents: Vec<&'a str>,
}

/// The page of `leaderboard`, with `links` in their cells.
pub fn page(leaderboard: &Leaderboard, links: &[Link<'_>]) -> anyhow::Result<String> {
    let (ranking, pools) = (leaderboard.ranking(), leaderboard.pools());
    let agents = ranking.places.iter().map(|place| place.agent).chain(pools.iter().map(|pool| pool.agent));
    let report =
        Report { leaderboard, links, measure: &leaderboard.measures[0], agents: agents.collect(), pools };
    let variants = leaderboard.variants.iter().map(|variant| {
        let name = variant.name.as_str();
        let config: Vec<_> = variant.config.iter().map(|(key, value)| (key, value.to_string())).collect();
        Ok(context! {
            name,
            config,
            places => report.places(&leaderboard.ranking_in(name)),
            ..context! { heat => report.heat(name), learning => report.learning(name)? }
        })
    });
    let values = context! {
        game => leaderboard.game,
        engine => leaderboard.engine,
        method => method(leaderboard),
        headings => leaderboard.measures.iter().map(heading).collect::<Vec<_>>(),
        higher_is_better => report.measure.higher_is_better,
        has_replays => !links.is_empty(),
        places => report.places(&ranking),
        costs => report.costs(&ranking)?,
        variants => variants.collect::<anyhow::Result<Vec<_>>>()?,
    };
    super::render("report.html", values)
}

impl Report<'_> {
    fn mark(&self, agent: &str) -> Mark {
        Mark::new(self.agents.iter().position(|known| *known == agent).unwrap_or_default())
    }

    fn agent(&self, name: &str) -> Value {
        context! { name, mark => self.mark(name) }
    }

    fn pool(&self, agent: &str, shooter: &str, variant: &str) -> Option<&Pool<'_>> {
        self.pools.iter().find(|pool| (pool.agent, pool.shooter, pool.variant) == (agent, shooter, variant))
    }

    fn cost(&self, place: &Place<'_>) -> Option<f64> {
        self.leaderboard.timing.microseconds_per_decision.get(place.agent).copied()
    }

    /// The rows of a ranking. A bar's ends are in percent of the widest.
    fn places(&self, ranking: &Ranking<'_>) -> Vec<Value> {
        let ends = ranking.places.iter().flat_map(|place| [place.score.value, place.score.interval[1]]);
        let widest = ends.filter(|end| end.is_finite()).fold(f64::MIN_POSITIVE, f64::max);
        let row = |place: &Place<'_>| {
            let ([low, high], value) = (place.score.interval, place.score.value);
            let figures = self.leaderboard.measures.iter().zip(&place.means);
            context! {
                rank => rank(ranking, place),
                agent => self.agent(place.agent),
                figures => figures.map(|(measure, &mean)| figure(measure, mean)).collect::<Vec<_>>(),
                interval => interval(self.measure, place.score),
                bar => [low, value, high].map(|end| format!("{:.2}%", 100.0 * (end / widest).min(1.0))),
                cost => self.cost(place).map(|cost| format!("{cost:.2}")),
            }
        };
        ranking.places.iter().map(row).collect()
    }

    /// The heat map of one variant.
    fn heat(&self, variant: &str) -> Value {
        let (agents, shooters) = self.leaderboard.axes(variant);
        let figures = self.pools.iter().map(|pool| self.measure.of(&pool.tally()));
        let hottest = figures.fold(f64::MIN_POSITIVE, f64::max);
        let cell = |pool: &Pool<'_>| {
            let (estimate, tally) = (pool.estimate(self.measure), pool.tally());
            // Hit rates crowd near zero, and a root spreads them.
            let heat = (estimate.value / hottest).powf(if self.measure.higher_is_better { 1.0 } else { 0.5 });
            let links =
                self.links.iter().filter(|link| pool.runs.iter().any(|run| std::ptr::eq(*run, link.cell)));
            context! {
                figure => figure(self.measure, estimate.value),
                interval => interval(self.measure, estimate),
                shots => tally.shots,
                hits => tally.hits,
                heat => format!("{heat:.2}"),
                links => links.map(|link| (&link.label, &link.address)).collect::<Vec<_>>(),
            }
        };
        let row = |&agent: &&str| {
            let cells = shooters.iter().map(|shooter| self.pool(agent, shooter, variant).map(cell));
            context! { agent => self.agent(agent), cells => cells.collect::<Vec<_>>() }
        };
        context! { shooters, rows => agents.iter().map(row).collect::<Vec<_>>() }
    }

    /// For each shooter of one variant, every agent's hit rate over the rounds of a battle.
    fn learning(&self, variant: &str) -> anyhow::Result<Vec<Value>> {
        let (agents, shooters) = self.leaderboard.axes(variant);
        let panel = |shooter: &&str| -> Vec<Series> {
            let pools = agents.iter().filter_map(|agent| self.pool(agent, shooter, variant));
            pools
                .map(|pool| Series { mark: self.mark(pool.agent), points: hit_rates(&pool.by_round()) })
                .collect()
        };
        let panels: Vec<_> = shooters.iter().map(panel).collect();
        let points = || panels.iter().flatten().flat_map(|series| &series.points);
        if points().all(|point| point.0 <= 1.0) {
            return Ok(Vec::new());
        }
        let x = Axis::new("round", Scale::Count, points().map(|point| point.0));
        let y = Axis::new("hit rate", Scale::Root, points().map(|point| point.1));
        let charts = shooters.iter().zip(&panels);
        charts
            .map(|(shooter, series)| Ok(context! { shooter, chart => chart::draw(&x, &y, series)? }))
            .collect()
    }

    /// The hit rate, and the figure that ranks if that is another, against the cost of a decision.
    fn costs(&self, ranking: &Ranking<'_>) -> anyhow::Result<Vec<Value>> {
        // The clock cannot tell shorter times apart, and a logarithm has no place for zero.
        let timed = |place| Some((place, self.cost(place)?.clamp(0.01, 1e9)));
        let timed: Vec<_> = ranking.places.iter().filter_map(timed).collect();
        let x = Axis::new("µs per decision", Scale::Log, timed.iter().map(|&(_, cost)| cost));
        let mut charts = Vec::new();
        for (index, measure) in self.leaderboard.measures.iter().enumerate() {
            let is_hit_rate = measure.name == Measure::HIT_RATE.name;
            if !timed.is_empty() && (index == 0 || is_hit_rate) {
                let scale = if is_hit_rate { Scale::Root } else { Scale::FromZero };
                let y =
                    Axis::new(&heading(measure), scale, timed.iter().map(|(place, _)| place.means[index]));
                let dot = |&(place, cost): &(&Place<'_>, f64)| Series {
                    mark: self.mark(place.agent),
                    points: vec![(cost, place.means[index])],
                };
                let chart = chart::draw(&x, &y, &timed.iter().map(dot).collect::<Vec<_>>())?;
                charts.push(context! { title => y.title, chart });
            }
        }
        Ok(charts)
    }
}

/// The hit rate by round, from 1. A long battle's later rounds differ ever less, and are pooled.
fn hit_rates(ByRound { shots, hits }: &ByRound) -> Vec<(f64, f64)> {
    const UNPOOLED: usize = 12;
    let (mut points, mut start) = (Vec::new(), 0);
    while start < shots.len() {
        let pooled = if shots.len() <= UNPOOLED { 1 } else { 1 + start / 3 };
        let end = shots.len().min(start + pooled);
        let [shots, hits] =
            [shots, hits].map(|counts| counts[start..end].iter().map(|&n| n as f64).sum::<f64>());
        if shots > 0.0 {
            points.push(((start + 1 + end) as f64 / 2.0, hits / shots));
        }
        start = end;
    }
    points
}
