//! What a policy's outputs mean: a softmax over choices, or the means of a Gaussian.

use ndarray::{Array2, ArrayViewMut2, Axis};
use sidestep_core::random::Stream;
use sidestep_core::{Action, ActionSpace};
use tch::{Device, Kind, Tensor};

use super::model::floats;
use crate::policy::choice;

/// A deviation of 0.6 reaches both ends of an axis without spending most draws beyond them.
const FIRST_LOG_STD: f32 = -0.5;

/// The distribution of actions.
#[derive(Debug)]
pub(super) enum Distribution {
    Softmax,
    Gaussian { log_std: Tensor },
}

impl Distribution {
    pub fn new(space: ActionSpace, device: Device) -> Self {
        match space {
            ActionSpace::Discrete(_) => Self::Softmax,
            ActionSpace::Continuous => {
                let log_std = Tensor::from_slice(&[FIRST_LOG_STD; Action::AXES]).to(device);
                Self::Gaussian { log_std: log_std.set_requires_grad(true) }
            }
        }
    }

    pub fn log_std(&self) -> Option<&Tensor> {
        match self {
            Self::Softmax => None,
            Self::Gaussian { log_std } => Some(log_std),
        }
    }

    /// How many numbers make an action.
    pub fn width(&self) -> usize {
        self.log_std().map_or(1, Tensor::numel)
    }

    /// Draws `actions`, [rows, width], for `outputs`, [outputs, rows]. A Gaussian's are not clipped.
    pub fn sample(&self, outputs: &Tensor, dice: &mut Stream, mut actions: ArrayViewMut2<'_, f32>) {
        let shape = (outputs.size()[0] as usize, actions.nrows());
        let outputs = Array2::from_shape_vec(shape, floats(outputs)).expect("a column for each row");
        let log_std = self.log_std().map(floats);
        let mut logits = vec![0.0; outputs.nrows()];
        for (outputs, mut action) in outputs.axis_iter(Axis(1)).zip(actions.outer_iter_mut()) {
            match &log_std {
                None => {
                    logits.iter_mut().enumerate().for_each(|(index, logit)| *logit = outputs[index]);
                    action[0] = choice::sample(&mut logits, dice) as f32;
                }
                Some(log_std) => {
                    (0..Action::AXES).for_each(|i| action[i] = outputs[i] + choice::noise(log_std[i], dice));
                }
            }
        }
    }

    /// The log-probability of each row of `actions`, and the mean entropy.
    pub fn log_probabilities_and_entropy(&self, outputs: &Tensor, actions: &Tensor) -> (Tensor, Tensor) {
        match self {
            Self::Softmax => {
                let logs = outputs.log_softmax(0, None);
                let entropy = (logs.exp() * &logs).sum(None) / -(logs.size()[1] as f64);
                (logs.gather(0, &actions.tr().to_kind(Kind::Int64), false).squeeze_dim(0), entropy)
            }
            Self::Gaussian { log_std } => {
                let log_peak = -(log_std + 0.5 * std::f64::consts::TAU.ln()).sum(None);
                let misses = ((actions.tr() - outputs) / log_std.exp().unsqueeze(1)).square();
                let logs = &log_peak - misses.sum_dim_intlist(0, false, None) * 0.5;
                let entropy = 0.5 * Action::AXES as f64 - log_peak;
                (logs, entropy)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(distribution: &Distribution, outputs: [f32; 2], action: &[f32], expected: [f64; 2]) {
        let outputs = Tensor::from_slice(&outputs).unsqueeze(1);
        let action = Tensor::from_slice(action).unsqueeze(0);
        let (log, entropy) = distribution.log_probabilities_and_entropy(&outputs, &action);
        let found = [log.double_value(&[0]), entropy.double_value(&[])];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
    }

    #[test]
    fn probabilities_and_entropies_are_the_textbooks() {
        // Chances of 1/4 and 3/4.
        check(&Distribution::Softmax, [0.0, 3f32.ln()], &[1.0], [-0.28768, 0.56234]);
        // Deviations of 1 and 2, each missed by one: −1 − ln 4π, and 1 + ln 4π.
        let log_std = Tensor::from_slice(&[0.0, 2f32.ln()]);
        check(&Distribution::Gaussian { log_std }, [0.5, -1.0], &[1.5, 1.0], [-3.53102, 3.53102]);
    }
}
