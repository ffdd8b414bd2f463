//! The page of a leaderboard.

mod charts;
mod heat;
mod setting;

use std::collections::HashMap;

use minijinja::{Value, context};
use sidestep_agents::league::{Cell, Leaderboard, Place, Pool, Ranking, Variant};
use sidestep_core::Measure;

use super::chart::Mark;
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
    /// By agent, shooter and variant.
    pools: HashMap<[&'a str; 3], Pool<'a>>,
    /// The figure that ranks.
    measure: &'a Measure,
    /// Each agent's mark, which it has in all charts.
    marks: HashMap<&'a str, Mark>,
}

/// Who met whom in one variant.
struct Grid<'a> {
    variant: &'a str,
    agents: Vec<&'a str>,
    shooters: Vec<&'a str>,
}

/// The page of `leaderboard`, with `links` in their cells.
pub fn page(leaderboard: &Leaderboard, links: &[Link<'_>]) -> anyhow::Result<String> {
    let ranking = leaderboard.ranking();
    let report = Report::new(leaderboard, &ranking, links);
    let values = context! {
        game => leaderboard.game,
        engine => leaderboard.engine,
        setting => setting::setting(leaderboard),
        method => method(leaderboard),
        headings => leaderboard.measures.iter().map(heading).collect::<Vec<_>>(),
        higher_is_better => report.measure.higher_is_better,
        has_replays => !links.is_empty(),
        places => report.places(&ranking),
        costs => report.costs(&ranking),
        variants => leaderboard.variants.iter().map(|variant| report.variant(variant)).collect::<Vec<_>>(),
    };
    super::render("report.html", values)
}

impl<'a> Report<'a> {
    fn new(leaderboard: &'a Leaderboard, ranking: &Ranking<'a>, links: &'a [Link<'a>]) -> Self {
        let pools = leaderboard.pools();
        let ranked = ranking.places.iter().map(|place| place.agent);
        let mut marks = HashMap::new();
        for agent in ranked.chain(pools.iter().map(|pool| pool.agent)) {
            let next = Mark::new(marks.len());
            marks.entry(agent).or_insert(next);
        }
        let pools = pools.into_iter().map(|pool| ([pool.agent, pool.shooter, pool.variant], pool)).collect();
        Self { leaderboard, links, pools, measure: &leaderboard.measures[0], marks }
    }

    fn mark(&self, agent: &str) -> Mark {
        self.marks[agent]
    }

    fn agent(&self, name: &str) -> Value {
        context! { name, mark => self.mark(name) }
    }

    fn pool<'b>(&'b self, agent: &'b str, shooter: &'b str, variant: &'b str) -> Option<&'b Pool<'b>> {
        self.pools.get(&[agent, shooter, variant])
    }

    /// The mean time of an agent's decisions, over all variants.
    fn cost(&self, agent: &str) -> Option<f64> {
        self.leaderboard.timing.microseconds_per_decision.get(agent).copied()
    }

    /// The sections of one variant.
    fn variant(&self, variant: &Variant) -> Value {
        let (agents, shooters) = self.leaderboard.axes(&variant.name);
        let grid = Grid { variant: &variant.name, agents, shooters };
        context! {
            name => variant.name,
            rules => setting::rules(variant),
            config => variant.config.iter().map(|(key, value)| (key, value.to_string())).collect::<Vec<_>>(),
            places => self.places(&self.leaderboard.ranking_in(&variant.name)),
            heat => self.heat(&grid),
            rounds => self.rounds(&grid),
        }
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
                cost => self.cost(place.agent).map(|cost| format!("{cost:.2}")),
            }
        };
        ranking.places.iter().map(row).collect()
    }
}
