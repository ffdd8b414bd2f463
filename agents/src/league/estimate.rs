//! Figures with 95% intervals.
//!
//! Shots within a battle are not independent, since both sides learn, so the battle is the unit.
//! A figure is a mean over cells of ratios of sums. Each battle's share of its error is taken to
//! first order, and the shares of battles that had the same starts are added before they are
//! squared. That one step pairs two agents, and allows for an agent meeting the same starts against
//! every shooter.
//!
//! A *reach* is half the width of an interval. The squared reaches of independent errors add.

use std::collections::{BTreeMap, BTreeSet};

use distrs::StudentsT;
use sidestep_core::{Measure, Tally};

use super::pool::{Pool, figure};

/// With fewer events than this, their spread over battles says little, and is taken to be at least
/// that of independent events.
const FEW_EVENTS: f64 = 10.0;

/// The weight of an imagined draw at the far end of the range. Scores pile up near 100%, and a few draws
/// then often miss the rare low ones. It is about the least with which the rumble's real scores are covered.
const UNSEEN_DRAW: f64 = 0.05;

/// A figure and its 95% interval. An end that the battles cannot bound is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure. It is NaN if there is none, as for the hit rate of a cell with no shots.
    pub value: f64,
    /// The least and the greatest value that fit the battles.
    pub interval: [f64; 2],
}

impl Estimate {
    /// The mean of independent `draws` that lie in `range`. With under two, the interval is all of that.
    pub fn of_draws(draws: &[f64], range @ [low, high]: [f64; 2]) -> Self {
        let count = draws.len() as f64;
        let value = draws.iter().sum::<f64>() / count;
        if draws.len() < 2 {
            return Self { value, interval: range };
        }
        let t_squared = Units::new(draws.len()).t_squared;
        let end = |side: usize| {
            let shares = draws.iter().map(|draw| ((draw - low) / (high - low), 1.0));
            let weighted = shares.chain([(side as f64, UNSEEN_DRAW)]);
            let weight = count + UNSEEN_DRAW;
            let mean = weighted.clone().map(|(share, weight)| weight * share).sum::<f64>() / weight;
            let squares: f64 = weighted.map(|(share, weight)| weight * (share - mean).powi(2)).sum();
            let dispersion = squares / (weight - 1.0) / (mean * (1.0 - mean)).max(f64::EPSILON);
            low + (high - low) * wilson(mean, t_squared * dispersion / count, 1.0)[side]
        };
        Self { value, interval: [end(0).min(value), end(1).max(value)] }
    }

    /// The share of `all` independent trials that were `won`.
    pub fn of_trials(won: usize, all: usize) -> Self {
        let value = won as f64 / all as f64;
        Self { value, interval: wilson(value, 1.96 * 1.96 / all as f64, 1.0) }
    }

    /// The figure, if there is one.
    pub fn known(&self) -> Option<f64> {
        Some(self.value).filter(|value| !value.is_nan())
    }

    pub(super) fn negated(self) -> Self {
        // A plain minus would make -0 of 0.
        let [value, low, high] = [self.value, self.interval[1], self.interval[0]].map(|number| 0.0 - number);
        Self { value, interval: [low, high] }
    }
}

/// Wilson's score interval: the roots of (value − x)² = scale · x · (1 − x / ceiling).
fn wilson(value: f64, scale: f64, ceiling: f64) -> [f64; 2] {
    if value.is_nan() || !scale.is_finite() {
        return [0.0, ceiling];
    }
    let (a, half_b) = (1.0 + scale / ceiling, value + scale / 2.0);
    let root = (half_b * half_b - a * value * value).max(0.0).sqrt();
    let (low, high) = ((half_b - root) / a, (half_b + root) / a);
    [low.max(0.0).min(value), high.min(ceiling).max(value)]
}

/// A seed, the config's `run` and a battle's number, which together fix the starts of its rounds.
type Start = (u64, u64, u32);

/// One player's battles against one opponent.
struct Series {
    /// The same number for every player that met it.
    opponent: usize,
    agent: String,
    /// Each with its agent's [training seed](Pool::training_seeds).
    battles: Vec<(u32, Start, Tally)>,
    starts: BTreeSet<Start>,
}

/// A figure, with the error that each battle and each run brings to it.
pub(super) struct Sample {
    measure: Measure,
    /// In the order of the opponents.
    series: Vec<Series>,
    value: f64,
    /// Whether it lies in [0, 1]. If not, it is a count over a time.
    is_share: bool,
    /// The sum of the numerators, or of what they lack to the denominators if that is less.
    events: f64,
    /// The denominator that would give one ratio of independent events the same variance.
    exposure: f64,
    /// In the order of the starts.
    by_start: Vec<(Start, f64)>,
    starts: Units,
    /// The squared reach that training seeds add, which more battles would not bring together.
    seed_reach: f64,
}

/// One figure less another.
pub(super) struct Comparison {
    pub estimate: Estimate,
    pub is_paired: bool,
    pub is_tie: bool,
}

