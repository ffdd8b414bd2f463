//! What a policy's outputs mean: a softmax over the choices of each part of an action, or the means of a Gaussian.

use ndarray::{Array2, ArrayViewMut2, Axis};
use sidestep_agents::Registry;
use sidestep_agents::policy::{self, Choice, choice};
use sidestep_core::random::Stream;
use sidestep_core::{Action, ActionSpace};
use tch::{Device, Kind, Tensor};

use crate::TrainPlan;
use crate::mlp::floats;

/// A deviation of 0.6 reaches both ends of an axis without spending most draws beyond them.
const FIRST_LOG_STD: f32 = -0.5;

/// The distribution of actions.
#[derive(Debug)]
pub(crate) enum Distribution {
    Softmax(Vec<ActionPart>),
    Gaussian { log_std: Tensor },
}

/// One part of a discrete action.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ActionPart {
    pub choices: usize,
    pub credit: Credit,
}

/// In which steps a part is credited with what followed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Credit {
    Always,
    /// In the others it changes nothing, and would only add noise.
    WhileAiming,
    /// It is learned from hindsight.
    Never,
}

impl Distribution {
    pub fn new<G: Registry>(plan: &TrainPlan<G>, device: Device) -> Self {
        if G::action_space(&plan.game) == ActionSpace::Continuous {
            let log_std = Tensor::from_slice(&[FIRST_LOG_STD; Action::AXES]).to(device);
            return Self::Gaussian { log_std: log_std.set_requires_grad(true) };
        }
        let mut parts = G::action_parts(&plan.game);
        if parts.is_empty() {
            parts.push(policy::outputs::<G>(&plan.game) as u32);
        }
        let credit = |index| match G::aim_part(&plan.game) {
            Some(aim) if index == aim && plan.train.hindsight > 0.0 => Credit::Never,
            Some(aim) if index >= aim => Credit::WhileAiming,
            _ => Credit::Always,
        };
        let part = |(index, &choices)| ActionPart { choices: choices as usize, credit: credit(index) };
        Self::Softmax(parts.iter().enumerate().map(part).collect())
    }

    /// The same distribution, for another thread. Gradients flow back to this one.
    pub fn shallow_clone(&self) -> Self {
        match self {
            Self::Softmax(parts) => Self::Softmax(parts.clone()),
            Self::Gaussian { log_std } => Self::Gaussian { log_std: log_std.shallow_clone() },
        }
    }

    pub fn log_std(&self) -> Option<&Tensor> {
        match self {
            Self::Softmax(_) => None,
            Self::Gaussian { log_std } => Some(log_std),
        }
    }

    /// How many numbers make an action.
    pub fn width(&self) -> usize {
        self.log_std().map_or(1, Tensor::numel)
    }

    /// The logits among `outputs` of the part that is learned from hindsight, if one is.
    pub fn supervised(&self, outputs: &Tensor) -> Option<Tensor> {
        let Self::Softmax(parts) = self else { return None };
        let index = parts.iter().position(|part| part.credit == Credit::Never)?;
        let first: usize = parts[..index].iter().map(|part| part.choices).sum();
        Some(outputs.narrow(0, first as i64, parts[index].choices as i64))
    }

    /// Draws `actions`, [rows, width], for `outputs`, [outputs, rows]. A Gaussian's are not clipped.
    pub fn sample(&self, outputs: &Tensor, rng: &mut Stream, mut actions: ArrayViewMut2<'_, f32>) {
        let shape = (outputs.size()[0] as usize, actions.nrows());
        let outputs = Array2::from_shape_vec(shape, floats(outputs)).expect("a column for each row");
        let log_std = self.log_std().map(floats).unwrap_or_default();
        let mut logits = vec![0.0; outputs.nrows()];
        for (outputs, mut action) in outputs.axis_iter(Axis(1)).zip(actions.outer_iter_mut()) {
            match self {
                Self::Softmax(parts) => {
                    logits.iter_mut().enumerate().for_each(|(index, logit)| *logit = outputs[index]);
                    let parts = parts.iter().map(|part| part.choices);
                    action[0] = choice::of_parts(Choice::Sample, parts, &mut logits, rng) as f32;
                }
                Self::Gaussian { .. } => {
                    (0..Action::AXES).for_each(|i| action[i] = outputs[i] + choice::noise(log_std[i], rng));
                }
            }
        }
    }

