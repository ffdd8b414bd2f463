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
    /// The figure.
    pub value: f64,
    /// The least and the greatest value that fit the battles.
    pub interval: [f64; 2],
}

/// A figure, with the error that each battle and each run brings to it.
pub(super) struct Sample {
    value: f64,
    /// Whether it lies in [0, 1]. If not, it is a count over a time.
    is_share: bool,
    /// The sum of the numerators, or of what they lack to the denominators if that is less.
    events: f64,
    /// The denominator that would give one ratio of independent events the same variance.
    exposure: f64,
    by_start: BTreeMap<(u64, u32), f64>,
    by_run: BTreeMap<u32, f64>,
}

impl Sample {
    /// The mean of `measure` over `pools`, which are one agent's.
    pub fn new(measure: &Measure, pools: &[&Pool<'_>]) -> Self {
        let (mut by_start, mut by_run) = (BTreeMap::new(), BTreeMap::new());
        let (mut value, mut events, mut trials, mut inverse_exposure) = (0.0, 0.0, 0.0, 0.0);
        let count = pools.len() as f64;
        for pool in pools {
            let tally = pool.tally();
            let (ratio, (numerator, denominator)) = (measure.of(&tally), (measure.ratio)(&tally));
            let weight = 1.0 / (denominator * count);
            (value, events, trials) = (value + ratio, events + numerator, trials + denominator);
            inverse_exposure += weight / count;
            for cell in &pool.runs {
                for battle in &cell.battles {
                    let (above, below) = (measure.ratio)(&battle.tally);
                    let error = if denominator > 0.0 { (above - ratio * below) * weight } else { 0.0 };
                    *by_start.entry((cell.seed, battle.battle)).or_default() += error;
                    *by_run.entry(cell.run).or_default() += error;
                }
            }
        }
        let is_share = measure.name == Measure::HIT_RATE.name;
        let events = if is_share { f64::min(events, trials - events) } else { events };
        Self { value: value / count, is_share, events, exposure: 1.0 / inverse_exposure, by_start, by_run }
    }

    /// The figure, with a score interval: Wilson's, at the dispersion that the battles show. It
    /// stays in range, and does not shrink to a point when nothing hits.
    pub fn estimate(&self) -> Estimate {
        let (value, ceiling) = (self.value, if self.is_share { 1.0 } else { f64::INFINITY });
        let reach = squared_reach(self.by_start.values(), self.by_start.len()).max(self.run_reach());
        let independent = t_squared(self.by_start.len()) / self.exposure;
        let scale = match reach / self.unit_variance() {
            shown if self.events >= FEW_EVENTS && shown > f64::EPSILON => shown,
            shown if self.events > 0.0 => shown.max(independent),
            _ => independent,
        };
        if !scale.is_finite() {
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
        let mut by_start = self.by_start.clone();
        for (start, error) in &other.by_start {
            *by_start.entry(*start).or_default() -= error;
        }
        let battles = self.by_start.len().min(other.by_start.len());
        let mut reach = squared_reach(by_start.values(), battles).max(self.run_reach() + other.run_reach());
        if self.events + other.events < FEW_EVENTS {
            let variance = |side: &Self| side.unit_variance() / side.exposure;
            reach = reach.max(t_squared(battles) * (variance(self) + variance(other)));
        }
        let (value, reach) = (self.value - other.value, reach.sqrt());
        let most = if self.is_share { 1.0 } else { f64::INFINITY };
        Estimate { value, interval: [(value - reach).max(-most), (value + reach).min(most)] }
    }

    /// The variance of one independent event.
    fn unit_variance(&self) -> f64 {
        if self.is_share { self.value * (1.0 - self.value) } else { self.value }
    }

    /// Runs of one name may be different policies, which more battles would not bring together.
    fn run_reach(&self) -> f64 {
        if self.by_run.len() > 1 { squared_reach(self.by_run.values(), self.by_run.len()) } else { 0.0 }
    }
}

/// The square of half a 95% interval, from the errors that `units` independent units bring.
fn squared_reach<'a>(errors: impl Iterator<Item = &'a f64>, units: usize) -> f64 {
    if units < 2 {
        return f64::INFINITY;
    }
    let variance = errors.map(|error| error * error).sum::<f64>() * units as f64 / (units - 1) as f64;
    t_squared(units) * variance
}

fn t_squared(units: usize) -> f64 {
    if units < 2 { f64::INFINITY } else { StudentsT::ppf(0.975, (units - 1) as f64).powi(2) }
}
