//! Who is better than whom, and who cannot be told apart.

use sidestep_core::Measure;

use super::estimate::Sample;
use super::leaderboard::distinct;
use super::{Estimate, Leaderboard, Pool};

/// The agents, best first, by their mean over the shooters that all of them met.
#[derive(Clone, Debug, Default)]
pub struct Ranking<'a> {
    /// The variant and the shooter of each cell that counts. If there is none, nobody is ranked.
    pub over: Vec<(&'a str, &'a str)>,
    /// The agents.
    pub places: Vec<Place<'a>>,
    /// Every pair of them, the better first.
    pub differences: Vec<Difference<'a>>,
}

/// One agent's place.
#[derive(Clone, Debug)]
pub struct Place<'a> {
    /// From 1. It is that of the agent above, unless the two can be told apart.
    pub rank: usize,
    /// Its name.
    pub agent: &'a str,
    /// How many runs of that name are pooled.
    pub runs: usize,
    /// The figure that it is ranked by.
    pub score: Estimate,
    /// Its hit rate, which in the duel is the same.
    pub hit_rate: Estimate,
    /// Its mean of each of the game's measures.
    pub means: Vec<f64>,
    /// The agents that it cannot be told apart from.
    pub tied_with: Vec<&'a str>,
}

/// The paired difference between two agents.
#[derive(Clone, Debug)]
pub struct Difference<'a> {
    /// The one that is placed higher.
    pub agent: &'a str,
    /// The other.
    pub other: &'a str,
    /// The first one's score less the other's.
    pub estimate: Estimate,
}

impl Difference<'_> {
    /// Whether the interval allows that there is no difference.
    pub fn is_tie(&self) -> bool {
        let [low, high] = self.estimate.interval;
        low <= 0.0 && 0.0 <= high
    }
}

impl Leaderboard {
    /// The ranking over all variants.
    pub fn ranking(&self) -> Ranking<'_> {
        rank(self.measures, &self.pools())
    }

    /// The ranking within one variant.
    pub fn ranking_in(&self, variant: &str) -> Ranking<'_> {
        let mut pools = self.pools();
        pools.retain(|pool| pool.variant == variant);
        rank(self.measures, &pools)
    }

    /// The agents of one variant, the best first, and its shooters.
    pub fn axes(&self, variant: &str) -> (Vec<&str>, Vec<&str>) {
        let cells = self.cells.iter().filter(|cell| cell.variant == variant);
        let ranked = self.ranking_in(variant).places.into_iter().map(|place| place.agent);
        let agents = distinct(ranked.chain(cells.clone().map(|cell| cell.agent.as_str())));
        (agents, distinct(cells.map(|cell| cell.shooter.as_str())))
    }
}

fn rank<'a>(measures: &[Measure], pools: &[Pool<'a>]) -> Ranking<'a> {
    let fixture = |pool: &Pool<'a>| (pool.variant, pool.shooter);
    let agents = distinct(pools.iter().map(|pool| pool.agent));
    let mut over = distinct(pools.iter().map(fixture));
    over.retain(|&met| pools.iter().filter(|pool| fixture(pool) == met).count() == agents.len());
    if over.is_empty() {
        return Ranking::default();
    }

    let enter = |agent| {
        let counts = |pool: &&Pool<'a>| pool.agent == agent && over.contains(&fixture(pool));
        let own: Vec<_> = pools.iter().filter(counts).collect();
        let sample = Sample::new(&measures[0], &own);
        let mean = |measure: &Measure| {
            own.iter().map(|pool| measure.of(&pool.tally())).sum::<f64>() / own.len() as f64
        };
        let place = Place {
            rank: 1,
            agent,
            runs: distinct(own.iter().flat_map(|pool| &pool.runs).map(|cell| cell.run)).len(),
            score: sample.estimate(),
            hit_rate: Sample::new(&Measure::HIT_RATE, &own).estimate(),
            means: measures.iter().map(mean).collect(),
            tied_with: Vec::new(),
        };
        (place, sample)
    };
    let mut entries: Vec<_> = agents.into_iter().map(enter).collect();
    let sign = if measures[0].higher_is_better { -1.0 } else { 1.0 };
    entries.sort_by(|(a, _), (b, _)| (sign * a.score.value).total_cmp(&(sign * b.score.value)));
    let (mut places, samples): (Vec<_>, Vec<_>) = entries.into_iter().unzip();

    let mut differences = Vec::new();
    for upper in 0..places.len() {
        for lower in upper + 1..places.len() {
            let (agent, other) = (places[upper].agent, places[lower].agent);
            let difference = Difference { agent, other, estimate: samples[upper].minus(&samples[lower]) };
            if difference.is_tie() {
                places[upper].tied_with.push(other);
                places[lower].tied_with.push(agent);
            }
            if lower == upper + 1 {
                places[lower].rank = if difference.is_tie() { places[upper].rank } else { lower + 1 };
            }
            differences.push(difference);
        }
    }
    Ranking { over, places, differences }
}
