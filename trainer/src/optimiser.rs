//! Adam and Muon. `tch` has an Adam, but no way to save or restore its state.

use tch::{Kind, Tensor};

use crate::config::{OptimiserName, TrainConfig};
use crate::mlp::Mlp;

/// How much of the mean gradient, and of its mean square, each step keeps.
const KEPT: [f64; 2] = [0.9, 0.999];

/// One tensor that is learned, with the fading means of its gradient and of that squared.
#[derive(Debug)]
struct Slot {
    value: Tensor,
    mean: Tensor,
    /// Muon keeps none.
    square: Option<Tensor>,
}

impl Slot {
    fn new(value: &Tensor, method: OptimiserName) -> Self {
        let square = (method == OptimiserName::Adam).then(|| value.zeros_like());
        Self { value: value.shallow_clone(), mean: value.zeros_like(), square }
    }
}

/// Moves an MLP's weights down their gradients.
#[derive(Debug)]
pub(crate) struct Optimiser {
    slots: Vec<Slot>,
    steps: Tensor,
    method: OptimiserName,
    weight_decay: f64,
    kind: Kind,
}

impl Optimiser {
    /// Learns `mlp` and any `extra` tensor. Muon works in the precision `kind`.
    pub fn new(train: &TrainConfig, mlp: &Mlp, extra: Option<&Tensor>, kind: Kind) -> Self {
        let mut optimiser = Self {
            slots: Vec::new(),
            steps: Tensor::from(0f32),
            method: train.optimiser,
            weight_decay: train.weight_decay,
            kind,
        };
        optimiser.add_mlp(mlp);
        optimiser.add_last(extra);
        optimiser
    }

    /// Also learns `mlp`.
    pub fn add_mlp(&mut self, mlp: &Mlp) {
        let (last, hidden) = mlp.layers.split_last().expect("an MLP has a last layer");
        self.add_hidden(hidden.as_flattened());
        self.add_last(last);
    }

    /// Also learns the `tensors` of hidden layers.
    pub fn add_hidden<'a>(&mut self, tensors: impl IntoIterator<Item = &'a Tensor>) {
        for value in tensors {
            self.slots
                .push(Slot::new(value, if value.dim() == 2 { self.method } else { OptimiserName::Adam }));
        }
    }

    /// Also learns the `tensors` of a last layer.
    pub fn add_last<'a>(&mut self, tensors: impl IntoIterator<Item = &'a Tensor>) {
        self.slots.extend(tensors.into_iter().map(|value| Slot::new(value, OptimiserName::Adam)));
    }

    /// A handle of each tensor that it learns.
    pub fn weights(&self) -> Vec<Tensor> {
        self.slots.iter().map(|slot| slot.value.shallow_clone()).collect()
    }

    /// Takes one step down `loss`.
    pub fn step(&mut self, loss: &Tensor, learning_rate: f64) {
        self.descend(&Tensor::run_backward(&[loss], &self.weights(), false, false), learning_rate);
    }

    /// Takes one step down `gradients`, which has one for each of the [`weights`](Self::weights).
    pub fn descend(&mut self, gradients: &[Tensor], learning_rate: f64) {
        let _guard = tch::no_grad_guard();
        self.steps += 1.0;
        let [seen, seen_squared] = KEPT.map(|kept| 1.0 - kept.powf(self.steps.double_value(&[])));
        for (Slot { value, mean, square }, gradient) in self.slots.iter_mut().zip(gradients) {
            let _ = mean.lerp_(gradient, 1.0 - KEPT[0]);
            flush(mean);
            *value -= match square {
                Some(square) => {
                    let _ = square.lerp_(&gradient.square(), 1.0 - KEPT[1]);
                    &*mean / (square.sqrt() + 1e-8) * (learning_rate * seen_squared.sqrt() / seen)
                }
                None => {
                    // This scale gives a step the size of Adam's, so one learning rate serves both.
                    let scale = 0.2 * (value.size()[0].max(value.size()[1]) as f64).sqrt();
                    let step = orthogonalise(&gradient.lerp(mean, KEPT[0]), self.kind);
                    // Its steps never shrink, so without decay the weights would wander off.
                    step * (learning_rate * scale) + &*value * (learning_rate * self.weight_decay)
                }
            };
            flush(value);
        }
    }

    /// All that a checkpoint must hold: the weights, the means, and the count of steps.
    pub fn state(&self) -> impl Iterator<Item = &Tensor> {
        let slots =
            self.slots.iter().flat_map(|slot| [&slot.value, &slot.mean].into_iter().chain(&slot.square));
        slots.chain([&self.steps])
    }
}

