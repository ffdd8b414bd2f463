//! A perceptron, which has the same bits on every CPU.

use ndarray::Array1;
use sidestep_core::vectorised;

use super::layer::{Layer, Term};

sidestep_core::names! {
    /// What follows each layer but the last.
    #[non_exhaustive]
    pub enum Activation {
        /// max(x, 0).
        Relu = "relu",
        /// The hyperbolic tangent.
        Tanh = "tanh",
    }
}

/// Room to work in, so that a decision allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    values: Vec<f32>,
    terms: Vec<Term>,
}

/// The mean and the deviation of each input.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scaling {
    /// Taken off each input.
    pub mean: Array1<f32>,
    /// What is left is divided by this.
    pub std: Array1<f32>,
}

impl Scaling {
    /// Standardises one observation.
    #[inline(always)]
    pub fn apply(&self, values: &mut [f32]) {
        let [mean, std] = [&self.mean, &self.std].map(|part| part.as_slice().expect("standard layout"));
        values.iter_mut().zip(mean).zip(std).for_each(|((value, mean), std)| *value = (*value - mean) / std);
    }
}

/// Linear layers, with an activation between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(super) scaling: Option<Scaling>,
    /// At least one, and each takes as many numbers as the last gives.
    pub(super) layers: Vec<Layer>,
    pub(super) activation: Activation,
}

impl Network {
    /// How many numbers it takes.
    pub fn inputs(&self) -> usize {
        self.layers[0].inputs()
    }

    /// How many it gives.
    pub fn outputs(&self) -> usize {
        self.layers[self.layers.len() - 1].outputs()
    }

    /// The logits, or the means of a continuous action, for one observation.
    pub fn forward(&self, observation: &[f32]) -> Vec<f32> {
        self.forward_in(observation, &mut Scratch::default()).to_vec()
    }

    pub(super) fn forward_in<'a>(&self, observation: &[f32], scratch: &'a mut Scratch) -> &'a mut [f32] {
        assert_eq!(observation.len(), self.inputs());
        scratch.values.clear();
        scratch.values.extend_from_slice(observation);
        vectorised(
            #[inline(always)]
            || self.propagate(scratch),
        );
        &mut scratch.values
    }

    #[inline(always)]
    fn propagate(&self, Scratch { values, terms }: &mut Scratch) {
        if let Some(scaling) = &self.scaling {
            scaling.apply(values);
        }
        for (index, layer) in self.layers.iter().enumerate() {
            match self.activation {
                _ if index == 0 => {}
                Activation::Relu => values.iter_mut().for_each(|value| *value = value.max(0.0)),
                Activation::Tanh => values.iter_mut().for_each(|value| *value = libm::tanhf(*value)),
            }
            layer.apply(values, terms);
        }
    }
}
