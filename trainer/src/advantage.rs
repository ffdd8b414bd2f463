//! Generalised advantage estimation.

use ndarray::{Array2, ArrayView2};

/// What followed a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Sequel {
    /// The next step of the same episode.
    #[default]
    Continues,
    /// Nothing could have, as after a death.
    Terminated,
    /// The episode was cut short, in a state of this value.
    Truncated(f32),
}

/// How much better each step turned out than its value foretold. Arrays are [step, environment],
/// and `values` has one more step than the others.
pub(crate) fn advantages(
    rewards: ArrayView2<'_, f32>,
    sequels: ArrayView2<'_, Sequel>,
    values: ArrayView2<'_, f32>,
    gamma: f32,
    lambda: f32,
) -> Array2<f32> {
    let mut advantages = Array2::zeros(rewards.dim());
    let mut later = vec![0.0; rewards.ncols()];
    for step in (0..rewards.nrows()).rev() {
        for (env, later) in later.iter_mut().enumerate() {
            let future = match sequels[[step, env]] {
                Sequel::Continues => values[[step + 1, env]] + lambda * *later,
                Sequel::Terminated => 0.0,
                Sequel::Truncated(value) => value,
            };
            *later = rewards[[step, env]] + gamma * future - values[[step, env]];
            advantages[[step, env]] = *later;
        }
    }
    advantages
}

#[cfg(test)]
mod tests {
    use ndarray::{Axis, array};

    use super::Sequel::*;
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
        let sequels =
            array![Continues, Terminated, Continues, Truncated(10.0), Continues].insert_axis(Axis(1));
        let values = array![2.0, 4.0, 1.0, 3.0, 2.0, 6.0].insert_axis(Axis(1));
        let found = advantages(rewards.view(), sequels.view(), values.view(), 0.5, 0.5);
        assert_eq!(found.column(0), array![-2.0, -12.0, 1.5, 4.0, 2.0]);
    }
}
