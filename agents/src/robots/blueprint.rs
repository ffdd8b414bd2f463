//! A robot's parts and weights, as its Java twin reads them with a `DataInput`. No reader but the twin
//! in the same jar ever sees one, so the layout can change freely.

use std::collections::BTreeMap;

use ndarray::{ArrayD, Axis};
use sidestep_core::duel::games::Interface;
use sidestep_core::duel::{GunsightKind, ObservationKind};
use sidestep_core::weights::Weights;

use super::champion::{Champion, marksman};
use super::learner::Learner;
use crate::dodgers::neural_surfer::NeuralSurfer;
use crate::policy::{Activation, Choice, Policy, gru_names, layer_names};

/// Why a robot has no twin.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0}; allowed: champion, learned, a whole robot's policy, or DODGER+GUN, where the dodger is neural-surfer, \
     learned or a policy, and the gun is learned or a policy. A policy that drives must see `surf`, as the \
     trainer's do by default"
)]
pub struct NoTwin(pub(super) String);

/// One that is being written.
#[derive(Default)]
pub(super) struct Blueprint(pub Vec<u8>);

type Tensors = BTreeMap<String, ArrayD<f32>>;

impl Blueprint {
    pub fn champion(&mut self, champion: &Champion) {
        self.word("champion");
        self.search(&champion.surfer);
        self.network(&marksman::NETWORK);
    }

    pub fn surfer(&mut self, surfer: &NeuralSurfer) {
        self.word("surfer");
        self.search(surfer);
    }

    fn search(&mut self, surfer: &NeuralSurfer) {
        let options = surfer.surf.options();
        self.count(options.waves);
        self.0.extend([surfer.turns_back, options.gun_heat_waves].map(u8::from));
        self.0.extend(options.distance.to_be_bytes());
        self.network(&surfer.forecaster.gate.0);
    }

    /// A body, or a whole robot.
    pub fn learner(&mut self, Learner { harness, weights, .. }: &Learner) -> Result<(), NoTwin> {
        if harness.is_direct() {
            return Err(NoTwin(
                "its policy's action is `direct`, and a jar locks its radar and swings its gun itself".into(),
            ));
        }
        let Interface { observation, gunsight, action } = harness.interface();
        if let Some(other) = observation.filter(|&kind| kind != ObservationKind::Surf) {
            return Err(NoTwin(format!("its policy sees `{other}`")));
        }
        self.word(if gunsight.is_some() { "whole" } else { "body" });
        self.word(action.name());
        self.policy(weights)
    }

    pub fn policy(&mut self, weights: &Weights) -> Result<(), NoTwin> {
        let policy = Policy::of(weights).map_err(|error| NoTwin(error.to_string()))?;
        self.count(weights.network().frame_skip() as usize);
        self.0.push(u8::from(policy.header().gunsight == GunsightKind::Turns));
        self.0.push(u8::from(policy.header().choice == Choice::Sample));
        let deviations = policy.tensors().get("log_std").map(|log_std| log_std.mapv(libm::expf));
        self.floats(deviations.iter().flatten());
        self.network(&policy);
        Ok(())
    }

    fn network(&mut self, policy: &Policy) {
        let tensors = policy.tensors();
        self.0.push(match policy.header().activation {
            Activation::Relu => 0,
            Activation::Tanh => 1,
        });
        for name in ["observation_mean", "observation_std"] {
            self.floats(tensors.get(name).into_iter().flatten());
        }
        self.layers(&tensors, (0..).map(|index| layer_names("encoder", index)));
        self.layers(&tensors, (0..).flat_map(|depth| gru_names(Some(depth))));
        self.layers(&tensors, (0..).map(|index| layer_names("layers", index)));
    }

    /// As many of the layers of these `names` as there are.
    fn layers(&mut self, tensors: &Tensors, names: impl Iterator<Item = [String; 2]>) {
        let layers: Vec<_> =
            names.map_while(|[weight, bias]| tensors.get(&weight).zip(tensors.get(&bias))).collect();
        self.count(layers.len());
        for (weight, bias) in layers {
            self.count(weight.len_of(Axis(1)));
            weight.axis_iter(Axis(1)).for_each(|from_one_input| self.floats(from_one_input));
            self.floats(bias);
        }
    }

    fn floats<'a>(&mut self, floats: impl IntoIterator<Item = &'a f32>) {
        let floats: Vec<_> = floats.into_iter().map(|float| float.to_be_bytes()).collect();
        self.count(floats.len());
        self.0.extend(floats.as_flattened());
    }

    fn count(&mut self, count: usize) {
        self.0.extend((count as u32).to_be_bytes());
    }

    fn word(&mut self, word: &str) {
        self.0.extend((word.len() as u16).to_be_bytes());
        self.0.extend(word.bytes());
    }
}
