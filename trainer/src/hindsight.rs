//! Learning to aim by supervision. A reward tells of the one aim that was taken, and a wave of them all.

use ndarray::Array3;
use sidestep_core::Hindsight;
use sidestep_core::duel::Gunsight;
use tch::Tensor;

/// Over a rollout, as [step, environment, aim]: 1 where that aim would have hit. A step whose wave did
/// not end within the rollout has only zeros, as has one that took no aim.
pub(crate) struct Labels(pub Array3<f32>);

impl Labels {
    pub fn new(steps: usize, envs: usize) -> Self {
        Self(Array3::zeros((steps, envs, Gunsight::AIMS as usize)))
    }

    /// Notes what the environment `env` has to tell after the rollout's `step`.
    pub fn note(&mut self, step: usize, env: usize, shots: &[Hindsight]) {
        for &Hindsight { age, hits } in shots {
            let Some(aimed) = step.checked_sub(age as usize) else { continue };
            for aim in 0..Gunsight::AIMS as usize {
                self.0[[aimed, env, aim]] = (hits >> aim & 1) as f32;
            }
        }
    }
}

/// The cross-entropy of the aims that would have hit. `logits` is [aims, rows], and `labels` [rows, aims].
///
/// The policy's chance of an aim becomes its forecast of a hit there, to the power `sharpness`. With 1 it fires
/// wherever the target may be, and not where that is likeliest.
pub(crate) fn loss(logits: &Tensor, labels: &Tensor, sharpness: f64) -> Tensor {
    -((logits / sharpness).log_softmax(0, None) * labels.tr()).sum(None) / counted(labels).clamp_min(1.0)
}

/// How many terms that is the mean of.
pub(crate) fn counted(labels: &Tensor) -> Tensor {
    labels.sum(None)
}
