//! The figures of the ladder or of a challenge, with 95% intervals.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use sidestep_agents::league::Estimate;

use super::figure::{Draws, Figure, mean};
use super::{Battle, ChallengeScore, Results};

const PERCENT: [f64; 2] = [0.0, 100.0];

/// A result with its figures, as it is shown and saved.
#[derive(Serialize)]
pub struct Standings<'a> {
    /// The best first, by APS or by a challenge's score.
    pub ranking: Vec<Place<'a>>,
    /// Those that count.
    pub opponents: BTreeSet<&'a str>,
    /// By their agents' ranks, and then the worst first.
    pub pairings: Vec<Pairing<'a>>,
    /// With two agents, the first one's scores less the second's. The largest in either direction come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference<'a>>,
    /// What the figures are made from.
    #[serde(flatten)]
    pub results: &'a Results,
}

/// One agent against the field. A figure is NaN, which JSON has as null, if it has met nobody.
#[derive(Serialize)]
pub struct Place<'a> {
    /// Its name.
    pub agent: &'a str,
    /// Its scores in any challenge.
    #[serde(flatten)]
    pub challenge: Option<ChallengeScore<'a>>,
    /// The mean over its pairings of its share of the points, in percent.
    pub aps: f64,
    /// The interval of that.
    pub aps_ci: [f64; 2],
    /// Its APS or its challenge's score less that of the next, over the opponents that both have met.
    pub lead: Option<Figure>,
    /// The share of its pairings with a score over 50.
    pub pwin: f64,
    /// The interval of that.
    pub pwin_ci: [f64; 2],
    /// The share of rounds that it won.
    pub survival: f64,
    /// The interval of that.
    pub survival_ci: [f64; 2],
    /// Those for which it was too slow.
    pub skipped_turns: u64,
    /// All that it played.
    pub turns: u64,
    /// The rounds in which it threw an exception.
    pub crashes: u64,
}

/// One agent against one opponent.
#[derive(Serialize)]
pub struct Pairing<'a> {
    /// The agent's name.
    pub agent: &'a str,
    /// The opponent's.
    pub opponent: &'a str,
    /// How many they played.
    pub battles: usize,
    /// The mean over those of the agent's share of the points, in percent, or else the challenge's score.
    pub score: f64,
    /// The interval of that.
    pub score_ci: [f64; 2],
    /// The share of rounds that the agent won.
    pub survival: f64,
    /// By bullets, in a round.
    pub damage_dealt: f64,
    /// Likewise.
    pub damage_taken: f64,
}

/// Two agents against one opponent.
#[derive(Serialize)]
pub struct Difference<'a> {
    /// The opponent's name.
    pub opponent: &'a str,
    /// The score of each agent against it, in the order of the ranking.
    pub scores: [f64; 2],
    /// The first less the second, over the starts that both met.
    pub difference: f64,
    /// The interval of that.
    pub difference_ci: [f64; 2],
}

/// One agent's battles, by opponent.
type Record<'a> = BTreeMap<&'a str, Vec<&'a Battle>>;

impl<'a> Standings<'a> {
    /// The figures of `results`.
    pub fn new(results: &'a Results) -> Self {
        let mut records: BTreeMap<&str, Record<'_>> =
            results.identities.keys().map(|agent| (agent.as_str(), Record::new())).collect();
        for battle in &results.battles {
            records.entry(&battle.agent).or_default().entry(&battle.opponent).or_default().push(battle);
        }
        let mut ranking: Vec<_> =
            records.iter().map(|(agent, record)| Place::new(agent, record, results)).collect();
        // `max` takes NaN for the least.
        let rank =
            |place: &Place<'_>| place.challenge.as_ref().map_or(place.aps, |own| own.score).max(f64::MIN);
        ranking.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        for next in 1..ranking.len() {
            let gaps = gaps([next - 1, next].map(|place| &records[ranking[place].agent]), results);
            ranking[next - 1].lead = (!gaps.is_empty()).then(|| results.mean_gap(&gaps));
        }
        let differences = match &ranking[..] {
            [first, second] => Difference::all([&records[first.agent], &records[second.agent]], results),
            _ => Vec::new(),
        };

        let mut pairings = Vec::new();
        for place in &ranking {
            let first = pairings.len();
            pairings.extend(records[place.agent].values().map(|battles| Pairing::new(battles, results)));
            pairings[first..].sort_by(|a, b| a.score.total_cmp(&b.score));
        }
        Self {
            ranking,
            opponents: pairings.iter().map(|pairing| pairing.opponent).collect(),
            pairings,
            differences,
            results,
        }
    }
}

