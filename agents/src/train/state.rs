//! What comes out of a trainer: its policy, and all that it takes to carry on exactly where it was.

use std::collections::BTreeMap;

use ndarray::ArrayD;
use serde::{Deserialize, Serialize};
use sidestep_core::random::Stream;
use sidestep_core::{Env, Game};
use tch::Tensor;

use super::environments::Environments;
use super::model::floats;
use super::moments::Moments;
use super::ppo::Trainer;
use crate::policy::{Header, Normalisation, Policy, Scaling};

/// All that a trainer has learned, and where its draws stand.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct State {
    steps: u64,
    /// The weights and the optimisers' means.
    tensors: Vec<Vec<f32>>,
    moments: Moments,
    dice: Stream,
}

/// The battles under way, in the format that snapshots have.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Battles<G: Game> {
    envs: Vec<Env<G>>,
}

impl<G: Game> Trainer<G> {
    /// The policy as it stands.
    pub fn policy(&self) -> Policy {
        let array = |tensor: &Tensor| {
            let shape: Vec<usize> = tensor.size().iter().map(|&size| size as usize).collect();
            ArrayD::from_shape_vec(shape, floats(tensor)).expect("a tensor fits its shape")
        };
        let Scaling { mean, std } = self.moments.scaling();
        let mut tensors = BTreeMap::from([
            ("observation_mean".into(), mean.into_dyn()),
            ("observation_std".into(), std.into_dyn()),
        ]);
        for (index, [weight, bias]) in self.actor.model.layers.iter().enumerate() {
            tensors.insert(format!("layers.{index}.weight"), array(weight));
            tensors.insert(format!("layers.{index}.bias"), array(bias));
        }
        tensors.extend(self.actor.distribution.log_std().map(|log_std| ("log_std".into(), array(log_std))));

        let header = Header {
            normalisation: Normalisation::Standard,
            choice: self.plan.train.choice,
            training: serde_json::json!({ "steps": self.steps, "seed": self.plan.train.seed }),
            ..Header::new::<G>(&self.plan.game)
        };
        Policy::new(header, tensors).expect("each update has checked the weights")
    }

    pub fn state(&self) -> State {
        State {
            steps: self.steps,
            tensors: self.tensors().map(floats).collect(),
            moments: self.moments.clone(),
            dice: self.dice.clone(),
        }
    }

    pub fn battles(&self) -> Battles<G> {
        Battles { envs: self.envs.envs().cloned().collect() }
    }

    /// Takes up `state`, and `battles` if it can. False if they were not saved under this trainer's plan.
    #[must_use]
    pub fn restore(&mut self, state: State, battles: Option<Battles<G>>) -> bool {
        let fits = self.tensors().map(Tensor::numel).eq(state.tensors.iter().map(Vec::len))
            && state.tensors.iter().flatten().all(|float| float.is_finite())
            && state.moments.width() == self.moments.width();
        if fits {
            for (tensor, saved) in self.tensors().zip(&state.tensors) {
                tensor.detach().copy_(&Tensor::from_slice(saved).view_as(tensor));
            }
            let usable = |saved: &Battles<G>| saved.envs.len() == self.plan.train.envs;
            self.envs = match battles.filter(usable) {
                Some(battles) => Environments::from_envs(&self.plan, battles.envs),
                None => Environments::new(&self.plan, state.steps),
            };
            self.steps = state.steps;
            self.moments = state.moments;
            self.dice = state.dice;
        }
        fits
    }

    fn tensors(&self) -> impl Iterator<Item = &Tensor> {
        self.actor.optimiser.state().chain(self.critic.optimiser.state())
    }
}

#[cfg(test)]
mod tests {
    use sidestep_core::config::Settings;
    use sidestep_core::duel::Duel;

    use super::*;
    use crate::train::folder::Checkpoint;
    use crate::train::{DeviceName, Plan};

    #[test]
    fn the_first_releases_battles_are_taken_up_and_without_them_new_ones_start() {
        let bytes = include_bytes!("../../../tests/compatibility/checkpoint-1.msgpack");
        for with_battles in [true, false] {
            let saved: Checkpoint<Battles<Duel>> = rmp_serde::from_slice(bytes).unwrap();
            let mut trainer = Trainer::new(Plan::new(&saved.settings).unwrap(), DeviceName::Cpu).unwrap();
            assert!(trainer.restore(saved.state, with_battles.then_some(saved.battles)));
            assert!(trainer.envs.envs().all(|env| (env.turn() > 0) == with_battles));
        }
    }

    #[test]
    fn the_saved_policy_gives_the_outputs_of_the_trained_one() {
        for action in ["drive", "continuous"] {
            let text =
                "envs = 32\nminibatch = 256\nactor = [70, 40]\nprecision = 'f32'\nlearning_rate = 0.02";
            let settings = Settings::from_toml(text).unwrap().and("action", action);
            let mut trainer = Trainer::<Duel>::new(Plan::new(&settings).unwrap(), DeviceName::Cpu).unwrap();
            for _ in 0..4 {
                trainer.update(1.0).unwrap();
            }

            let policy = Policy::from_bytes(&trainer.policy().to_bytes()).unwrap();
            let observations = trainer.envs.observations();
            let theirs =
                trainer.actor.model.forward(&trainer.inputs(observations, &trainer.moments.scaling()));
            let ours =
                observations.outer_iter().flat_map(|row| policy.network().forward(row.as_slice().unwrap()));
            let gap = ours.zip(floats(&theirs.tr())).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            println!("{action}: the outputs differ by up to {gap:e}");
            assert!(gap < 1e-5 && theirs.abs().max().double_value(&[]) > 0.3);
        }
    }
}
