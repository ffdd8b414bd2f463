//! The way to aim that trains a small MLP, from the features to a profile, as it plays.

use serde::{Deserialize, Serialize};

use super::features::{self, AimInput, COUNT, Features};
use super::profile::{Learning, Outcome, Visit};
use crate::cpu::vectorised;
use crate::random::{Key, Purpose};

pub(super) const HIDDEN: usize = 16;
const BINS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mlp {
    /// How much each feature matters.
    pub weights: [u8; COUNT],
    /// The share of its error that one real shot corrects, so it also sets how soon it forgets.
    pub rate: f32,
    /// Seeds the hidden layer.
    pub seed: u64,
    pub learning: Learning,
}

/// Each has a row for each of its inputs, and then one of biases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Layers {
    hidden: [[f32; HIDDEN]; COUNT + 1],
    output: [[f32; BINS]; HIDDEN + 1],
}

/// One pass through the layers. The first two end in a 1, for the biases.
struct Pass {
    inputs: [f32; COUNT + 1],
    hidden: [f32; HIDDEN + 1],
    profile: [f32; BINS],
}

impl Mlp {
    pub fn blank(&self) -> Box<Layers> {
        let mut rng = Key { seed: self.seed, battle: 1, ..Key::default() }.stream(Purpose::Recipe);
        let row = |_| std::array::from_fn(|_| rng.between(-1.0, 1.0) as f32);
        Box::new(Layers { hidden: std::array::from_fn(row), output: [[0.0; BINS]; HIDDEN + 1] })
    }

    #[inline(always)]
    fn pass(&self, layers: &Layers, features: &Features) -> Pass {
        let mut inputs = [1.0; COUNT + 1];
        for ((input, share), weight) in inputs.iter_mut().zip(features::shares(features)).zip(self.weights) {
            *input = (share - 0.5) * f32::from(weight) / 32.0;
        }
        let mut hidden = [1.0; HIDDEN + 1];
        for (unit, sum) in hidden.iter_mut().zip(weighted_sum(&layers.hidden, &inputs)) {
            *unit = sum / (1.0 + sum.abs());
        }
        Pass { inputs, hidden, profile: weighted_sum(&layers.output, &hidden) }
    }

    /// One step of gradient descent on the squared error of the profile.
    pub fn learn(&self, layers: &mut Layers, features: &Features, visit: Visit, worth: f32) {
        let (height, rate) = match visit.outcome {
            Outcome::Virtual => (1.0, self.rate * worth),
            Outcome::Miss | Outcome::Hit => (worth, self.rate),
        };
        vectorised(
            #[inline(always)]
            || {
                let Pass { inputs, hidden, profile } = self.pass(layers, features);
                let mut errors = profile.map(|guess| -guess);
                self.learning.add(&mut errors, visit, height);

                let mut gradient = [0.0; HIDDEN];
                for ((gradient, row), unit) in gradient.iter_mut().zip(&layers.output).zip(hidden) {
                    let slope = (1.0 - unit.abs()) * (1.0 - unit.abs());
                    *gradient = slope * dot(row, &errors);
                }
                descend(&mut layers.output, &hidden, &errors, rate);
                descend(&mut layers.hidden, &inputs, &gradient, rate);
            },
        );
    }

    /// The guess factor to fire at.
    pub fn aim(&self, layers: &Layers, input: &AimInput<'_>) -> f32 {
        let Pass { mut profile, .. } = self.pass(layers, &input.note.features);
        self.learning.best_factor(&mut profile, input.history)
    }
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[inline(always)]
fn weighted_sum<const N: usize>(rows: &[[f32; N]], inputs: &[f32]) -> [f32; N] {
    let mut sums = [0.0; N];
    for (row, input) in rows.iter().zip(inputs) {
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += input * weight);
    }
    sums
}

/// The step is divided by the size of the inputs, so no rate below 1 can overshoot.
#[inline(always)]
fn descend<const N: usize>(rows: &mut [[f32; N]], inputs: &[f32], errors: &[f32; N], rate: f32) {
    let rate = rate / dot(inputs, inputs);
    for (row, input) in rows.iter_mut().zip(inputs) {
        row.iter_mut().zip(errors).for_each(|(weight, error)| *weight += rate * input * error);
    }
}
