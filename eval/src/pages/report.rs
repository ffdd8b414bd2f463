//! The page of a leaderboard. Its players are the side that is ranked, and their opponents the other.

mod charts;
mod heat;
mod kinds;
mod setting;

use std::collections::HashMap;

use minijinja::{Value, context};
use sidestep_agents::gun::GunGame;
use sidestep_agents::league::{Estimate, Leaderboard, Place, Pool, Ranking, Side, Variant};
use sidestep_agents::record::About;
use sidestep_agents::versus::Versus;
use sidestep_core::{Game, Measure};

use super::chart::{Mark, label};
use super::profile;
use crate::league::replays::Link;
use crate::tables::{figure, interval, method, rank};

struct Report<'a> {
    leaderboard: &'a Leaderboard,
    /// By agent, shooter and variant.
    links: HashMap<[&'a str; 3], Vec<&'a Link>>,
    /// By player, opponent and variant.
    pools: HashMap<[&'a str; 3], Pool<'a>>,
    /// The figure that ranks.
    measure: &'a Measure,
    /// Each player's mark, which it has in all charts.
    marks: HashMap<&'a str, Mark>,
}

/// Who met whom in one variant.
struct Grid<'a> {
    variant: &'a str,
    players: Vec<&'a str>,
    opponents: Vec<&'a str>,
}

/// The page of `leaderboard`, with `links` in their cells.
pub fn page(leaderboard: &Leaderboard, links: &[Link]) -> anyhow::Result<String> {
    let side = leaderboard.ranked;
    let ranking = leaderboard.ranking();
    let report = Report::new(leaderboard, &ranking, links);
    let values = context! {
        game => leaderboard.game,
        engine => leaderboard.engine,
        player => leaderboard.word_for(side),
        opponent => leaderboard.word_for(side.opponents()),
        setting => setting::setting(leaderboard),
        method => method(leaderboard),
        headings => leaderboard.measures_of(side).into_iter().map(|measure| report.label(measure)).collect::<Vec<_>>(),
        higher_is_better => side.wants_more(report.measure),
        has_replays => !links.is_empty(),
        places => report.places(&ranking),
        costs => report.costs(&ranking),
        variants => leaderboard.variants.iter().map(|variant| report.variant(variant)).collect::<Vec<_>>(),
    };
    super::render("report.html", values)
}

impl<'a> Report<'a> {
    fn new(leaderboard: &'a Leaderboard, ranking: &Ranking<'a>, all_links: &'a [Link]) -> Self {
        let side = leaderboard.ranked;
        let pools = leaderboard.pools();
        let ranked = ranking.places.iter().map(|place| place.agent);
        let mut marks = HashMap::new();
        for player in ranked.chain(pools.iter().map(|pool| side.of(pool))) {
            let next = Mark::new(marks.len());
            marks.entry(player).or_insert(next);
        }
        let mut links: HashMap<_, Vec<_>> = HashMap::new();
        for link in all_links {
            let About { agent, shooter, variant, .. } = &link.about;
            links.entry([agent, shooter, variant].map(String::as_str)).or_default().push(link);
        }
        let keyed = |pool: Pool<'a>| ([side.of(&pool), side.opponents().of(&pool), pool.variant], pool);
        let pools = pools.into_iter().map(keyed).collect();
        Self { leaderboard, links, pools, measure: side.view(&leaderboard.measures[0]), marks }
    }

    fn label(&self, measure: &Measure) -> String {
        label(measure.name, self.leaderboard.game == Versus::NAME && self.leaderboard.ranked == Side::Agents)
    }

    fn player(&self, name: &str) -> Value {
        context! { name, mark => self.marks[name] }
    }

    fn pool<'b>(&'b self, player: &'b str, opponent: &'b str, variant: &'b str) -> Option<&'b Pool<'b>> {
        self.pools.get(&[player, opponent, variant])
    }

    /// The mean time of a player's decisions, over all variants. Shooters are not timed.
    fn cost(&self, player: &str) -> Option<f64> {
        let Leaderboard { timing, ranked, .. } = self.leaderboard;
        timing.microseconds_per_decision.get(player).copied().filter(|_| *ranked == Side::Agents)
    }

    /// The sections of one variant.
    fn variant(&self, variant: &Variant) -> Value {
        let (agents, shooters) = self.leaderboard.axes(&variant.name);
        let cells = agents.iter().flat_map(|&agent| shooters.iter().map(move |&shooter| [agent, shooter]));
        let links = cells.filter_map(|[agent, shooter]| self.links.get(&[agent, shooter, &variant.name]));
        let profiles = profile::section(
            &links.flatten().copied().collect::<Vec<_>>(),
            self.leaderboard.game == GunGame::NAME,
        );
        let grid = match self.leaderboard.ranked {
            Side::Agents => Grid { variant: &variant.name, players: agents, opponents: shooters },
            Side::Shooters => Grid { variant: &variant.name, players: shooters, opponents: agents },
        };
        // With one variant, its ranking is the page's first.
        let has_own_ranking = self.leaderboard.variants.len() > 1;
        context! {
            name => variant.name,
            rules => setting::rules(variant),
            config => variant.config.iter().map(|(key, value)| (key, value.to_string())).collect::<Vec<_>>(),
            places => has_own_ranking.then(|| self.places(&self.leaderboard.ranking_in(&variant.name))),
            heat => self.heat(&grid),
            kinds => self.kinds(&variant.name),
            profiles,
            rounds => self.rounds(&grid),
        }
    }

    /// A figure that ranks, and its interval if there is a figure.
    fn estimate(&self, estimate: Estimate) -> Value {
        context! {
            figure => figure(self.measure, estimate.value),
            interval => estimate.known().map(|_| interval(self.measure, estimate)),
        }
    }

    /// The rows of a ranking. A bar's ends are in percent of the widest.
    fn places(&self, ranking: &Ranking<'_>) -> Vec<Value> {
        let scores = ranking.places.iter().map(|place| place.score).filter(|score| score.known().is_some());
        let ends = scores.flat_map(|score| [score.value, score.interval[1]]);
        let widest = ends.filter(|end| end.is_finite()).fold(f64::MIN_POSITIVE, f64::max);
        let percent = |end: f64| format!("{:.2}%", 100.0 * (end / widest).min(1.0));
        let row = |(index, place): (usize, &Place<'_>)| {
            let [low, high] = place.score.interval;
            let others =
                self.leaderboard.measures_of(self.leaderboard.ranked).into_iter().zip(&place.means).skip(1);
            context! {
                rank => rank(ranking, place),
                player => self.player(place.agent),
                score => self.estimate(place.score),
                bar => place.score.known().map(|value| [low, value, high].map(percent)),
                lead => ranking.lead(index).map(|lead| self.estimate(lead)),
                figures => others.map(|(measure, &mean)| figure(measure, mean)).collect::<Vec<_>>(),
                cost => self.cost(place.agent).map(|cost| format!("{cost:.2}")),
            }
        };
        ranking.places.iter().enumerate().map(row).collect()
    }
}
