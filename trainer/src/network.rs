//! The policy's network, as it is trained. `sidestep_agents::policy` plays the same one without libtorch.
//!
//! ```text
//! observation ─▶ encoder ─┬─▶ GRU ─▶ hidden layers ─┬─▶ action
//!                         └────────▶                └─▶ auxiliary head
//! ```
//!
//! The way around the GRU spares it from carrying what is in plain sight. Without a memory, the
//! hidden layers take the observation.

use rayon::prelude::*;
use sidestep_agents::policy::{gru_names, layer_names};
use sidestep_core::random::Stream;
use tch::{Device, Kind, Tensor};

use crate::gru::Gru;
use crate::inputs::{Inputs, beside};
use crate::mlp::{Linear, Mlp, cast, linear, through};
use crate::{TrainConfig, auxiliary, shards};

/// All that the policy learns, but for the deviation of a continuous action.
#[derive(Debug)]
pub(crate) struct ActorNetwork {
    /// The ReLU layers before the memory.
    pub encoder: Vec<Linear>,
    pub gru: Option<Gru>,
    /// The hidden layers, and the one that gives the action.
    pub mlp: Mlp,
    /// A second last layer, which predicts the bullet. Only training uses it.
    pub auxiliary_head: Option<Mlp>,
}

/// What a network makes of some [`Inputs`].
pub(crate) struct ForwardPass {
    /// For the action, as [outputs, rows].
    pub outputs: Tensor,
    /// What the last layers were given.
    pub features: Tensor,
    /// The memory after each row.
    pub memory: Option<Tensor>,
}

impl ActorNetwork {
    pub fn new(train: &TrainConfig, inputs: usize, outputs: usize, rng: &mut Stream, device: Device) -> Self {
        let (before, after) = train.actor.split_at(train.encoder_layers());
        let widths = [&[inputs], before].concat();
        let encoder = widths.windows(2).map(|pair| linear(pair[0], pair[1], 1.0, rng, device)).collect();
        let encoded = widths[before.len()];
        let gru = (train.memory > 0).then(|| Gru::new(encoded, train.memory, rng, device));
        let mlp = Mlp::new(encoded + train.memory, after, outputs, rng, device);
        let features = after.last().copied().unwrap_or(encoded + train.memory);
        let auxiliary_head =
            (train.foresight > 0.0).then(|| Mlp::new(features, &[], auxiliary::BINS, rng, device));
        Self { encoder, gru, mlp, auxiliary_head }
    }

    /// The same network in the precision `kind`. Gradients flow back to this one.
    pub fn cast(&self, kind: Kind) -> Self {
        Self {
            encoder: self.encoder.iter().map(|layer| cast(layer, kind)).collect(),
            gru: self.gru.as_ref().map(|gru| gru.cast(kind)),
            mlp: self.mlp.cast(kind),
            auxiliary_head: self.auxiliary_head.as_ref().map(|head| head.cast(kind)),
        }
    }

    pub fn forward(&self, inputs: &Inputs) -> ForwardPass {
        let encoded = through(&self.encoder, &inputs.observations);
        let memory =
            self.gru.as_ref().zip(inputs.past.as_ref()).map(|(gru, past)| gru.unroll(&encoded, past));
        let features = match &memory {
            Some(memory) => self.mlp.features(&beside(&encoded, memory)),
            None => self.mlp.features(&encoded),
        };
        ForwardPass { outputs: self.mlp.outputs(&features), features, memory }
    }

    /// The outputs and the memory for one step, on several threads and without a gradient.
    pub fn play(&self, step: &Inputs) -> (Tensor, Option<Tensor>) {
        let observations = &step.observations;
        let shards: Vec<_> = shards::of(observations.size()[0], shards::PLAYED, observations.device())
            .map(|(first, count)| (self.cast(observations.kind()), step.narrow(first, count)))
            .collect();
        let (outputs, memories): (Vec<_>, Vec<_>) = shards
            .into_par_iter()
            .map(|(network, inputs)| tch::no_grad(|| network.forward(&inputs)))
            .map(|pass| (pass.outputs, pass.memory))
            .unzip();
        let memories: Option<Vec<_>> = memories.into_iter().collect();
        (Tensor::cat(&outputs, 1), memories.map(|memories| Tensor::cat(&memories, 0)))
    }

    /// The layers before [`mlp`](Self::mlp).
    pub fn first_layers(&self) -> impl Iterator<Item = &Linear> {
        self.encoder.iter().chain(self.gru.iter().flat_map(|gru| [&gru.input, &gru.hidden]))
    }

    /// The tensors that a policy's file holds, by their names there.
    pub fn named(&self) -> impl Iterator<Item = (String, &Tensor)> {
        let encoder = (0..self.encoder.len()).map(|index| layer_names("encoder", index));
        let gru = self.gru.iter().flat_map(|_| gru_names(Some(0)));
        let rest = (0..self.mlp.layers.len()).map(|index| layer_names("layers", index));
        encoder.chain(gru).chain(rest).flatten().zip(self.first_layers().chain(&self.mlp.layers).flatten())
    }
}