/// Zeroes what has all but faded. A dead unit's numbers would sink until their products were
/// subnormal, and those slow a whole matrix product on Intel's processors.
fn flush(tensor: &mut Tensor) {
    let _ = tensor.masked_fill_(&tensor.abs().lt(1e-10), 0.0);
}

/// `matrix` with every singular value brought near 1, by Muon's Newton–Schulz iteration. A weak
/// direction of the gradient then learns as fast as a strong one.
fn orthogonalise(matrix: &Tensor, kind: Kind) -> Tensor {
    if matrix.size()[0] > matrix.size()[1] {
        return orthogonalise(&matrix.tr().contiguous(), kind).tr();
    }
    let mut matrix = (matrix / (matrix.norm() + 1e-12)).to_kind(kind);
    for _ in 0..5 {
        let gram = matrix.mm(&matrix.tr());
        matrix = &matrix * 3.4445 + (gram.mm(&gram) * 2.0315 - gram * 4.775).mm(&matrix);
    }
    matrix.to_kind(Kind::Float)
}

#[cfg(test)]
mod tests {
    use sidestep_core::random::Stream;
    use tch::Device;
    use tch::nn::{self, OptimizerConfig};

    use super::*;

    #[test]
    fn adam_takes_the_steps_of_libtorchs_own() {
        let mlp = Mlp::new(3, &[], 2, &mut Stream::default(), Device::Cpu);
        let train = TrainConfig { optimiser: OptimiserName::Adam, ..TrainConfig::default() };
        let mut ours = Optimiser::new(&train, &mlp, None, Kind::Float);
        let store = nn::VarStore::new(Device::Cpu);
        let twin =
            Mlp { layers: vec![[0, 1].map(|i| store.root().var_copy(&i.to_string(), &mlp.layers[0][i]))] };
        let mut theirs = nn::Adam::default().build(&store, 0.1).unwrap();

        let inputs = Tensor::from_slice(&[1f32, -2.0, 0.5]).view([1, 3]);
        let loss = |mlp: &Mlp| (mlp.forward(&inputs) - 3.0).square().sum(None);
        for _ in 0..20 {
            ours.step(&loss(&mlp), 0.1);
            theirs.backward_step(&loss(&twin));
        }
        assert!(mlp.layers[0][0].allclose(&twin.layers[0][0], 0.0, 1e-5, false));
    }

    #[test]
    fn without_a_gradient_only_the_hidden_weights_decay() {
        let mlp = Mlp::new(3, &[4], 2, &mut Stream::default(), Device::Cpu);
        let before = [0, 1].map(|layer| mlp.layers[layer][0].detach().copy());
        let train = TrainConfig { weight_decay: 0.5, ..TrainConfig::default() };
        let loss = mlp.forward(&Tensor::from_slice(&[1f32; 3]).view([1, 3])).sum(None) * 0.0;
        Optimiser::new(&train, &mlp, None, Kind::Float).step(&loss, 0.2);
        assert!(mlp.layers[0][0].allclose(&(&before[0] * 0.9), 0.0, 1e-6, false));
        assert!(mlp.layers[1][0].equal(&before[1]));
    }

    #[test]
    fn what_fades_ends_at_zero() {
        let mlp = Mlp::new(3, &[4], 2, &mut Stream::default(), Device::Cpu);
        let train = TrainConfig { weight_decay: 0.5, ..TrainConfig::default() };
        let mut optimiser = Optimiser::new(&train, &mlp, None, Kind::Float);
        for step in 0..400 {
            let loss = mlp.forward(&Tensor::from_slice(&[1f32; 3]).view([1, 3])).sum(None);
            optimiser.step(&(loss * f64::from(step == 0)), 0.2);
        }
        let faded = optimiser.slots.iter().map(|slot| &slot.mean).chain([&mlp.layers[0][0]]);
        assert!(faded.flat_map(super::super::mlp::floats).all(|float| float == 0.0));
    }

    #[test]
    fn orthogonalising_evens_out_the_singular_values() {
        let matrix = Tensor::from_slice(&[30f32, 0.0, 0.0, -0.5, 0.0, 0.0]).view([3, 2]);
        let found = super::super::mlp::floats(&orthogonalise(&matrix, Kind::Float));
        assert!(
            found.iter().zip([1.0, 0.0, 0.0, -1.0, 0.0, 0.0]).all(|(a, b)| (a - b).abs() < 0.35),
            "{found:?}"
        );
    }
}
