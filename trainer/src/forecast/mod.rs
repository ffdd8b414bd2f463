//! Trains the networks of `neural-surfer` and `unaided` by supervision: in training, the true bullet of every wave
//! is known.
//!
//! Guns learn from the dodger, so the waves must come from its own play. Each generation plays new battles
//! with the networks as they stand, while those learn from the battles before.

mod gate;
mod unaided;

use std::collections::VecDeque;

use rayon::prelude::*;
use sidestep_agents::dodgers::samples::{BINS, factor_of};
use sidestep_agents::policy::{Header, Policy, layer_names};
use sidestep_core::Tally;
use sidestep_core::duel::{Duel, DuelConfig};
use sidestep_core::random::{Key, Purpose, Stream};
use tch::{Device, Kind, Tensor};

use crate::mlp::{Mlp, array};
use crate::optimiser::Optimiser;
use crate::{DeviceName, TrainConfig, TrainError, hardware};

/// A forecast is paid for its chance within this of the bullet, in guess factors. That is about a robot's
/// width, and to know the bullet more exactly would not help a dodger.
const NEAR: f64 = 0.08;

sidestep_core::names! {
    /// The dodgers that forecast with networks.
    pub enum ForecastingDodger {
        /// Its gate weighs handwritten experts.
        NeuralSurfer = "neural-surfer",
        /// It has none.
        Unaided = "unaided",
    }
}

/// What to train, and for how long.
#[derive(Clone, Copy, Debug)]
pub struct ForecastPlan {
    /// Whose networks.
    pub dodger: ForecastingDodger,
    /// The seed of the first weights, the battles and every draw.
    pub seed: u64,
    /// The budget.
    pub generations: u64,
    /// The first learning rate. It falls to 0 over the budget.
    pub learning_rate: f64,
    /// Where the networks learn.
    pub device: DeviceName,
}

/// How one generation went.
#[derive(Clone, Debug)]
pub struct Generation {
    /// The counts of its battles.
    pub tally: Tally,
    /// How much likelier than an even spread the networks found their bullets, before learning from them, in nats.
    pub gain: f64,
    /// The same for the waves that they learned from meanwhile.
    pub trained_gain: f64,
    /// The networks as they now stand, each with the name of its file.
    pub networks: Vec<(&'static str, Policy)>,
}

/// Trains networks from nothing, and tells `report` of each generation. The work is spread over the rayon pool
/// that the caller runs in, whose size changes nothing.
pub fn train(
    plan: &ForecastPlan,
    report: impl FnMut(Generation) -> std::io::Result<()>,
) -> Result<(), TrainError> {
    hardware::prepare_libtorch();
    let device = plan.device.open()?;
    match plan.dodger {
        ForecastingDodger::NeuralSurfer => {
            Learner::<gate::GateModel>::new(plan.seed, device).train(plan, report)
        }
        ForecastingDodger::Unaided => {
            Learner::<unaided::UnaidedModel>::new(plan.seed, device).train(plan, report)
        }
    }
}

/// A dodger's networks in libtorch.
trait Model: Send {
    /// The same without it.
    type Played: Sync;
    /// What a minibatch is made of.
    type Example: Send + Sync;
    /// The battles of a generation, and the steps of learning beside them.
    const BATTLES: u64;
    const STEPS: usize;
    /// The examples of one step, and the most that are kept to draw them from.
    const MINIBATCH: usize;
    const KEPT: usize;
    const WEIGHT_DECAY: f64;

    fn new(rng: &mut Stream, device: Device) -> Self;

    /// Each network, with the name of its file.
    fn mlps(&self) -> Vec<(&'static str, &Mlp)>;

    fn played(&self) -> Self::Played;

    /// Plays the battle `number` of the run `seed`.
    fn play(played: &Self::Played, seed: u64, number: u64) -> (Tally, Vec<Self::Example>);

    /// The mean [`gain`] over the waves of `examples`.
    fn gain(&self, examples: &[&Self::Example]) -> Tensor;
}

struct Learner<M> {
    model: M,
    optimiser: Optimiser,
    rng: Stream,
}

impl<M: Model> Learner<M> {
    fn new(seed: u64, device: Device) -> Self {
        let mut rng = Key { seed, ..Key::default() }.stream(Purpose::Trainer);
        let model = M::new(&mut rng, device);
        let train = TrainConfig { weight_decay: M::WEIGHT_DECAY, ..TrainConfig::default() };
        let mlps = model.mlps();
        let mut optimiser = Optimiser::new(&train, mlps[0].1, None, Kind::Float);
        mlps[1..].iter().for_each(|(_, mlp)| optimiser.add_mlp(mlp));
        Self { model, optimiser, rng }
    }

