//! The ladder's figures, with 95% intervals.
//!
//! The opponents stand for a larger field, so each is one draw. Where there is only one, its battles are.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use sidestep_agents::league::Estimate;

use super::{Battle, Results};

/// A result with its figures, as it is shown and saved.
#[derive(Serialize)]
pub struct Standings<'a> {
    /// The best APS first.
    pub ranking: Vec<Place<'a>>,
    /// Those that count.
    pub opponents: BTreeSet<&'a str>,
    /// By their agents' ranks, and then the worst first.
    pub pairings: Vec<Pairing<'a>>,
    /// What the figures are made from.
    #[serde(flatten)]
    pub results: &'a Results,
}

/// One agent against the field. A figure is NaN, which JSON has as null, if it has met nobody.
#[derive(Serialize)]
pub struct Place<'a> {
    /// Its name.
    pub agent: &'a str,
    /// The mean of its pairings' scores, in percent.
    pub aps: f64,
    /// The interval of that.
    pub aps_ci: [f64; 2],
    /// Its APS less that of the next, over the opponents that both have met.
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
    /// The mean over its battles of the agent's share of the points, in percent.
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

/// A mean, and its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figure {
    /// The mean.
    pub value: f64,
    /// The least and the greatest that fit the draws.
    pub ci: [f64; 2],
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
        let rounds = f64::from(results.rounds);
        let mut ranking: Vec<_> =
            records.iter().map(|(agent, record)| Place::new(agent, record, rounds)).collect();
        // `max` takes NaN for the least.
        ranking.sort_by(|a, b| b.aps.max(-1.0).total_cmp(&a.aps.max(-1.0)));
        for next in 1..ranking.len() {
            ranking[next - 1].lead = lead(&records[ranking[next - 1].agent], &records[ranking[next].agent]);
        }

        let mut pairings = Vec::new();
        for place in &ranking {
            let first = pairings.len();
            pairings.extend(records[place.agent].values().map(|battles| Pairing::new(battles, rounds)));
            pairings[first..].sort_by(|a, b| a.score.total_cmp(&b.score));
        }
        Self {
            ranking,
            opponents: pairings.iter().map(|pairing| pairing.opponent).collect(),
            pairings,
            results,
        }
    }
}

impl<'a> Place<'a> {
    fn new(agent: &'a str, record: &Record<'_>, rounds: f64) -> Self {
        let each = |figure: &dyn Fn(&Battle) -> f64| -> Vec<Vec<f64>> {
            record.values().map(|battles| battles.iter().map(|battle| figure(battle)).collect()).collect()
        };
        let scores = each(&|battle| battle.counts.score());
        let aps = over_opponents(&scores, [0.0, 100.0]);
        let pwin =
            Estimate::of_trials(scores.iter().filter(|scores| mean(scores) > 50.0).count(), scores.len());
        let survival = over_opponents(&each(&|battle| f64::from(battle.counts.wins[0]) / rounds), [0.0, 1.0]);
        let sum = |count: fn(&Battle) -> u64| {
            record.values().flatten().fold(0u64, |sum, battle| sum.saturating_add(count(battle)))
        };
        Self {
            agent,
            aps: aps.value,
            aps_ci: aps.interval,
            lead: None,
            pwin: pwin.value,
            pwin_ci: pwin.interval,
            survival: survival.value,
            survival_ci: survival.interval,
            skipped_turns: sum(|battle| battle.counts.skipped_turns[0]),
            turns: sum(|battle| battle.counts.turns),
            crashes: sum(|battle| battle.counts.crashes.into()),
        }
    }
}

impl<'a> Pairing<'a> {
    fn new(battles: &[&'a Battle], rounds: f64) -> Self {
        let each =
            |figure: fn(&Battle) -> f64| battles.iter().map(|battle| figure(battle)).collect::<Vec<_>>();
        let score = Estimate::of_draws(&each(|battle| battle.counts.score()), [0.0, 100.0]);
        Self {
            agent: &battles[0].agent,
            opponent: &battles[0].opponent,
            score: score.value,
            score_ci: score.interval,
            survival: mean(&each(|battle| battle.counts.wins[0].into())) / rounds,
            damage_dealt: mean(&each(|battle| battle.counts.damage[0])) / rounds,
            damage_taken: mean(&each(|battle| battle.counts.damage[1])) / rounds,
        }
    }
}

/// The differences are paired by opponent. Against each, only the starts that both met count, if there are any.
fn lead(ours: &Record<'_>, theirs: &Record<'_>) -> Option<Figure> {
    let differences = |(opponent, battles): (&&str, &Vec<&Battle>)| {
        let [ours, theirs] = [battles, theirs.get(opponent)?].map(|battles| {
            let mut by_start: BTreeMap<_, Vec<f64>> = BTreeMap::new();
            for one in battles {
                by_start.entry((one.seed, one.battle)).or_default().push(one.counts.score());
            }
            by_start
        });
        let paired = ours.iter().filter_map(|(start, own)| Some(mean(own) - mean(theirs.get(start)?)));
        let paired: Vec<_> = paired.collect();
        let [ours, theirs] =
            [ours, theirs].map(|scores| mean(&scores.into_values().flatten().collect::<Vec<_>>()));
        Some(if paired.is_empty() { vec![ours - theirs] } else { paired })
    };
    let shared: Vec<Vec<f64>> = ours.iter().filter_map(differences).collect();
    let Estimate { value, interval } = over_opponents(&shared, [-100.0, 100.0]);
    (!shared.is_empty()).then_some(Figure { value, ci: interval })
}

/// `values` has those of the battles against each opponent.
fn over_opponents(values: &[Vec<f64>], range: [f64; 2]) -> Estimate {
    match values {
        [battles] => Estimate::of_draws(battles, range),
        _ => Estimate::of_draws(&values.iter().map(|battles| mean(battles)).collect::<Vec<_>>(), range),
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
