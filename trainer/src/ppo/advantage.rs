//! Generalised advantage estimation.

use ndarray::{Array2, ArrayView2};

/// How much better each step turned out than its value predicted. Arrays are [step, environment].
///
/// `dones` marks the last step of an episode, and `next_values` has the value of the state that each step led to.
pub(super) fn advantages(
    rewards: &Array2<f32>,
    dones: &Array2<bool>,
    values: ArrayView2<'_, f32>,
    next_values: &Array2<f32>,
    gamma: f32,
    lambda: f32,
) -> Array2<f32> {
    let mut advantages = Array2::zeros(rewards.dim());
    for env in 0..rewards.ncols() {
        let mut next_advantage = 0.0;
        for at in (0..rewards.nrows()).rev().map(|step| [step, env]) {
            let future = if dones[at] { next_values[at] } else { next_values[at] + lambda * next_advantage };
            advantages[at] = rewards[at] + gamma * future - values[at];
            next_advantage = advantages[at];
        }
    }
    advantages
}

#[cfg(test)]
mod tests {
    use ndarray::{Axis, array};

    use super::*;

    /// With γ = 1/2 and λ = 1/2, from the last step back:
    ///
    /// | step | δ                   | advantage          |
    /// |------|---------------------|--------------------|
    /// | 4    | 1 + 6/2 − 2 = 2     | 2                  |
    /// | 3    | 2 + 10/2 − 3 = 4    | 4, as it was cut   |
    /// | 2    | 0 + 3/2 − 1 = 0.5   | 0.5 + 4/4 = 1.5    |
    /// | 1    | −8 − 4 = −12        | −12, as it died    |
    /// | 0    | 1 + 4/2 − 2 = 1     | 1 − 12/4 = −2      |
    #[test]
    fn a_death_ends_the_future_and_a_truncation_does_not() {
        let rewards = array![1.0, -8.0, 0.0, 2.0, 1.0].insert_axis(Axis(1));
        let dones = array![false, true, false, true, false].insert_axis(Axis(1));
        let values = array![2.0, 4.0, 1.0, 3.0, 2.0].insert_axis(Axis(1));
        let next_values = array![4.0, 0.0, 3.0, 10.0, 6.0].insert_axis(Axis(1));
        let found = advantages(&rewards, &dones, values.view(), &next_values, 0.5, 0.5);
        assert_eq!(found.column(0), array![-2.0, -12.0, 1.5, 4.0, 2.0]);
    }
}