    fn train(
        mut self,
        &ForecastPlan { seed, generations, learning_rate, .. }: &ForecastPlan,
        mut report: impl FnMut(Generation) -> std::io::Result<()>,
    ) -> Result<(), TrainError> {
        let mut kept = VecDeque::new();
        for generation in 0..generations {
            let played = self.model.played();
            let numbers = generation * M::BATTLES..(generation + 1) * M::BATTLES;
            let learning_rate = learning_rate * (1.0 - generation as f64 / generations as f64);
            let (trained_gain, (tallies, examples)): (_, (Vec<_>, Vec<_>)) = rayon::join(
                || self.learn(&kept, learning_rate),
                || numbers.into_par_iter().map(|number| M::play(&played, seed, number)).unzip(),
            );
            let examples: Vec<_> = examples.into_iter().flatten().collect();
            let gain = self.judge(&examples.iter().collect::<Vec<_>>());
            let networks = self.model.mlps().into_iter().map(|(name, mlp)| (name, policy(mlp))).collect();
            report(Generation { tally: tallies.into_iter().sum(), gain, trained_gain, networks })?;
            kept.extend(examples);
            kept.drain(..kept.len().saturating_sub(M::KEPT));
        }
        Ok(())
    }

    /// Takes a generation's steps, and gives their mean gain.
    fn learn(&mut self, kept: &VecDeque<M::Example>, learning_rate: f64) -> f64 {
        let mut total = 0.0;
        for _ in 0..if kept.is_empty() { 0 } else { M::STEPS } {
            let drawn: Vec<_> = (0..M::MINIBATCH).map(|_| &kept[self.rng.below(kept.len())]).collect();
            total += self.step(&drawn, learning_rate);
        }
        total / M::STEPS as f64
    }

    fn step(&mut self, examples: &[&M::Example], learning_rate: f64) -> f64 {
        let gain = self.model.gain(examples);
        self.optimiser.step(&-&gain, learning_rate);
        gain.double_value(&[])
    }

    /// The mean gain on `examples`, which are not learned from.
    fn judge(&self, examples: &[&M::Example]) -> f64 {
        let gain = |part: &[_]| tch::no_grad(|| self.model.gain(part)).double_value(&[]) * part.len() as f64;
        examples.chunks(M::MINIBATCH).map(gain).sum::<f64>() / examples.len() as f64
    }
}

/// The logarithm of the chance that is given to each bullet, over that of an even spread. The last axis of
/// `chances` is the bins, and that of `bullets` holds one guess factor.
fn gain(chances: &Tensor, bullets: &Tensor) -> Tensor {
    let near = triangles(&((factors(chances.device()) - bullets) / NEAR));
    let predicted = (chances * &near).sum_dim_intlist(-1, false, None);
    ((predicted + 1e-3) / (near.mean_dim(-1, false, None) + 1e-3)).log()
}

/// The guess factor of each bin.
fn factors(device: Device) -> Tensor {
    Tensor::linspace(
        f64::from(factor_of(0)),
        f64::from(factor_of(BINS - 1)),
        BINS as i64,
        (Kind::Float, device),
    )
}

/// 1 at 0, falling to 0 at ±1.
fn triangles(places: &Tensor) -> Tensor {
    (-places.abs() + 1.0).relu()
}

/// `mlp` as it is stored and played.
fn policy(mlp: &Mlp) -> Policy {
    let names = (0..).flat_map(|index| layer_names("layers", index));
    let tensors = names.zip(mlp.layers.as_flattened().iter().map(array));
    let duel = Header::new::<Duel>(&DuelConfig::default());
    let header = Header { game: "forecast".into(), observation: None, action: None, fields: vec![], ..duel };
    Policy::new(header, tensors.collect()).expect("the tensors are finite")
}
