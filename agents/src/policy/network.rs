//! A policy's network, which has the same bits on every CPU.

use ndarray::Array1;
use sidestep_core::vectorised;

use super::gru::Gru;
use super::layer::{Layer, Term};

sidestep_core::names! {
    /// What follows each linear layer but the last.
    pub enum Activation {
        /// max(x, 0).
        Relu = "relu",
        /// The hyperbolic tangent.
        Tanh = "tanh",
    }
}

/// Room to work in, so that a decision allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    values: Vec<f32>,
    terms: Vec<Term>,
    gates: Vec<f32>,
    bypass: Vec<f32>,
}

/// The mean and the deviation of each input.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaling {
    /// Taken off each input.
    pub mean: Array1<f32>,
    /// What is left is divided by this.
    pub std: Array1<f32>,
}

impl Scaling {
    /// Standardises one observation.
    #[inline(always)]
    pub fn apply(&self, values: &mut [f32]) {
        let [mean, std] = [&self.mean, &self.std].map(|part| part.as_slice().expect("standard layout"));
        values.iter_mut().zip(mean).zip(std).for_each(|((value, mean), std)| *value = (*value - mean) / std);
    }
}

/// The part of a network that remembers, which comes before the rest.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Recurrent {
    /// The linear layers before the memory, each followed by the activation.
    pub encoder: Vec<Layer>,
    /// At least one, and each reads the memory of the last.
    pub grus: Vec<Gru>,
    /// Whether the layers that follow take what the first GRU reads, and then the last one's memory.
    /// Otherwise they take that memory alone.
    pub bypassed: bool,
}

/// Linear layers with an activation between them, and perhaps a memory among them.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(super) scaling: Option<Scaling>,
    pub(super) recurrent: Option<Recurrent>,
    /// At least one, and each takes as many numbers as the last gives.
    pub(super) layers: Vec<Layer>,
    pub(super) activation: Activation,
}

impl Network {
    /// How many numbers it takes.
    pub fn inputs(&self) -> usize {
        match &self.recurrent {
            Some(Recurrent { encoder, grus, .. }) => encoder.first().unwrap_or(&grus[0].input).inputs(),
            None => self.layers[0].inputs(),
        }
    }

    /// How many it gives.
    pub fn outputs(&self) -> usize {
        self.layers[self.layers.len() - 1].outputs()
    }

    /// How many it carries from step to step. An MLP has none.
    pub fn memory(&self) -> usize {
        self.recurrent.iter().flat_map(|recurrent| &recurrent.grus).map(Gru::width).sum()
    }

    /// The logits, or the means of a continuous action, for one observation.
    /// Any [`memory`](Self::memory) is blank, as in a battle's first step.
    pub fn forward(&self, observation: &[f32]) -> Vec<f32> {
        self.step(observation, &mut vec![0.0; self.memory()])
    }

    /// The same in any step. `memory` has [that many](Self::memory) numbers, which are 0 as a
    /// battle starts, and is brought up to date.
    pub fn step(&self, observation: &[f32], memory: &mut [f32]) -> Vec<f32> {
        self.step_in(observation, memory, &mut Scratch::default()).to_vec()
    }

    pub(super) fn step_in<'a>(
        &self,
        observation: &[f32],
        memory: &mut [f32],
        scratch: &'a mut Scratch,
    ) -> &'a mut [f32] {
        assert_eq!(observation.len(), self.inputs());
        assert_eq!(memory.len(), self.memory());
        scratch.values.clear();
        scratch.values.extend_from_slice(observation);
        vectorised(
            #[inline(always)]
            || self.propagate(memory, scratch),
        );
        &mut scratch.values
    }

    #[inline(always)]
    fn propagate(&self, memory: &mut [f32], scratch: &mut Scratch) {
        if let Some(scaling) = &self.scaling {
            scaling.apply(&mut scratch.values);
        }
        if let Some(recurrent) = &self.recurrent {
            recurrent.apply(self.activation, memory, scratch);
        }
        for (index, layer) in self.layers.iter().enumerate() {
            if index > 0 {
                self.activation.apply(&mut scratch.values);
            }
            layer.apply(&mut scratch.values, &mut scratch.terms);
        }
    }
}

impl Recurrent {
    #[inline(always)]
    fn apply(&self, activation: Activation, mut memory: &mut [f32], scratch: &mut Scratch) {
        let Scratch { values, terms, gates, bypass } = scratch;
        for layer in &self.encoder {
            layer.apply(values, terms);
            activation.apply(values);
        }
        bypass.clear();
        if self.bypassed {
            bypass.extend_from_slice(values);
        }
        for gru in &self.grus {
            let own = memory.split_off_mut(..gru.width()).expect("the memory has a part for each");
            gru.apply(values, own, gates, terms);
        }
        bypass.extend_from_slice(values);
        std::mem::swap(values, bypass);
    }
}

impl Activation {
    #[inline(always)]
    fn apply(self, values: &mut [f32]) {
        match self {
            Self::Relu => values.iter_mut().for_each(|value| *value = value.max(0.0)),
            Self::Tanh => values.iter_mut().for_each(|value| *value = libm::tanhf(*value)),
        }
    }
}
