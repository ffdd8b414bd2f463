//! Who is better than whom, and who cannot be told apart.

use std::collections::{HashMap, HashSet};

use sidestep_core::{Game, Measure};

use super::estimate::{Comparison, Sample};
use super::round_robin::from_both_seats;
use super::{Estimate, Leaderboard, Pool, Side, distinct, opponent_key};
use crate::versus::Versus;

/// Past this many places only neighbours are listed as pairs, since all pairs would fill gigabytes.
const MOST_PAIRED: usize = 1000;

/// One side's players, best first, by their mean over the opponents that all of them met.
///
/// The fields are named for a ranking of agents. In one of [`Side::Shooters`], the two swap roles.
#[derive(Clone, Debug, Default)]
pub struct Ranking<'a> {
    /// The variant and the shooter of each cell that counts. If there is none, nobody is ranked.
    pub over: Vec<(&'a str, &'a str)>,
    /// The agents.
    pub places: Vec<Place<'a>>,
    /// Every pair of them, the better first. Past 1,000 agents, only the neighbours.
    pub differences: Vec<Difference<'a>>,
    higher_is_better: bool,
}

/// One agent's place.
#[derive(Clone, Debug)]
pub struct Place<'a> {
    /// From 1. Agents share a rank only if no two of them can be told apart.
    pub rank: usize,
    /// Its name.
    pub agent: &'a str,
    /// How many runs of that name are pooled.
    pub runs: usize,
    /// The figure that it is ranked by. An agent that has none is placed last.
    pub score: Estimate,
    /// Its hit rate, which in the duel is the same.
    pub hit_rate: Estimate,
    /// Its mean of each of [its side's measures](Leaderboard::measures_of), over the cells that have it. NaN if none has.
    pub means: Vec<f64>,
    /// The agents that it cannot be told apart from, of those that it is paired with.
    pub tied_with: Vec<&'a str>,
}

/// The difference between two agents.
#[derive(Clone, Debug)]
pub struct Difference<'a> {
    /// The one that is placed higher.
    pub agent: &'a str,
    /// The other.
    pub other: &'a str,
    /// The first one's score less the other's. If they are paired, only the starts that both met count.
    pub estimate: Estimate,
    /// Whether both met some of the same starts, against every opponent and with every training seed.
    pub is_paired: bool,
    /// Whether the interval allows that there is no difference. With one battle, whether there is none.
    pub is_tie: bool,
}

impl Leaderboard {
    /// The figures of a player of `side`, of which the first ranks.
    pub fn measures_of(&self, side: Side) -> Vec<&'static Measure> {
        self.measures.iter().map(|measure| side.view(measure)).collect()
    }

    /// What people call a player of `side`: an agent, or by the game a shooter, a dodger or an opponent.
    pub fn word_for(&self, side: Side) -> &'static str {
        if side == Side::Agents { side.player() } else { opponent_key(&self.config) }
    }

    /// The ranking of the [`ranked`](Self::ranked) side over all variants.
    pub fn ranking(&self) -> Ranking<'_> {
        self.ranking_of(self.ranked, None)
    }

    /// The same within one variant.
    pub fn ranking_in(&self, variant: &str) -> Ranking<'_> {
        self.ranking_of(self.ranked, Some(variant))
    }

    /// The ranking of either side, within one variant or over all.
    pub fn ranking_of(&self, side: Side, variant: Option<&str>) -> Ranking<'_> {
        let (over, entries) = self.standings(side, variant);
        let (places, samples): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let higher_is_better = side.wants_more(side.view(&self.measures[0]));
        let mut ranking = Ranking { over, places, differences: Vec::new(), higher_is_better };
        ranking.compare(&samples);
        ranking
    }

    /// The agents of one variant and its shooters. The ranked side has the best first.
    pub fn axes(&self, variant: &str) -> (Vec<&str>, Vec<&str>) {
        let pools = self.pools_in(Some(variant));
        let (_, entries) = self.standings(self.ranked, Some(variant));
        let axis = |side: Side| {
            let placed = entries.iter().filter(|_| side == self.ranked).map(|(place, _)| place.agent);
            distinct(placed.chain(pools.iter().map(|pool| side.of(pool))))
        };
        (axis(Side::Agents), axis(Side::Shooters))
    }

    pub(super) fn pools_in(&self, variant: Option<&str>) -> Vec<Pool<'_>> {
        let mut pools = self.pools();
        pools.retain(|pool| variant.is_none_or(|variant| pool.variant == variant));
        pools
    }

    /// The cells that count, and the players in order of their scores, not yet compared.
    fn standings(&self, side: Side, variant: Option<&str>) -> (Vec<Opponent<'_>>, Vec<(Place<'_>, Sample)>) {
        let pools = self.pools_in(variant);
        let players = distinct(pools.iter().map(|pool| side.of(pool)));
        let opponents = distinct(pools.iter().map(|pool| opponent(side, pool)));
        let both_seats = from_both_seats(self.game, &pools);
        let counted: Vec<Pool<'_>> = match &both_seats {
            Some(runs) => pools
                .iter()
                .zip(runs)
                .map(|(pool, runs)| Pool { runs: runs.iter().collect(), ..pool.clone() })
                .collect(),
            None => pools.clone(),
        };
        let grid: Grid<'_, '_> = pools
            .iter()
            .zip(&counted)
            .map(|(pool, counted)| ((side.of(pool), opponent(side, pool)), counted))
            .collect();
        let over = match both_seats {
            Some(_) => opponents,
            None => fair_opponents(self, &grid, &players, opponents),
        };
        if over.is_empty() {
            return (over, Vec::new());
        }
        let measures = self.measures_of(side);
        let enter = |&player| {
            let pool = |(number, &opponent)| Some((number, *grid.get(&(player, opponent))?));
            enter(&measures, player, &over.iter().enumerate().filter_map(pool).collect::<Vec<_>>())
        };
        let mut entries: Vec<_> = players.iter().map(enter).collect();
        let sign = if side.wants_more(measures[0]) { -1.0 } else { 1.0 };
        let badness = |place: &Place<'_>| place.score.known().map_or(f64::INFINITY, |score| sign * score);
        entries.sort_by(|(a, _), (b, _)| badness(a).total_cmp(&badness(b)));
        (over, entries)
    }
}

