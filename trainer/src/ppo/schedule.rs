//! What changes in the course of a run.

use crate::TrainConfig;

/// The most of its budget for which an inherited policy waits.
const WARM_UP_SHARE: f64 = 0.25;

/// The rates and the weights of one update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rates {
    pub actor_rate: f64,
    pub critic_rate: f64,
    /// The weight of the entropy bonus.
    pub entropy: f64,
    /// The weight of imitating the teacher. PPO has what is left of 1.
    pub imitation: f64,
}

impl Rates {
    /// For the update that follows `steps`, with the share `left` of the budget to go.
    pub fn new(train: &TrainConfig, steps: u64, left: f64) -> Self {
        let rate = train.learning_rate * left;
        Self {
            actor_rate: rate * warmth(train, steps, 1.0 - left),
            critic_rate: rate,
            entropy: train.entropy * left,
            imitation: imitation(train, 1.0 - left),
        }
    }
}

/// A new value function's advantages are noise, which would wreck a policy that is already good. So that
/// waits for `warm_up` updates, or less in a short run, and comes up to speed over as long again.
fn warmth(train: &TrainConfig, steps: u64, spent: f64) -> f64 {
    if train.init.is_empty() || train.warm_up == 0 {
        return 1.0;
    }
    let per_update = (train.envs * train.rollout) as u64;
    let updates = steps / per_update + 1;
    // This update's own steps count, so that even a budget of one update moves the policy.
    let spent =
        if train.steps > 0 { spent.max((steps + per_update) as f64 / train.steps as f64) } else { spent };
    let waited = (updates as f64 / f64::from(train.warm_up)).max(spent / WARM_UP_SHARE);
    (waited - 1.0).clamp(0.0, 1.0)
}

/// Full for the first half of the teacher's share, and falling to 0 over the second.
fn imitation(train: &TrainConfig, spent: f64) -> f64 {
    if train.teacher.is_empty() {
        return 0.0;
    }
    (2.0 * (1.0 - spent / train.teacher_share)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inherited_policy_waits_for_its_critic_and_a_teacher_fades() {
        let plain =
            TrainConfig { envs: 2, rollout: 5, warm_up: 2, learning_rate: 1.0, ..TrainConfig::default() };
        let helped = TrainConfig {
            init: "learned".into(),
            teacher: "surfer".into(),
            teacher_share: 0.5,
            ..plain.clone()
        };
        let rates = |train| [0, 10, 20, 30, 40].map(|steps| Rates::new(train, steps, 1.0).actor_rate);
        assert_eq!(rates(&helped), [0.0, 0.0, 0.5, 1.0, 1.0]);
        assert_eq!(rates(&plain), [1.0; 5]);

        let patient = TrainConfig { warm_up: 1000, ..helped.clone() };
        let short = TrainConfig { steps: 80, ..patient.clone() };
        assert_eq!(rates(&short), [0.0, 0.0, 0.5, 1.0, 1.0]);
        let by_the_clock = [1.0, 0.75, 0.5].map(|left| Rates::new(&patient, 0, left).actor_rate);
        assert_eq!(by_the_clock, [0.0, 0.0, 0.5]);

        let weights = |train| [1.0, 0.75, 0.625, 0.5, 0.0].map(|left| Rates::new(train, 0, left).imitation);
        assert_eq!(weights(&helped), [1.0, 1.0, 0.5, 0.0, 0.0]);
        assert_eq!(weights(&plain), [0.0; 5]);
    }
}
