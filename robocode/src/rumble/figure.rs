//! Means over opponents, with 95% intervals.

use std::collections::BTreeMap;

use distrs::StudentsT;
use serde::Serialize;
use sidestep_agents::league::Estimate;

/// A variance below this is only rounding.
const NO_SPREAD: f64 = 1e-18;

/// By opponent, a value for each battle against it.
pub(super) type Draws<'a> = BTreeMap<&'a str, Vec<f64>>;

/// A mean, and its interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figure {
    /// The mean.
    pub value: f64,
    /// The least and the greatest that fit the draws.
    pub ci: [f64; 2],
}

impl Figure {
    /// The opponents stand for a larger field, so each is one draw. Where there is only one, its battles are.
    pub(super) fn over_opponents(draws: &Draws<'_>, range: [f64; 2]) -> Self {
        let Estimate { value, interval } = match &draws.values().collect::<Vec<_>>()[..] {
            [battles] => Estimate::of_draws(battles, range),
            all => Estimate::of_draws(&all.iter().map(|battles| mean(battles)).collect::<Vec<_>>(), range),
        };
        Self { value, ci: interval }
    }

    /// The weighted mean of the means of `strata`, each a weight and the battles against a fixed opponent. So only
    /// the battles are uncertain, and the interval is Welch's. It is infinite if they show no spread to go by.
    pub(super) fn of_strata(strata: &[(f64, &[f64])], [low, high]: [f64; 2]) -> Self {
        let total: f64 = strata.iter().map(|(weight, _)| weight).sum();
        let [mut sum, mut variance, mut variance_of_variance] = [0.0; 3];
        for &(weight, draws) in strata {
            let (centre, count) = (mean(draws), draws.len() as f64);
            let squares: f64 = draws.iter().map(|draw| (draw - centre).powi(2)).sum();
            let share = (weight / total).powi(2) * squares / (count - 1.0) / count;
            sum += weight * centre;
            variance += share;
            variance_of_variance += share.powi(2) / (count - 1.0);
        }
        let value = sum / total;
        // A stratum of one draw leaves the variance NaN.
        if variance.is_nan() || variance < NO_SPREAD {
            return Self { value, ci: [f64::NEG_INFINITY, f64::INFINITY] };
        }
        // The quantile is exact for whole degrees of freedom, and only rough between the first few.
        let freedom = (variance.powi(2) / variance_of_variance + 1e-9).floor();
        let reach = StudentsT::ppf(0.975, freedom) * variance.sqrt();
        Self { value, ci: [(value - reach).max(low), (value + reach).min(high)] }
    }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