    /// The log-probability of each row of `actions`, and the mean entropy, over the parts that count.
    /// `aiming` is 1 in each row whose aim is taken up, and else 0.
    pub fn logprobs_and_entropy(
        &self,
        outputs: &Tensor,
        actions: &Tensor,
        aiming: Option<&Tensor>,
    ) -> (Tensor, Tensor) {
        match self {
            Self::Softmax(parts) => {
                let rows = outputs.size()[1];
                let zeros = |shape: &[i64]| Tensor::zeros(shape, (Kind::Float, outputs.device()));
                let (mut chosen, mut entropy) = (zeros(&[rows]), zeros(&[]));
                let (mut rest, mut first) = (actions.tr().to_kind(Kind::Int64), 0);
                for &ActionPart { choices, credit } in parts {
                    let choices = choices as i64;
                    if credit != Credit::Never {
                        let logs = outputs.narrow(0, first, choices).log_softmax(0, None);
                        let counted = match aiming.filter(|_| credit == Credit::WhileAiming) {
                            Some(aiming) => &logs * aiming,
                            None => logs.shallow_clone(),
                        };
                        entropy += (logs.exp() * &counted).sum(None) / -(rows as f64);
                        chosen += counted.gather(0, &rest.remainder(choices), false).squeeze_dim(0);
                    }
                    rest = rest.floor_divide_scalar(choices);
                    first += choices;
                }
                (chosen, entropy)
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
    fn check(distribution: &Distribution, outputs: &[f32], action: &[f32], aiming: f32, expected: [f64; 2]) {
        let outputs = Tensor::from_slice(outputs).unsqueeze(1);
        let (action, aiming) = (Tensor::from_slice(action).unsqueeze(0), Tensor::from_slice(&[aiming]));
        let (log, entropy) = distribution.logprobs_and_entropy(&outputs, &action, Some(&aiming));
        let found = [log.double_value(&[0]), entropy.double_value(&[])];
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
    }

    #[test]
    fn probabilities_and_entropies_are_the_textbooks() {
        // Chances of 1/4 and 3/4.
        let plain = Distribution::Softmax(vec![ActionPart { choices: 2, credit: Credit::Always }]);
        check(&plain, &[0.0, 3f32.ln()], &[1.0], 0.0, [-0.28768, 0.56234]);
        // Deviations of 1 and 2, each missed by one: −1 − ln 4π, and 1 + ln 4π.
        let log_std = Tensor::from_slice(&[0.0, 2f32.ln()]);
        check(&Distribution::Gaussian { log_std }, &[0.5, -1.0], &[1.5, 1.0], 0.0, [-3.53102, 3.53102]);
    }

    #[test]
    fn only_the_parts_that_count_are_credited() {
        let parts = [(2, Credit::Always), (3, Credit::Never), (2, Credit::WhileAiming)];
        let robot =
            Distribution::Softmax(parts.map(|(choices, credit)| ActionPart { choices, credit }).into());
        // The second drive, the third aim and the first power, whose chance is 1/4.
        let (outputs, action) = ([0.0, 3f32.ln(), 5.0, 0.0, 1.0, 0.0, 3f32.ln()], [1.0 + 2.0 * 2.0]);
        check(&robot, &outputs, &action, 0.0, [-0.28768, 0.56234]);
        check(&robot, &outputs, &action, 1.0, [-0.28768 - 1.38629, 2.0 * 0.56234]);
    }
}