impl Pool<'_> {
    /// The hit rate or the ranking figure, with its interval.
    pub fn estimate(&self, measure: &Measure) -> Estimate {
        Sample::new(measure, &[(0, self)]).estimate()
    }
}

impl Series {
    fn new(opponent: usize, agent: &str, battles: Vec<(u32, Start, Tally)>) -> Self {
        let starts = battles.iter().map(|&(_, start, _)| start).collect();
        Self { opponent, agent: agent.into(), battles, starts }
    }

    fn of_pool(opponent: usize, pool: &Pool<'_>) -> Self {
        let mut battles = Vec::new();
        for (cell, &training_seed) in pool.runs.iter().zip(&pool.training_seeds) {
            let run = cell.settings.get("run").and_then(|run| run.as_u64()).unwrap_or_default();
            let played = cell.battles.iter();
            battles.extend(played.map(|one| (training_seed, (cell.seed, run, one.battle), one.tally)));
        }
        Self::new(opponent, pool.agent, battles)
    }

    /// Its battles from any of `starts`, unless that would leave out a training seed.
    fn among(&self, starts: &BTreeSet<Start>) -> Option<Self> {
        let battles = self.battles.iter().filter(|(_, start, _)| starts.contains(start)).copied().collect();
        let shared = Self::new(self.opponent, &self.agent, battles);
        let seeds = |series: &Self| series.battles.iter().map(|battle| battle.0).collect::<BTreeSet<_>>();
        (seeds(&shared) == seeds(self)).then_some(shared)
    }
}

