//! A perceptron whose every output is summed in one fixed order.
//!
//! A matrix library picks its order of sums, and whether to fuse them with the products, by the
//! batch's size and the CPU. One flipped bit can flip an action, and with it a whole battle.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, s};

/// This many outputs are summed at once, which keeps them in the registers of any vector unit.
const LANES: usize = 32;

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

/// One linear layer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layer {
    /// [inputs, outputs], padded with zeros to whole blocks of outputs.
    weights: Array2<f32>,
    bias: Array1<f32>,
}

impl Layer {
    /// `weight` is [outputs, inputs], as in PyTorch, and `bias` must have a number for each output.
    pub fn new(weight: ArrayView2<'_, f32>, bias: Array1<f32>) -> Self {
        assert_eq!(weight.nrows(), bias.len());
        let mut weights = Array2::zeros((weight.ncols(), bias.len().next_multiple_of(LANES)));
        weights.slice_mut(s![.., ..bias.len()]).assign(&weight.t());
        Self { weights, bias }
    }

    /// Its weights, as [outputs, inputs].
    pub fn weight(&self) -> ArrayView2<'_, f32> {
        self.weights.slice(s![.., ..self.bias.len()]).reversed_axes()
    }

    /// Its bias.
    pub fn bias(&self) -> ArrayView1<'_, f32> {
        self.bias.view()
    }

    /// Replaces the inputs in `values` with the outputs. `terms` is scratch space.
    fn apply(&self, values: &mut Vec<f32>, terms: &mut Vec<(usize, f32)>) {
        let (weights, _) = self.weights.as_slice().expect("standard layout").as_chunks::<LANES>();
        let blocks = self.weights.ncols() / LANES;

        // Most inputs are 0 after a ReLU. They are dropped without a branch, which would mispredict.
        terms.resize(values.len(), (0, 0.0));
        let mut count = 0;
        for (input, &value) in values.iter().enumerate() {
            terms[count] = (input * blocks, value);
            count += usize::from(value != 0.0);
        }

        values.clear();
        for block in 0..blocks {
            let mut sums = [0.0; LANES];
            for &(row, value) in &terms[..count] {
                sums.iter_mut().zip(&weights[row + block]).for_each(|(sum, weight)| *sum += value * weight);
            }
            values.extend(sums);
        }
        values.truncate(self.bias.len());
        values.iter_mut().zip(self.bias.as_slice().expect("standard layout")).for_each(|(sum, b)| *sum += b);
    }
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
    #[inline]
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
        self.layers[0].weights.nrows()
    }

    /// How many it gives.
    pub fn outputs(&self) -> usize {
        self.layers[self.layers.len() - 1].bias.len()
    }

    /// The logits, or the means of a continuous action, for one observation.
    pub fn forward(&self, observation: &[f32]) -> Vec<f32> {
        assert_eq!(observation.len(), self.inputs());
        let widest = self.layers.iter().map(|layer| layer.weights.ncols()).fold(self.inputs(), usize::max);
        let (mut values, mut terms) = (Vec::with_capacity(widest), Vec::with_capacity(widest));
        values.extend_from_slice(observation);
        if let Some(scaling) = &self.scaling {
            scaling.apply(&mut values);
        }
        for (index, layer) in self.layers.iter().enumerate() {
            match self.activation {
                _ if index == 0 => {}
                Activation::Relu => values.iter_mut().for_each(|value| *value = value.max(0.0)),
                Activation::Tanh => values.iter_mut().for_each(|value| *value = libm::tanhf(*value)),
            }
            layer.apply(&mut values, &mut terms);
        }
        values
    }
}