impl Ranking<'_> {
    /// How much better the place at `index` did than the next, with the interval. The last
    /// has no lead, and nobody leads a player that has no score.
    pub fn lead(&self, index: usize) -> Option<Estimate> {
        let difference = self.difference_to_next(index)?.estimate;
        difference.known()?;
        Some(if self.higher_is_better { difference } else { difference.negated() })
    }

    /// The difference between the place at `index` and the next.
    pub fn difference_to_next(&self, index: usize) -> Option<&Difference<'_>> {
        let count = self.places.len();
        if index + 1 >= count {
            return None;
        }
        // The pairs are listed place by place, and each place's begin with its neighbour.
        let earlier_pairs = if count > MOST_PAIRED { index } else { index * (2 * count - index - 1) / 2 };
        self.differences.get(earlier_pairs)
    }

    /// Fills in the differences, the ties and the ranks, from each place's sample.
    fn compare(&mut self, samples: &[Sample]) {
        let count = samples.len();
        let reach = if count > MOST_PAIRED { 1 } else { count };
        for upper in 0..count {
            for lower in (upper + 1..count).take(reach) {
                let Comparison { estimate, is_paired, is_tie } = samples[upper].minus(&samples[lower]);
                let (agent, other) = (self.places[upper].agent, self.places[lower].agent);
                if is_tie {
                    self.places[upper].tied_with.push(other);
                    self.places[lower].tied_with.push(agent);
                }
                self.differences.push(Difference { agent, other, estimate, is_paired, is_tie });
            }
        }

        // A tie with the neighbour is not enough: a chain of those can join the best to the worst.
        let mut first_of_rank = 0;
        for (index, sample) in samples.iter().enumerate() {
            let has_score = |index: usize| self.places[index].score.known().is_some();
            let ties_all = samples[first_of_rank..index].iter().all(|above| above.minus(sample).is_tie);
            if !ties_all || has_score(index) != has_score(first_of_rank) {
                first_of_rank = index;
            }
            self.places[index].rank = first_of_rank + 1;
        }
    }
}

/// A variant, and a player of the other side.
type Opponent<'a> = (&'a str, &'a str);

/// The pool of each player against each opponent that it met.
type Grid<'a, 'p> = HashMap<(&'a str, Opponent<'a>), &'p Pool<'p>>;

fn opponent<'a>(side: Side, pool: &Pool<'a>) -> Opponent<'a> {
    (pool.variant, side.opponents().of(pool))
}

/// Those of `opponents` against which every player has a figure. A player that has no figure at
/// all, as one that was never shot at, does not spoil the ranking of the others.
fn fair_opponents<'a>(
    leaderboard: &Leaderboard,
    grid: &Grid<'a, '_>,
    players: &[&'a str],
    mut opponents: Vec<Opponent<'a>>,
) -> Vec<Opponent<'a>> {
    // A round robin that has been merged with more has no robot against itself.
    let has_met = |player, opponent: Opponent<'a>| {
        grid.contains_key(&(player, opponent)) || (leaderboard.game == Versus::NAME && player == opponent.1)
    };
    opponents.retain(|&opponent| players.iter().all(|&player| has_met(player, opponent)));
    let measure = &leaderboard.measures[0];
    let has_figure =
        |player, opponent| grid.get(&(player, opponent)).is_none_or(|pool| pool.figure(measure).is_some());
    let mut scored = players.to_vec();
    scored.retain(|&player| opponents.iter().any(|&opponent| has_figure(player, opponent)));
    opponents.retain(|&opponent| scored.iter().all(|&player| has_figure(player, opponent)));
    opponents
}

/// A player's figures over `pools`, and the sample behind its score.
fn enter<'a>(measures: &[&Measure], player: &'a str, pools: &[(usize, &Pool<'_>)]) -> (Place<'a>, Sample) {
    let sample = Sample::new(measures[0], pools);
    let mean = |measure: &&Measure| {
        let figures: Vec<_> = pools.iter().filter_map(|(_, pool)| pool.figure(measure)).collect();
        figures.iter().sum::<f64>() / figures.len() as f64
    };
    let runs: HashSet<_> = pools.iter().flat_map(|(_, pool)| &pool.runs).map(|cell| cell.run).collect();
    let place = Place {
        rank: 1,
        agent: player,
        runs: runs.len(),
        score: sample.estimate(),
        hit_rate: Sample::new(&Measure::HIT_RATE, pools).estimate(),
        means: measures.iter().map(mean).collect(),
        tied_with: Vec::new(),
    };
    (place, sample)
}