impl Sample {
    /// The mean of `measure` over those of one player's `pools` that have a figure. Each comes with the
    /// number of its opponent, in rising order.
    pub fn new(measure: &Measure, pools: &[(usize, &Pool<'_>)]) -> Self {
        Self::of_series(
            measure,
            pools.iter().map(|&(opponent, pool)| Series::of_pool(opponent, pool)).collect(),
        )
    }

    fn of_series(measure: &Measure, series: Vec<Series>) -> Self {
        let with_figures = series.iter().filter_map(|series| {
            let tally: Tally = series.battles.iter().map(|battle| battle.2).sum();
            Some((series, figure(measure, &tally)?, (measure.ratio)(&tally)))
        });
        let counted: Vec<_> = with_figures.collect();
        let count = counted.len() as f64;
        let mut by_start: BTreeMap<Start, f64> = BTreeMap::new();
        let mut by_agent: BTreeMap<&str, BTreeMap<(u32, Start), f64>> = BTreeMap::new();
        let [mut sum, mut events, mut trials, mut inverse_exposure] = [0.0; 4];
        for (series, ratio, (numerator, denominator)) in counted {
            let weight = if denominator > 0.0 { 1.0 / (denominator * count) } else { 0.0 };
            sum += ratio;
            events += numerator;
            trials += denominator;
            inverse_exposure += weight / count;
            let of_agent = by_agent.entry(&series.agent).or_default();
            for &(training_seed, start, ref tally) in &series.battles {
                let (above, below) = (measure.ratio)(tally);
                let error = (above - ratio * below) * weight;
                *by_start.entry(start).or_default() += error;
                *of_agent.entry((training_seed, start)).or_default() += error;
            }
        }
        let is_share = [Measure::HIT_RATE.name, Measure::SCORE_SHARE.name].contains(&measure.name);
        let starts = Units::new(by_start.len());
        Self {
            measure: *measure,
            value: sum / count,
            is_share,
            events: if is_share { f64::min(events, trials - events) } else { events },
            exposure: 1.0 / inverse_exposure,
            starts,
            by_start: by_start.into_iter().collect(),
            seed_reach: by_agent.values().map(|errors| seed_reach(errors, starts)).sum(),
            series,
        }
    }

    /// The figure, with a score interval: Wilson's, at the dispersion that the battles show. It
    /// stays in range, and does not shrink to a point when nothing hits.
    pub fn estimate(&self) -> Estimate {
        let reach = self.starts.squared_reach(squares(self.by_start.iter().map(|&(_, error)| error)));
        let independent = self.starts.t_squared / self.exposure;
        let scale = match (reach + self.seed_reach) / self.unit_variance() {
            shown if self.events >= FEW_EVENTS && shown > f64::EPSILON => shown,
            shown if self.events > 0.0 => shown.max(independent),
            _ => independent,
        };
        Estimate { value: self.value, interval: wilson(self.value, scale, self.ceiling()) }
    }

    /// This figure less `other`, over the starts that both met. If either has none of those against some
    /// opponent or for some training seed, all battles count, and the two are not paired.
    pub fn minus(&self, other: &Self) -> Comparison {
        if self.series.iter().all(|ours| *other.starts_like(ours) == ours.starts) {
            return self.compare(other, true);
        }
        match self.shared_with(other).zip(other.shared_with(self)) {
            Some((ours, theirs)) => ours.compare(&theirs, true),
            None => self.compare(other, false),
        }
    }

    /// Our starts against the opponent of `series`. In a round robin that may be us, and then they are its own.
    fn starts_like<'a>(&'a self, series: &'a Series) -> &'a BTreeSet<Start> {
        let found = self.series.binary_search_by_key(&series.opponent, |ours| ours.opponent);
        &found.map_or(series, |index| &self.series[index]).starts
    }

    fn shared_with(&self, other: &Self) -> Option<Self> {
        let shared = self.series.iter().map(|ours| ours.among(other.starts_like(ours)));
        Some(Self::of_series(&self.measure, shared.collect::<Option<_>>()?))
    }

    fn compare(&self, other: &Self, is_paired: bool) -> Comparison {
        let starts = if self.starts.count < other.starts.count { self.starts } else { other.starts };
        let errors = paired_errors(&self.by_start, &other.by_start);
        let mut reach = starts.squared_reach(squares(errors)) + self.seed_reach + other.seed_reach;
        if self.events + other.events < FEW_EVENTS {
            let variance = |side: &Self| side.unit_variance() / side.exposure;
            reach = reach.max(starts.t_squared * (variance(self) + variance(other)));
        }
        let value = self.value - other.value;
        let reach = reach.sqrt();
        // If there is no figure these ends are NaN, and `max` and `min` give the widest instead.
        let low = (value - reach).max(-self.ceiling());
        let high = (value + reach).min(self.ceiling());
        // One battle gives no interval, and so no reason to call two different figures a tie.
        let is_tie = if starts.count == 1 { value == 0.0 } else { low <= 0.0 && 0.0 <= high };
        Comparison { estimate: Estimate { value, interval: [low, high] }, is_paired, is_tie }
    }

    fn ceiling(&self) -> f64 {
        if self.is_share { 1.0 } else { f64::INFINITY }
    }

    /// The variance of one independent event.
    fn unit_variance(&self) -> f64 {
        if self.is_share { self.value * (1.0 - self.value) } else { self.value }
    }
}

/// What the training seeds of one agent add to the squared reach over `starts`, from the `errors` of each
/// seed at each start. That is the reach across the seeds, less the part that the starts' has counted.
fn seed_reach(errors: &BTreeMap<(u32, Start), f64>, starts: Units) -> f64 {
    let mut by_seed: BTreeMap<u32, (f64, f64)> = BTreeMap::new();
    let mut by_start: BTreeMap<Start, Vec<(u32, f64)>> = BTreeMap::new();
    for (&(seed, start), &error) in errors {
        let (sum, count) = by_seed.entry(seed).or_default();
        (*sum, *count) = (*sum + error, *count + 1.0);
        by_start.entry(start).or_default().push((seed, error));
    }
    if by_seed.len() < 2 {
        return 0.0;
    }
    // This is the interaction term of a two-way analysis of variance. A start that one seed alone has met
    // carries that seed's own error too, so none of that is taken out.
    let (seeds, mut counted) = (by_seed.len() as f64, 0.0);
    for met in by_start.values() {
        let own_error = |seed| if met.len() > 1 { by_seed[seed].0 / by_seed[seed].1 } else { 0.0 };
        let rests = met.iter().map(|(seed, error)| error - own_error(seed));
        counted += (seeds * squares(rests.clone()) - rests.sum::<f64>().powi(2)) / (seeds - 1.0);
    }
    let across = Units::new(by_seed.len()).squared_reach(squares(by_seed.values().map(|&(sum, _)| sum)));
    (across - starts.squared_reach(counted)).max(0.0)
}

/// For each start that either side met, in order: our error less theirs.
fn paired_errors<'a>(ours: &'a [(Start, f64)], theirs: &'a [(Start, f64)]) -> impl Iterator<Item = f64> + 'a {
    let mut sides = [ours, theirs].map(|side| side.iter().peekable());
    std::iter::from_fn(move || {
        let next = sides.iter_mut().filter_map(|side| side.peek().map(|(start, _)| *start)).min()?;
        let [ours, theirs] = sides.each_mut().map(|side| side.next_if(|(start, _)| *start == next));
        let error = |met: Option<&(Start, f64)>| met.map_or(0.0, |&(_, error)| error);
        Some(error(ours) - error(theirs))
    })
}

fn squares(errors: impl Iterator<Item = f64>) -> f64 {
    errors.map(|error| error * error).sum()
}

/// A number of independent units, with the square of Student's t for a 95% interval over them.
#[derive(Clone, Copy)]
struct Units {
    count: usize,
    t_squared: f64,
}

impl Units {
    fn new(count: usize) -> Self {
        let t = if count < 2 { f64::INFINITY } else { StudentsT::ppf(0.975, (count - 1) as f64) };
        Self { count, t_squared: t.powi(2) }
    }

    /// The squared reach, from the sum of the `squares` of the errors that the units bring.
    fn squared_reach(self, squares: f64) -> f64 {
        if self.count < 2 {
            return f64::INFINITY;
        }
        self.t_squared * (squares * self.count as f64 / (self.count - 1) as f64)
    }
}
