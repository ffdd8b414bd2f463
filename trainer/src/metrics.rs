//! The figures of a run, as it goes.

use ndarray::Array1;
use serde::{Deserialize, Serialize};
use sidestep_agents::Registry;
use sidestep_core::Tally;

use crate::TrainPlan;

/// What one update came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Update {
    /// The rounds that ended in its rollout.
    pub tally: Tally,
    /// Those against the test guns, or the fixed robots.
    pub test_tally: Tally,
    pub reward: f64,
    pub policy: PolicyLosses,
    pub value_loss: f64,
    pub explained_variance: f64,
    pub learning_rate: f64,
}

/// Means over an update's minibatches.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PolicyLosses {
    pub loss: f64,
    pub entropy: f64,
    pub approx_kl: f64,
    pub clip_fraction: f64,
    /// While there is a teacher.
    pub imitation: Option<f64>,
    pub auxiliary: f64,
    pub hindsight: f64,
}

impl PolicyLosses {
    /// Adds `weight` times each of `other`.
    pub fn add(&mut self, other: &Self, weight: f64) {
        self.loss += weight * other.loss;
        self.entropy += weight * other.entropy;
        self.approx_kl += weight * other.approx_kl;
        self.clip_fraction += weight * other.clip_fraction;
        if let Some(imitation) = other.imitation {
            *self.imitation.get_or_insert(0.0) += weight * imitation;
        }
        self.auxiliary += weight * other.auxiliary;
        self.hindsight += weight * other.hindsight;
    }
}

/// One row of `metrics.csv`: the updates since the row before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The steps played so far, over all environments.
    pub steps: u64,
    /// The time trained so far.
    pub seconds: f64,
    /// The game's measures, then the learner's own figures. A measure is `None` if no round ended.
    /// Last come `test_hit_rate` or `test_score_share`, and the other losses, in a run that has them.
    pub figures: Vec<(String, Option<f64>)>,
}

impl Report {
    pub(crate) fn new<G: Registry>(
        plan: &TrainPlan<G>,
        steps: u64,
        seconds: f64,
        updates: &[Update],
    ) -> Self {
        let tally: Tally = updates.iter().map(|update| update.tally).sum();
        let measures =
            G::MEASURES.iter().map(|measure| (measure.name, (tally.rounds > 0).then(|| measure.of(&tally))));
        let mean =
            |part: fn(&Update) -> f64| Some(updates.iter().map(part).sum::<f64>() / updates.len() as f64);
        let own = [
            ("reward", mean(|update| update.reward)),
            ("policy_loss", mean(|update| update.policy.loss)),
            ("value_loss", mean(|update| update.value_loss)),
            ("entropy", mean(|update| update.policy.entropy)),
            ("kl", mean(|update| update.policy.approx_kl)),
            ("clip_fraction", mean(|update| update.policy.clip_fraction)),
            ("explained_variance", mean(|update| update.explained_variance)),
            ("learning_rate", mean(|update| update.learning_rate)),
        ];
        let test_name = format!("test_{}", G::MEASURES[0].name);
        let mut figures: Vec<_> = measures.chain(own).collect();
        if plan.test_envs() > 0 {
            let tally: Tally = updates.iter().map(|update| update.test_tally).sum();
            figures.push((&test_name, (tally.rounds > 0).then(|| G::MEASURES[0].of(&tally))));
        }
        if !plan.train.teacher.is_empty() {
            let losses: Vec<f64> = updates.iter().filter_map(|update| update.policy.imitation).collect();
            figures.push(("imitation_loss", Array1::from(losses).mean()));
        }
        if plan.train.foresight > 0.0 {
            figures.push(("foresight_loss", mean(|update| update.policy.auxiliary)));
        }
        if plan.has_hindsight() {
            figures.push(("hindsight_loss", mean(|update| update.policy.hindsight)));
        }
        Self {
            steps,
            seconds,
            figures: figures.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        }
    }

    /// The figure of this name.
    pub fn figure(&self, name: &str) -> Option<f64> {
        self.figures.iter().find(|(known, _)| known == name)?.1
    }

    /// Its line of CSV, after the headings if they are asked for.
    pub(crate) fn to_csv(&self, headings: bool) -> Vec<u8> {
        let write = || {
            let mut csv = csv::Writer::from_writer(Vec::new());
            if headings {
                csv.write_record(
                    ["steps", "seconds"].into_iter().chain(self.figures.iter().map(|(name, _)| &**name)),
                )?;
            }
            let figures: Vec<_> =
                self.figures.iter().map(|(_, value)| value.map(|value| value as f32)).collect();
            csv.serialize((self.steps, format!("{:.2}", self.seconds), figures))?;
            csv.into_inner().map_err(|error| csv::Error::from(error.into_error()))
        };
        write().expect("memory takes any record")
    }
}
