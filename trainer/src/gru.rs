//! The policy's memory: a gated recurrent unit, as PyTorch defines it.

use sidestep_agents::policy::GATES;
use sidestep_core::random::Stream;
use tch::{Device, Kind, Tensor};

use crate::inputs::Past;
use crate::mlp::{Linear, cast, linear};

/// The first biases of the update gates are spread evenly between these. A unit keeps what it has for
/// about e to its bias steps, so some start out quick, and some already reach back over many shots.
const FIRST_KEEPING: [f64; 2] = [-1.0, 5.0];

/// One layer of memory.
#[derive(Debug)]
pub(crate) struct Gru {
    /// From what it reads to its gates: reset, update and new.
    pub input: Linear,
    /// From its memory to the same.
    pub hidden: Linear,
}

impl Gru {
    pub fn new(inputs: usize, width: usize, rng: &mut Stream, device: Device) -> Self {
        let [input, hidden] = [inputs, width].map(|takes| linear(takes, GATES * width, 1.0, rng, device));
        let [least, most] = FIRST_KEEPING;
        let width = width as i64;
        let keeping = Tensor::linspace(least, most, width, (Kind::Float, device));
        input[1].detach().narrow(0, width, width).copy_(&keeping);
        Self { input, hidden }
    }

    /// The same in the precision `kind`. Gradients flow back to this one.
    pub fn cast(&self, kind: Kind) -> Self {
        Self { input: cast(&self.input, kind), hidden: cast(&self.hidden, kind) }
    }

    /// The memory after each row of `inputs`, which hold one step after another of the environments of
    /// `past`. Only the products are in the network's precision: `bf16` would round a slow change away.
    pub fn unroll(&self, inputs: &Tensor, past: &Past) -> Tensor {
        let (envs, width) = past.memory.size2().expect("a row for each environment");
        let gates = |rows: &Tensor, [weight, bias]: &Linear| {
            rows.to_kind(weight.kind()).linear(weight, Some(bias)).to_kind(Kind::Float)
        };
        // What is read does not depend on the memory, so all its steps share one product.
        let read = gates(inputs, &self.input).split(envs, 0);

        let mut memory = past.memory.shallow_clone();
        let mut memories = Vec::new();
        for (read, kept) in read.iter().zip(past.kept.split(envs, 0)) {
            let old = memory * kept;
            let read = read.split(width, 1);
            let recalled = gates(&old, &self.hidden).split(width, 1);
            let reset = (&read[0] + &recalled[0]).sigmoid_();
            let update = (&read[1] + &recalled[1]).sigmoid_();
            let new = read[2].addcmul(&reset, &recalled[2]).tanh_();
            memory = new.lerp_tensor(&old, &update);
            memories.push(memory.shallow_clone());
        }
        Tensor::cat(&memories, 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_libtorchs_own_gru_and_forgets_where_a_battle_starts() {
        let mut rng = Stream::default();
        let gru = Gru::new(5, 8, &mut rng, Device::Cpu);
        let [inputs, _] = linear(5, 30 * 2, 2.0, &mut rng, Device::Cpu);
        let [memory, _] = linear(8, 2, 1.0, &mut rng, Device::Cpu);
        gru.hidden[1].detach().copy_(&Tensor::linspace(-1.0, 1.0, 24, (Kind::Float, Device::Cpu)));
        let theirs = |inputs: &Tensor, memory: &Tensor| {
            let weights = [&gru.input[0], &gru.hidden[0], &gru.input[1], &gru.hidden[1]];
            let (inputs, memory) = (inputs.view([-1, 2, 5]), memory.unsqueeze(0));
            inputs.gru(&memory, &weights, true, 1, 0.0, false, false, false).0.view([-1, 8])
        };
        let battles = inputs.split(40, 0);
        let expected = [theirs(&battles[0], &memory), theirs(&battles[1], &memory.zeros_like())];

        let kept: Vec<f32> = (0..60).map(|row| f32::from(row / 2 != 20)).collect();
        let past = Past { memory, kept: Tensor::from_slice(&kept).unsqueeze(1) };
        assert!(gru.unroll(&inputs, &past).allclose(&Tensor::cat(&expected, 0), 0.0, 1e-6, false));
    }
}
