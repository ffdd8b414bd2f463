//! The perceptron that both the policy and the value function are.

use sidestep_core::random::Stream;
use tch::{Device, Kind, Tensor};

/// ReLU layers, under one that is linear.
#[derive(Debug)]
pub(super) struct Model {
    /// Each a weight of [outputs, inputs] and a bias.
    pub layers: Vec<[Tensor; 2]>,
}

impl Model {
    /// The first weights come from `dice`, so libtorch's own generator has no state to save.
    pub fn new(inputs: usize, hidden: &[usize], outputs: usize, dice: &mut Stream, device: Device) -> Self {
        let widths = [&[inputs], hidden, &[outputs]].concat();
        let layer = |(index, pair): (usize, &[usize])| {
            // A last layer near 0 starts the policy out uniform.
            let gain = if index == hidden.len() { 0.01 } else { 1.0 };
            let deviation = gain / (pair[0] as f64).sqrt();
            let weight: Vec<f32> =
                (0..pair[0] * pair[1]).map(|_| (deviation * dice.normal()) as f32).collect();
            [Tensor::from_slice(&weight).view([pair[1] as i64, -1]), Tensor::from_slice(&vec![0f32; pair[1]])]
                .map(|tensor| tensor.to(device).detach().set_requires_grad(true))
        };
        Self { layers: widths.windows(2).enumerate().map(layer).collect() }
    }

    /// The same model in the arithmetic `kind`. Gradients flow back to this one.
    pub fn cast(&self, kind: Kind) -> Self {
        Self {
            layers: self.layers.iter().map(|layer| layer.each_ref().map(|part| part.to_kind(kind))).collect(),
        }
    }

    /// From [rows, inputs] to [outputs, rows], in `f32`. With the rows last, a softmax or a sum
    /// over a few outputs runs along whole vectors.
    pub fn forward(&self, inputs: &Tensor) -> Tensor {
        let ([weight, bias], hidden) = self.layers.split_last().expect("a model has a last layer");
        let features = hidden
            .iter()
            .fold(inputs.shallow_clone(), |rows, [weight, bias]| rows.linear(weight, Some(bias)).relu_());
        weight.mm(&features.tr()).to_kind(Kind::Float) + bias.to_kind(Kind::Float).unsqueeze(1)
    }
}

/// The numbers of an `f32` tensor, row by row.
pub(super) fn floats(tensor: &Tensor) -> Vec<f32> {
    let mut floats = vec![0.0; tensor.numel()];
    tensor.detach().to(Device::Cpu).contiguous().copy_data(&mut floats, tensor.numel());
    floats
}
