//! Which rows of a rollout lie behind each gradient. A row is one step of one environment.

use sidestep_core::random::Stream;
use tch::{Device, Kind, Tensor};

use crate::TrainConfig;

/// The rows of each minibatch of each epoch, drawn one by one.
pub(crate) fn of_steps(train: &TrainConfig, rng: &mut Stream, device: Device) -> Vec<Tensor> {
    deal(train, train.envs * train.rollout, rng, device)
}

/// The same for a policy with a memory, which must meet an environment's steps in order. Each has all
/// the steps of some environments.
pub(crate) fn of_sequences(train: &TrainConfig, rng: &mut Stream, device: Device) -> Vec<Tensor> {
    let first_rows = Tensor::arange(train.rollout as i64, (Kind::Int64, device)) * train.envs as i64;
    let rows = |envs: &Tensor| (first_rows.unsqueeze(1) + envs).view([-1]);
    deal(train, train.envs, rng, device).iter().map(rows).collect()
}

/// For each epoch, shuffles the numbers below `count` and shares them among its minibatches.
fn deal(train: &TrainConfig, count: usize, rng: &mut Stream, device: Device) -> Vec<Tensor> {
    let mut order: Vec<i64> = (0..count as i64).collect();
    let per_epoch = (train.envs * train.rollout).div_ceil(train.minibatch).min(count) as i64;
    let mut minibatches = Vec::new();
    for _ in 0..train.epochs {
        rng.shuffle(&mut order);
        minibatches.extend(Tensor::from_slice(&order).to(device).tensor_split(per_epoch, 0));
    }
    minibatches
}
