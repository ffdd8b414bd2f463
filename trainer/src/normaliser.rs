//! How observations are standardised.

use ndarray::{Array1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};
use sidestep_agents::policy::Scaling;

/// The running totals behind the mean and the deviation of each field, over the whole run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Normaliser {
    count: f64,
    sums: Vec<f64>,
    squares: Vec<f64>,
    /// The mean and the deviation that an inherited policy's weights were learned under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fixed: Option<[Vec<f32>; 2]>,
}

impl Normaliser {
    /// Keeps a field that hardly ever moves from being blown up when it does.
    const LEAST_VARIANCE: f64 = 0.01;

    /// Starts from a guess of 0 ± 0.5, which counts as one observation.
    pub fn new(width: usize) -> Self {
        Self { count: 1.0, sums: vec![0.0; width], squares: vec![0.25; width], fixed: None }
    }

    pub fn width(&self) -> usize {
        let fixed = self.fixed.iter().flatten().map(Vec::len);
        fixed.fold(self.sums.len().min(self.squares.len()), usize::min)
    }

    /// Standardises by these from now on, whatever is observed.
    pub fn fix(&mut self, mean: Array1<f32>, std: Array1<f32>) {
        self.fixed = Some([mean.to_vec(), std.to_vec()]);
    }

    pub fn add(&mut self, observations: ArrayView2<'_, f32>) {
        self.count += observations.nrows() as f64;
        for (index, field) in observations.axis_iter(Axis(1)).enumerate() {
            self.sums[index] += field.iter().map(|&value| f64::from(value)).sum::<f64>();
            self.squares[index] += field.iter().map(|&value| f64::from(value * value)).sum::<f64>();
        }
    }

    pub fn scaling(&self) -> Scaling {
        if let Some([mean, std]) = self.fixed.clone() {
            return Scaling { mean: mean.into(), std: std.into() };
        }
        let mean = Array1::from(self.sums.clone()) / self.count;
        let variance = Array1::from(self.squares.clone()) / self.count - &mean * &mean;
        Scaling {
            mean: mean.mapv(|mean| mean as f32),
            std: variance.mapv(|variance| (variance + Self::LEAST_VARIANCE).sqrt() as f32),
        }
    }
}
