//! Figures with 95% intervals.
//!
//! Shots within a battle are not independent, since both sides learn, so the battle is the unit.
//! A figure is a mean over cells of ratios of sums. Each battle's share of its error is taken to
//! first order, and the shares of battles that had the same starts are added before they are
//! squared. That one step pairs two agents, and allows for an agent meeting the same starts against
//! every shooter.

use std::collections::BTreeMap;

use distrs::StudentsT;
use sidestep_core::Measure;

use super::Pool;

/// With fewer events than this, their spread over battles says little, and is taken to be at least
/// that of independent events.
const FEW_EVENTS: f64 = 10.0;

/// A figure and its 95% interval. An end that the battles cannot bound is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The figure. It is NaN if there is none, as for the hit rate of a cell with no shots.
    pub value: f64,
    /// The least and the greatest value that fit the battles.
    pub interval: [f64; 2],
}

impl Estimate {
    /// The figure, if there is one.
    pub fn known(&self) -> Option<f64> {
        Some(self.value).filter(|value| !value.is_nan())
    }

    pub(super) fn may_be_zero(&self) -> bool {
        let [low, high] = self.interval;
        low <= 0.0 && 0.0 <= high
    }

    pub(super) fn negated(self) -> Self {
        let [low, high] = self.interval;
        Self { value: -self.value, interval: [-high, -low] }
    }
}

/// A seed and a battle's number, which together fix the starts of its rounds.
type Start = (u64, u32);

/// A figure, with the error that each battle and each run brings to it.
pub(super) struct Sample {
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
    /// The squared reach across runs. Runs of one name may be different policies, which more
    /// battles would not bring together.
    run_reach: f64,
}

impl Sample {
    /// The mean of `measure` over those of one player's `pools` that have a figure.
    pub fn new(measure: &Measure, pools: &[&Pool<'_>]) -> Self {
        let pools: Vec<_> = pools.iter().filter_map(|pool| Some((pool, pool.figure(measure)?))).collect();
        let count = pools.len() as f64;
        let mut by_start: BTreeMap<Start, f64> = BTreeMap::new();
        let mut by_run: BTreeMap<&str, BTreeMap<u32, f64>> = BTreeMap::new();
        let [mut sum, mut events, mut trials, mut inverse_exposure] = [0.0; 4];
        for (pool, ratio) in pools {
            let (numerator, denominator) = (measure.ratio)(&pool.tally());
            let weight = 1.0 / (denominator * count);
            sum += ratio;
            events += numerator;
            trials += denominator;
            inverse_exposure += weight / count;
            let by_run = by_run.entry(pool.agent).or_default();
            for cell in &pool.runs {
                for battle in &cell.battles {
                    let (above, below) = (measure.ratio)(&battle.tally);
                    let error = (above - ratio * below) * weight;
                    *by_start.entry((cell.seed, battle.battle)).or_default() += error;
                    *by_run.entry(cell.run).or_default() += error;
                }
            }
        }
        let is_share = [Measure::HIT_RATE.name, Measure::SCORE_SHARE.name].contains(&measure.name);
        let run_reach =
            |runs: &BTreeMap<u32, f64>| Units::new(runs.len()).squared_reach(runs.values().copied());
        Self {
            value: sum / count,
            is_share,
            events: if is_share { f64::min(events, trials - events) } else { events },
            exposure: 1.0 / inverse_exposure,
            starts: Units::new(by_start.len()),
            by_start: by_start.into_iter().collect(),
            run_reach: by_run.values().filter(|runs| runs.len() > 1).map(run_reach).sum(),
        }
    }

    /// The figure, with a score interval: Wilson's, at the dispersion that the battles show. It
    /// stays in range, and does not shrink to a point when nothing hits.
    pub fn estimate(&self) -> Estimate {
        let value = self.value;
        let ceiling = self.ceiling();
        let reach =
            self.starts.squared_reach(self.by_start.iter().map(|&(_, error)| error)).max(self.run_reach);
        let independent = self.starts.t_squared / self.exposure;
        let scale = match reach / self.unit_variance() {
            shown if self.events >= FEW_EVENTS && shown > f64::EPSILON => shown,
            shown if self.events > 0.0 => shown.max(independent),
            _ => independent,
        };
        if value.is_nan() || !scale.is_finite() {
            return Estimate { value, interval: [0.0, ceiling] };
        }
        // The roots of (value − x)² = scale · x · (1 − x), without the last factor for a count.
        let (a, half_b) = (1.0 + scale / ceiling, value + scale / 2.0);
        let root = (half_b * half_b - a * value * value).max(0.0).sqrt();
        let (low, high) = ((half_b - root) / a, (half_b + root) / a);
        Estimate { value, interval: [low.max(0.0).min(value), high.min(ceiling).max(value)] }
    }

    /// This figure less `other`, paired wherever they met the same starts.
    pub fn minus(&self, other: &Self) -> Estimate {
        let starts = if self.starts.count < other.starts.count { self.starts } else { other.starts };
        let errors = paired_errors(&self.by_start, &other.by_start);
        let mut reach = starts.squared_reach(errors).max(self.run_reach + other.run_reach);
        if self.events + other.events < FEW_EVENTS {
            let variance = |side: &Self| side.unit_variance() / side.exposure;
            reach = reach.max(starts.t_squared * (variance(self) + variance(other)));
        }
        let value = self.value - other.value;
        let reach = reach.sqrt();
        // If there is no figure these ends are NaN, and `max` and `min` give the widest instead.
        let low = (value - reach).max(-self.ceiling());
        let high = (value + reach).min(self.ceiling());
        Estimate { value, interval: [low, high] }
    }

    fn ceiling(&self) -> f64 {
        if self.is_share { 1.0 } else { f64::INFINITY }
    }

    /// The variance of one independent event.
    fn unit_variance(&self) -> f64 {
        if self.is_share { self.value * (1.0 - self.value) } else { self.value }
    }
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

    /// The square of half a 95% interval, from the `errors` that the units bring.
    fn squared_reach(self, errors: impl Iterator<Item = f64>) -> f64 {
        if self.count < 2 {
            return f64::INFINITY;
        }
        let squares: f64 = errors.map(|error| error * error).sum();
        self.t_squared * (squares * self.count as f64 / (self.count - 1) as f64)
    }
}