impl<'a> Place<'a> {
    fn new(agent: &'a str, record: &Record<'_>, results: &'a Results) -> Self {
        let each = |draws: &dyn Fn(&[&Battle]) -> Vec<f64>| -> Draws<'_> {
            record.iter().map(|(opponent, battles)| (*opponent, draws(battles))).collect()
        };
        let shares = each(&shares);
        let aps = Figure::over_opponents(&shares, PERCENT);
        let pwin =
            Estimate::of_trials(shares.values().filter(|shares| mean(shares) > 50.0).count(), shares.len());
        let won = |battle: &&Battle| f64::from(battle.counts.wins[0]) / f64::from(results.rounds);
        let survival =
            Figure::over_opponents(&each(&|battles| battles.iter().map(won).collect()), [0.0, 1.0]);
        let challenge = results.challenge.as_ref();
        let sum = |count: fn(&Battle) -> u64| {
            record.values().flatten().fold(0u64, |sum, battle| sum.saturating_add(count(battle)))
        };
        Self {
            agent,
            challenge: challenge.map(|challenge| challenge.score(&each(&|battles| results.scores(battles)))),
            aps: aps.value,
            aps_ci: aps.ci,
            lead: None,
            pwin: pwin.value,
            pwin_ci: pwin.interval,
            survival: survival.value,
            survival_ci: survival.ci,
            skipped_turns: sum(|battle| battle.counts.skipped_turns[0]),
            turns: sum(|battle| battle.counts.turns),
            crashes: sum(|battle| battle.counts.crashes.into()),
        }
    }
}

impl<'a> Pairing<'a> {
    fn new(battles: &[&'a Battle], results: &Results) -> Self {
        let rounds = f64::from(results.rounds);
        let each =
            |figure: fn(&Battle) -> f64| battles.iter().map(|battle| figure(battle)).collect::<Vec<_>>();
        let score =
            results.mean_score(&Draws::from([(battles[0].opponent.as_str(), results.scores(battles))]));
        Self {
            agent: &battles[0].agent,
            opponent: &battles[0].opponent,
            battles: battles.len(),
            score: score.value,
            score_ci: score.ci,
            survival: mean(&each(|battle| battle.counts.wins[0].into())) / rounds,
            damage_dealt: mean(&each(|battle| battle.counts.damage[0])) / rounds,
            damage_taken: mean(&each(|battle| battle.counts.damage[1])) / rounds,
        }
    }
}

impl<'a> Difference<'a> {
    /// Against each opponent that both met.
    fn all(records: [&Record<'a>; 2], results: &Results) -> Vec<Self> {
        let difference = |(opponent, gaps)| {
            let Figure { value, ci } = results.mean_gap(&Draws::from([(opponent, gaps)]));
            let scores = records.map(|record| mean(&results.scores(&record[opponent])));
            Self { opponent, scores, difference: value, difference_ci: ci }
        };
        let mut all: Vec<_> = gaps(records, results).into_iter().map(difference).collect();
        all.sort_by(|a, b| b.difference.abs().total_cmp(&a.difference.abs()));
        all
    }
}

/// Where a challenge differs from the ladder.
impl Results {
    /// A draw for each of one pairing's `battles`, whose mean is its score.
    fn scores(&self, battles: &[&Battle]) -> Vec<f64> {
        match &self.challenge {
            Some(challenge) => challenge.scoring.draws(battles, self.rounds.into()),
            None => shares(battles),
        }
    }

    fn mean_score(&self, scores: &Draws<'_>) -> Figure {
        self.mean(scores, self.range())
    }

    fn mean_gap(&self, gaps: &Draws<'_>) -> Figure {
        let [low, high] = self.range();
        self.mean(gaps, [low - high, high - low])
    }

    fn mean(&self, draws: &Draws<'_>, range: [f64; 2]) -> Figure {
        match &self.challenge {
            Some(challenge) => challenge.mean(draws, range),
            None => Figure::over_opponents(draws, range),
        }
    }

    fn range(&self) -> [f64; 2] {
        self.challenge.as_ref().map_or(PERCENT, |challenge| challenge.scoring.range())
    }
}

/// The first agent's scores less the second's, against each opponent that both met. They are paired by their
/// starts, and only the starts that both met count, if there are any.
fn gaps<'a>([ours, theirs]: [&Record<'a>; 2], results: &Results) -> Draws<'a> {
    let against = |(opponent, battles): (&&'a str, &Vec<&'a Battle>)| {
        let [ours, theirs] = [battles, theirs.get(opponent)?].map(|battles| {
            let mut by_start: BTreeMap<_, Vec<f64>> = BTreeMap::new();
            for (one, score) in battles.iter().zip(results.scores(battles)) {
                by_start.entry((one.seed, one.battle)).or_default().push(score);
            }
            by_start
        });
        let paired = ours.iter().filter_map(|(start, own)| Some(mean(own) - mean(theirs.get(start)?)));
        let paired: Vec<_> = paired.collect();
        let [ours, theirs] =
            [ours, theirs].map(|scores| mean(&scores.into_values().flatten().collect::<Vec<_>>()));
        Some((*opponent, if paired.is_empty() { vec![ours - theirs] } else { paired }))
    };
    ours.iter().filter_map(against).collect()
}

/// The agent's share of the points in each of `battles`.
fn shares(battles: &[&Battle]) -> Vec<f64> {
    battles.iter().map(|battle| battle.counts.score()).collect()
}
