//! The multilayer perceptron (MLP) that the value function is, and that the policy ends in.

use ndarray::ArrayD;
use sidestep_core::random::Stream;
use tch::{Device, Kind, Tensor};

/// A weight of [outputs, inputs], and a bias.
pub(crate) type Linear = [Tensor; 2];

/// ReLU layers, under one that is linear.
#[derive(Debug)]
pub(crate) struct Mlp {
    pub layers: Vec<Linear>,
}

impl Mlp {
    pub fn new(inputs: usize, hidden: &[usize], outputs: usize, rng: &mut Stream, device: Device) -> Self {
        let widths = [&[inputs], hidden, &[outputs]].concat();
        let layer = |(index, pair): (usize, &[usize])| {
            // A last layer near 0 starts the policy out uniform.
            let gain = if index == hidden.len() { 0.01 } else { 1.0 };
            linear(pair[0], pair[1], gain, rng, device)
        };
        Self { layers: widths.windows(2).enumerate().map(layer).collect() }
    }

    /// The same MLP in the precision `kind`. Gradients flow back to this one.
    pub fn cast(&self, kind: Kind) -> Self {
        Self { layers: self.layers.iter().map(|layer| cast(layer, kind)).collect() }
    }

    /// From [rows, inputs] to [outputs, rows], in `f32`. With the rows last, a softmax or a sum
    /// over a few outputs runs along whole vectors.
    pub fn forward(&self, inputs: &Tensor) -> Tensor {
        self.outputs(&self.features(inputs))
    }

    /// The first part of that: what the last layer is given.
    pub fn features(&self, inputs: &Tensor) -> Tensor {
        through(&self.layers[..self.layers.len() - 1], inputs)
    }

    /// The second part.
    pub fn outputs(&self, features: &Tensor) -> Tensor {
        let [weight, bias] = self.layers.last().expect("an MLP has a last layer");
        weight.mm(&features.tr()).to_kind(Kind::Float) + bias.to_kind(Kind::Float).unsqueeze(1)
    }
}

/// A layer to be learned. Its weights come from `rng`, so libtorch's own generator has no state to save.
pub(crate) fn linear(inputs: usize, outputs: usize, gain: f64, rng: &mut Stream, device: Device) -> Linear {
    let deviation = gain / (inputs as f64).sqrt();
    let weight: Vec<f32> = (0..inputs * outputs).map(|_| (deviation * rng.normal()) as f32).collect();
    [Tensor::from_slice(&weight).view([outputs as i64, -1]), Tensor::from_slice(&vec![0f32; outputs])]
        .map(|tensor| tensor.to(device).detach().set_requires_grad(true))
}

/// `layer` in the precision `kind`.
pub(crate) fn cast(layer: &Linear, kind: Kind) -> Linear {
    layer.each_ref().map(|part| part.to_kind(kind))
}

/// `inputs` after each of `layers` and its ReLU.
pub(crate) fn through(layers: &[Linear], inputs: &Tensor) -> Tensor {
    layers.iter().fold(inputs.shallow_clone(), |rows, [weight, bias]| rows.linear(weight, Some(bias)).relu_())
}

/// The numbers of an `f32` tensor, row by row.
pub(crate) fn floats(tensor: &Tensor) -> Vec<f32> {
    let mut floats = vec![0.0; tensor.numel()];
    tensor.detach().to(Device::Cpu).contiguous().copy_data(&mut floats, tensor.numel());
    floats
}

/// The same in its shape.
pub(crate) fn array(tensor: &Tensor) -> ArrayD<f32> {
    let shape: Vec<usize> = tensor.size().iter().map(|&size| size as usize).collect();
    ArrayD::from_shape_vec(shape, floats(tensor)).expect("a tensor fits its shape")
}
