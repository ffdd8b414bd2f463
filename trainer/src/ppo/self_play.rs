//! A pool of the learner's own past policies, as opponents.
//!
//! Against its latest self alone, a policy goes round in circles and forgets what beat the earlier ones.

use serde_json::Value;
use sidestep_agents::Registry;
use sidestep_agents::policy::{Choice, Policy};
use sidestep_core::config::{Config, Settings};
use sidestep_core::weights::Weights;

use super::Trainer;
use crate::TrainError;

/// How finely the battles are shared out, at least.
const PLACES: usize = 100;

impl<G: Registry> Trainer<G> {
    /// Fills the pool with the policy as it stands.
    pub fn fill_pool(&mut self) -> Result<(), TrainError> {
        if self.plan.train.self_play > 0.0 {
            self.pool = vec![self.present_self(); self.plan.train.pool];
        }
        self.seat_pool()
    }

    /// Puts that policy in the place of the oldest, if it is time to.
    pub fn renew_pool(&mut self) -> Result<(), TrainError> {
        let train = &self.plan.train;
        let updates = self.steps / (train.envs * train.rollout) as u64;
        if self.pool.is_empty() || !updates.is_multiple_of(train.pool_every) {
            return Ok(());
        }
        // The others keep their places, and so the battles against them go on.
        let oldest = (updates / train.pool_every) as usize % self.pool.len();
        self.pool[oldest] = self.present_self();
        self.seat_pool()
    }

    /// Makes the pool a share of each variant's opponents, from the next round on.
    pub fn seat_pool(&mut self) -> Result<(), TrainError> {
        if self.pool.is_empty() {
            return Ok(());
        }
        let pool = self.pool.iter().cloned().collect();
        let with_pool = |fixed: &G::Config| {
            let opponents = opponents(&fixed.settings(), &self.pool, self.plan.train.self_play);
            fixed.with(&Settings::default().and("opponent", opponents).with_policies(&pool))
        };
        self.plan.variants = self.plan.test_variants.iter().map(with_pool).collect::<Result<_, _>>()?;
        self.envs.configure(&self.plan);
        Ok(())
    }

    /// The policy as it stands, as a player that a config can name.
    pub fn present_self(&self) -> Weights {
        Policy::weights(&self.policy(Choice::Sample).to_bytes()).expect("its own policy is whole")
    }
}

/// A list of which `share` is the `pool`, and the rest the opponents of `config`.
fn opponents(config: &Settings, pool: &[Weights], share: f64) -> Vec<Value> {
    let script = |half| config.get(half).and_then(Value::as_str).map(unlabelled);
    let past = pool.iter().enumerate().map(|(place, weights)| {
        Value::from(match (script("body"), script("gun")) {
            (Some(body), _) => format!("past self {place}={body}+{weights}"),
            (_, Some(gun)) => format!("past self {place}={weights}+{gun}"),
            (None, None) => format!("past self {place}={weights}"),
        })
    });
    let fixed = config.get("opponent").and_then(Value::as_array).cloned().unwrap_or_default();
    let places = PLACES.max(4 * (pool.len() + fixed.len()));
    let own = (share * places as f64).ceil() as usize;
    past.cycle().take(own).chain(fixed.into_iter().cycle().take(places - own)).collect()
}

fn unlabelled(player: &str) -> &str {
    sidestep_core::config::Spec::split_label(player).1
}
