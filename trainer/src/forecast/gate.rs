//! The gate of `neural-surfer`, in libtorch.

use sidestep_agents::dodgers::samples::gate::{EXPERTS, GAIN, GUNS, Gate, INPUTS};
use sidestep_agents::dodgers::samples::{self, BINS, Question};
use sidestep_core::Tally;
use sidestep_core::random::Stream;
use tch::{Device, Kind, Tensor};

use super::{Model, gain, policy};
use crate::mlp::Mlp;

const HIDDEN: [usize; 2] = [192, 128];

/// It learns from single waves.
pub(super) struct GateModel {
    mlp: Mlp,
    device: Device,
}

impl Model for GateModel {
    type Played = Gate;
    type Example = Question;
    const BATTLES: u64 = 32;
    const STEPS: usize = 400;
    const MINIBATCH: usize = 512;
    // Each takes about 4.5 KB.
    const KEPT: usize = 800_000;
    const WEIGHT_DECAY: f64 = 0.2;

    fn new(rng: &mut Stream, device: Device) -> Self {
        Self { mlp: Mlp::new(INPUTS, &HIDDEN, GUNS * (EXPERTS + 1), rng, device), device }
    }

    fn mlps(&self) -> Vec<(&'static str, &Mlp)> {
        vec![("duel-forecaster", &self.mlp)]
    }

    fn played(&self) -> Gate {
        Gate(policy(&self.mlp).into())
    }

    fn play(gate: &Gate, seed: u64, number: u64) -> (Tally, Vec<Question>) {
        samples::questions(gate, seed, number)
    }

    fn gain(&self, questions: &[&Question]) -> Tensor {
        let bullets: Vec<_> = questions.iter().map(|asked| asked.bullet).collect();
        gain(&self.chances(questions), &Tensor::from_slice(&bullets).view([-1, 1]).to(self.device)).mean(None)
    }
}

impl GateModel {
    /// As [`Gate::chances`], for each question.
    fn chances(&self, questions: &[&Question]) -> Tensor {
        let (mut inputs, mut heights) = (Vec::new(), Vec::new());
        for question in questions {
            inputs.extend_from_slice(&question.inputs);
            heights.extend_from_slice(&question.opinions.heights);
        }
        let [experts, guns] = [EXPERTS as i64, GUNS as i64];
        let heights = Tensor::from_slice(&heights)
            .view([-1, experts, BINS as i64])
            .to(self.device)
            .to_kind(Kind::Float);
        let outputs =
            self.mlp.forward(&Tensor::from_slice(&inputs).view([-1, INPUTS as i64]).to(self.device));
        let outputs = outputs.tr().reshape([-1, guns, experts + 1]);
        let weights = outputs.narrow(2, 0, experts) * f64::from(GAIN);
        let shares = outputs.narrow(2, experts, 1).softmax(1, None);
        (weights.bmm(&heights).softmax(2, None) * shares).sum_dim_intlist(1, false, None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forecast::Learner;

    #[test]
    fn the_gate_learns_and_forecasts_alike_with_and_without_libtorch() {
        let mut learner = Learner::<GateModel>::new(5, Device::Cpu);
        let (_, questions) = GateModel::play(&learner.model.played(), 5, 0);
        let questions: Vec<_> = questions.iter().collect();
        let gain = |model: &GateModel| model.gain(&questions).double_value(&[]);
        let before = gain(&learner.model);
        for _ in 0..20 {
            learner.step(&questions[..200], 3e-3);
        }
        assert!(gain(&learner.model) > before + 0.1, "from {before} to {}", gain(&learner.model));

        let gate = learner.model.played();
        let played = questions.iter().flat_map(|asked| gate.chances(&asked.inputs, &asked.opinions));
        let trained = crate::mlp::floats(&learner.model.chances(&questions));
        assert!(played.zip(trained).all(|(played, trained)| (played - trained).abs() < 1e-4));
    }
}
