//! The value function, and its loss.

use ndarray::Array2;
use rayon::prelude::*;
use tch::{Kind, Tensor};

use crate::mlp::{Mlp, floats};
use crate::optimiser::Optimiser;

/// It shares no weight with the policy, so the two learn side by side.
#[derive(Debug)]
pub(super) struct Critic {
    pub mlp: Mlp,
    pub optimiser: Optimiser,
}

impl Critic {
    /// The values of `states`, as [step, environment], worked out in the precision `kind`.
    pub fn values(&self, states: &[Tensor], kind: Kind) -> Array2<f32> {
        let _guard = tch::no_grad_guard();
        let mlp = self.mlp.cast(kind);
        // Each thread needs tensor handles of its own.
        let steps: Vec<_> = states.iter().map(|state| (mlp.cast(kind), state.shallow_clone())).collect();
        let values =
            steps.into_par_iter().flat_map_iter(|(mlp, state)| tch::no_grad(|| floats(&mlp.forward(&state))));
        let shape = (states.len(), states[0].size()[0] as usize);
        Array2::from_shape_vec(shape, values.collect()).expect("a value for each state")
    }

    /// Fits the values to `returns`, and gives the mean squared error.
    pub fn learn(
        &mut self,
        states: &Tensor,
        returns: &Tensor,
        minibatches: &[Tensor],
        learning_rate: f64,
    ) -> f64 {
        let mut total = 0.0;
        for rows in minibatches {
            let values = self.mlp.cast(states.kind()).forward(&states.index_select(0, rows));
            let loss = (values.squeeze_dim(0) - returns.index_select(0, rows)).square().mean(None);
            self.optimiser.step(&loss, learning_rate);
            total += loss.double_value(&[]);
        }
        total / minibatches.len() as f64
    }
}
