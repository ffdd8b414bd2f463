//! Trains the gate of `neural-surfer` by supervision: in training, the true bullet of every wave is known.
//!
//! Guns learn from the dodger, so the waves must come from its own play. Each generation plays new battles
//! with the gate as it stands, while the gate learns from the battles before.

use std::collections::VecDeque;

use rayon::prelude::*;
use sidestep_agents::dodgers::gate_samples::{
    self, BINS, Curve, EXPERTS, GAIN, GUNS, Gate, INPUTS, Question,
};
use sidestep_agents::policy::{Header, Policy, layer_names};
use sidestep_core::Tally;
use sidestep_core::duel::{Duel, DuelConfig};
use sidestep_core::random::{Key, Purpose, Stream};
use tch::{Device, Kind, Tensor};

use crate::TrainConfig;
use crate::mlp::{Mlp, array};
use crate::optimiser::Optimiser;

const HIDDEN: [usize; 2] = [192, 128];
/// The battles of a generation, and the steps of learning beside them.
const BATTLES: u64 = 32;
const STEPS: usize = 400;
const MINIBATCH: usize = 512;
const LEARNING_RATE: f64 = 2e-3;
const WEIGHT_DECAY: f64 = 0.2;
/// The most waves that are kept to learn from, at about 4.5 KB each.
const KEPT: usize = 800_000;
/// A forecast is paid for its chance within this of the bullet, in guess factors. That is about a robot's
/// width, and to know the bullet more exactly would not help a dodger.
const NEAR: f32 = 0.08;

/// How one generation went.
#[derive(Clone, Copy, Debug)]
pub struct Generation {
    /// The counts of its battles.
    pub tally: Tally,
    /// How much likelier than an even spread the gate found their bullets, before it learned from them, in nats.
    pub gain: f64,
    /// The same for the waves that it learned from meanwhile.
    pub trained_gain: f64,
}

/// Trains a gate from nothing, and gives the bytes of its file. `report` is told of each generation. The work
/// is spread over the rayon pool that the caller runs in, whose size changes nothing.
pub fn train(seed: u64, generations: u64, mut report: impl FnMut(Generation)) -> Vec<u8> {
    tch::set_num_threads(1);
    let mut learner = Learner::new(seed);
    let mut kept = VecDeque::new();
    for generation in 0..generations {
        let gate = learner.gate();
        let numbers = generation * BATTLES..(generation + 1) * BATTLES;
        let learning_rate = LEARNING_RATE * (1.0 - generation as f64 / generations as f64);
        let (trained_gain, (tallies, questions)): (_, (Vec<_>, Vec<_>)) = rayon::join(
            || learner.learn(&kept, learning_rate),
            || numbers.into_par_iter().map(|number| gate_samples::play(&gate, seed, number)).unzip(),
        );
        let questions: Vec<_> = questions.into_iter().flatten().collect();
        let gain = tch::no_grad(|| learner.gain(questions.iter().step_by(4)).double_value(&[]));
        report(Generation { tally: tallies.into_iter().sum(), gain, trained_gain });
        kept.extend(questions);
        kept.drain(..kept.len().saturating_sub(KEPT));
    }
    learner.gate().0.to_bytes()
}

struct Learner {
    mlp: Mlp,
    optimiser: Optimiser,
    rng: Stream,
}

impl Learner {
    fn new(seed: u64) -> Self {
        let mut rng = Key { seed, ..Key::default() }.stream(Purpose::Trainer);
        let mlp = Mlp::new(INPUTS, &HIDDEN, GUNS * (EXPERTS + 1), &mut rng, Device::Cpu);
        let train = TrainConfig { weight_decay: WEIGHT_DECAY, ..TrainConfig::default() };
        Self { optimiser: Optimiser::new(&train, &mlp, None, Kind::Float), mlp, rng }
    }

    /// Takes a generation's steps, and gives their mean gain.
    fn learn(&mut self, kept: &VecDeque<Question>, learning_rate: f64) -> f64 {
        let mut total = 0.0;
        for _ in 0..if kept.is_empty() { 0 } else { STEPS } {
            let drawn: Vec<_> = (0..MINIBATCH).map(|_| &kept[self.rng.below(kept.len())]).collect();
            let gain = self.gain(drawn.into_iter());
            self.optimiser.step(&-&gain, learning_rate);
            total += gain.double_value(&[]);
        }
        total / STEPS as f64
    }

    /// The mean logarithm of the chance that it gives to the bullets, over that of an even spread.
    fn gain<'a>(&self, questions: impl Iterator<Item = &'a Question> + Clone) -> Tensor {
        let bullets: Vec<_> = questions.clone().flat_map(|asked| Curve::bump(asked.bullet, NEAR).0).collect();
        let bullets = Tensor::from_slice(&bullets).view([-1, BINS as i64]);
        let even = bullets.mean_dim(1, false, None);
        let predicted = (self.chances(questions) * bullets).sum_dim_intlist(1, false, None);
        ((predicted + 1e-3) / (even + 1e-3)).log().mean(None)
    }

    /// As [`Gate::chances`], for each question.
    fn chances<'a>(&self, questions: impl Iterator<Item = &'a Question>) -> Tensor {
        let (mut inputs, mut heights) = (Vec::new(), Vec::new());
        for question in questions {
            inputs.extend_from_slice(&question.inputs);
            heights.extend_from_slice(&question.opinions.heights);
        }
        let [experts, guns] = [EXPERTS as i64, GUNS as i64];
        let heights = Tensor::from_slice(&heights).view([-1, experts, BINS as i64]).to_kind(Kind::Float);
        let outputs = self.mlp.forward(&Tensor::from_slice(&inputs).view([-1, INPUTS as i64]));
        let outputs = outputs.tr().reshape([-1, guns, experts + 1]);
        let weights = outputs.narrow(2, 0, experts) * f64::from(GAIN);
        let shares = outputs.narrow(2, experts, 1).softmax(1, None);
        (weights.bmm(&heights).softmax(2, None) * shares).sum_dim_intlist(1, false, None)
    }

    fn gate(&self) -> Gate {
        let names = (0..).flat_map(|index| layer_names("layers", index));
        let tensors = names.zip(self.mlp.layers.as_flattened().iter().map(array));
        let duel = Header::new::<Duel>(&DuelConfig::default());
        let header =
            Header { game: "forecast".into(), observation: None, action: None, fields: vec![], ..duel };
        Gate(Policy::new(header, tensors.collect()).expect("the gate's tensors are finite").into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gate_learns_and_forecasts_alike_with_and_without_libtorch() {
        let mut learner = Learner::new(5);
        let questions: VecDeque<_> = gate_samples::play(&learner.gate(), 5, 0).1.into();
        let gain = |learner: &Learner| learner.gain(questions.iter()).double_value(&[]);
        let before = gain(&learner);
        for _ in 0..20 {
            learner.optimiser.step(&-learner.gain(questions.iter().take(200)), 3e-3);
        }
        assert!(gain(&learner) > before + 0.1, "from {before} to {}", gain(&learner));

        let gate = learner.gate();
        let played = questions.iter().flat_map(|asked| gate.chances(&asked.inputs, &asked.opinions));
        let trained = crate::mlp::floats(&learner.chances(questions.iter()));
        assert!(played.zip(trained).all(|(played, trained)| (played - trained).abs() < 1e-4));
    }
}
