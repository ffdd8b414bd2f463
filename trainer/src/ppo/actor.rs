//! The policy, and its losses: PPO's clipped objective, imitation, and the supervised losses beside them.

use rayon::prelude::*;
use tch::{Kind, Tensor};

use super::schedule::Rates;
use crate::distribution::Distribution;
use crate::inputs::Inputs;
use crate::metrics::PolicyLosses;
use crate::network::ActorNetwork;
use crate::optimiser::Optimiser;
use crate::{TrainConfig, auxiliary, hindsight, shards};

#[derive(Debug)]
pub(super) struct Actor {
    pub network: ActorNetwork,
    pub distribution: Distribution,
    pub optimiser: Optimiser,
}

/// What the policy learns from: a row for each step of each environment, in the order played. The optional parts
/// are those of a [`Rollout`](super::Rollout).
pub(super) struct Samples {
    pub inputs: Inputs,
    pub actions: Tensor,
    /// Of those actions, under the policy that played.
    pub logprobs: Tensor,
    pub advantages: Tensor,
    pub teacher_labels: Option<Tensor>,
    pub bullet_labels: Option<Tensor>,
    pub aiming: Option<Tensor>,
    pub hindsight_labels: Option<Tensor>,
}

impl Samples {
    fn select(&self, rows: &Tensor) -> Self {
        let select = |tensor: &Tensor| tensor.index_select(0, rows);
        Self {
            inputs: self.inputs.select(rows),
            actions: select(&self.actions),
            logprobs: select(&self.logprobs),
            advantages: select(&self.advantages),
            teacher_labels: self.teacher_labels.as_ref().map(select),
            bullet_labels: self.bullet_labels.as_ref().map(select),
            aiming: self.aiming.as_ref().map(select),
            hindsight_labels: self.hindsight_labels.as_ref().map(select),
        }
    }

    /// How many terms each loss is the mean of: the policy's own, the auxiliary one, and that of hindsight.
    fn terms(&self) -> [f64; 3] {
        let bullets = self.bullet_labels.as_ref().map(auxiliary::counted);
        let hits = self.hindsight_labels.as_ref().map(hindsight::counted);
        let [bullets, hits] = [bullets, hits].map(|count| count.map_or(0.0, |count| count.double_value(&[])));
        [self.advantages.numel() as f64, bullets, hits]
    }
}

impl Actor {
    /// Takes a step for each of `minibatches`, and gives the mean losses.
    pub fn learn(
        &mut self,
        samples: &Samples,
        minibatches: &[Tensor],
        train: &TrainConfig,
        rates: Rates,
    ) -> PolicyLosses {
        let mut mean = PolicyLosses::default();
        for rows in minibatches {
            // A memory must meet each environment's steps together.
            let least = if samples.inputs.past.is_some() { i64::MAX } else { shards::LEARNED };
            let shards = shards::of(rows.size()[0], least, rows.device());
            let shards = shards.map(|(first, count)| samples.select(&rows.narrow(0, first, count))).collect();
            let (gradients, losses) = self.gradients(shards, train, rates);
            self.optimiser.descend(&gradients, rates.actor_rate);
            mean.add(&losses, 1.0 / minibatches.len() as f64);
        }
        mean
    }

    /// The gradients and the losses of the minibatch that `shards` make up.
    fn gradients(
        &self,
        shards: Vec<Samples>,
        train: &TrainConfig,
        rates: Rates,
    ) -> (Vec<Tensor>, PolicyLosses) {
        let terms: Vec<_> = shards.iter().map(Samples::terms).collect();
        let all = [0, 1, 2].map(|loss| terms.iter().map(|own| own[loss]).sum::<f64>().max(1.0));
        let shard = |(samples, terms): (Samples, [f64; 3])| Shard {
            network: self.network.cast(samples.inputs.observations.kind()),
            distribution: self.distribution.shallow_clone(),
            weights: self.optimiser.weights(),
            shares: [0, 1, 2].map(|loss| terms[loss] / all[loss]),
            samples,
        };
        let shards: Vec<_> = shards.into_iter().zip(terms).map(shard).collect();
        let parts: Vec<_> = shards.into_par_iter().map(|shard| shard.gradients(train, rates)).collect();
        let sum = parts.into_iter().reduce(|(gradients, mut losses), (more_gradients, more_losses)| {
            losses.add(&more_losses, 1.0);
            (gradients.iter().zip(more_gradients).map(|(sum, more)| sum + more).collect(), losses)
        });
        sum.expect("a minibatch has a shard")
    }
}

/// Some rows of a minibatch, with all that a thread needs to learn from them.
struct Shard {
    network: ActorNetwork,
    distribution: Distribution,
    weights: Vec<Tensor>,
    samples: Samples,
    /// Its share of the minibatch's [`terms`](Samples::terms).
    shares: [f64; 3],
}

impl Shard {
    /// Its part of the minibatch's gradients and losses. They make the better actions likelier, but gain
    /// nothing by moving far from the policy that played.
    fn gradients(self, train: &TrainConfig, rates: Rates) -> (Vec<Tensor>, PolicyLosses) {
        let Self { network, distribution, weights, samples, shares: [of_rows, of_bullets, of_hits] } = self;
        let mean = |tensor: &Tensor| tensor.mean(Kind::Float).double_value(&[]);
        let mut losses = PolicyLosses::default();
        let pass = network.forward(&samples.inputs);
        let evaluate =
            |actions| distribution.logprobs_and_entropy(&pass.outputs, actions, samples.aiming.as_ref());
        let (new_logprobs, entropy) = evaluate(&samples.actions);

        let log_ratio = new_logprobs - &samples.logprobs;
        let ratio = log_ratio.exp();
        let clipped = ratio.clamp(1.0 - train.clip, 1.0 + train.clip);
        let policy_loss =
            -(&ratio * &samples.advantages).minimum(&(&clipped * &samples.advantages)).mean(None);
        let mut loss = &policy_loss - &entropy * rates.entropy;
        if let Some(labels) = &samples.teacher_labels {
            let imitation_loss = -evaluate(labels).0.mean(None);
            losses.imitation = Some(of_rows * mean(&imitation_loss));
            loss = loss.lerp(&imitation_loss, rates.imitation);
        }
        loss *= of_rows;

        if let (Some(head), Some(labels)) = (&network.auxiliary_head, &samples.bullet_labels) {
            let auxiliary_loss = auxiliary::loss(&head.forward(&pass.features), labels) * of_bullets;
            losses.auxiliary = mean(&auxiliary_loss);
            loss += auxiliary_loss * train.foresight;
        }
        if let (Some(aims), Some(labels)) =
            (distribution.supervised(&pass.outputs), &samples.hindsight_labels)
        {
            let hindsight_loss = hindsight::loss(&aims, labels, train.sharpness) * of_hits;
            losses.hindsight = mean(&hindsight_loss);
            loss += hindsight_loss * train.hindsight;
        }
        let gradients = Tensor::run_backward(&[loss], &weights, false, false);

        let _guard = tch::no_grad_guard();
        losses.loss = of_rows * mean(&policy_loss);
        losses.entropy = of_rows * mean(&entropy);
        losses.approx_kl = of_rows * mean(&(&ratio - 1.0 - log_ratio));
        losses.clip_fraction = of_rows * mean(&ratio.ne_tensor(&clipped));
        (gradients, losses)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;
    use sidestep_agents::Registry;
    use sidestep_agents::gun::GunGame;
    use sidestep_core::config::Settings;
    use sidestep_core::duel::Duel;
    use tch::Device;

    use super::*;
    use crate::ppo::Trainer;
    use crate::{DeviceName, TrainPlan};

    /// Compares the gradients of a rollout in three uneven shards with those of all of it at once.
    fn check_shards<G: Registry>(keys: &str) {
        let settings = Settings::from_toml(&format!("envs = 4\nrollout = 64\nprecision = 'f32'\n{keys}"));
        let plan = TrainPlan::<G>::new(&settings.unwrap()).unwrap();
        let mut trainer = Trainer::start(plan, DeviceName::Cpu).unwrap();
        let rollout = trainer.play(&trainer.normaliser.scaling()).unwrap();
        let advantages = Array2::from_shape_simple_fn((64, 4), || trainer.rng.normal() as f32);
        let samples = trainer.samples(&rollout, &advantages);

        let (train, rows) = (&trainer.plan.train, Tensor::arange(256, (Kind::Int64, Device::Cpu)));
        let [(whole, whole_losses), (summed, summed_losses)] = [&[256][..], &[40, 16, 200]].map(|lengths| {
            let shards = rows.split_with_sizes(lengths, 0).iter().map(|rows| samples.select(rows)).collect();
            trainer.actor.gradients(shards, train, Rates::new(train, 0, 0.9))
        });
        for (whole, summed) in whole.iter().zip(&summed) {
            let [miss, size] = [&(whole - summed), whole].map(|tensor| tensor.norm().double_value(&[]));
            assert!(miss < 1e-4 * size, "{miss} of {size}");
        }
        let [whole, summed] = [whole_losses, summed_losses]
            .map(|of| [of.entropy, of.imitation.unwrap_or(0.0), of.auxiliary, of.hindsight]);
        assert!(whole.iter().zip(summed).all(|(a, b)| (a - b).abs() < 1e-4), "{whole:?} and {summed:?}");
    }

    #[test]
    fn the_shards_of_a_minibatch_add_up_to_its_gradients_and_losses() {
        check_shards::<Duel>("foresight = 1\nteacher = 'random'\nshooter = 'linear'");
        check_shards::<Duel>("action = 'continuous'\nshooter = 'linear'");
        check_shards::<GunGame>("dodger = 'random'");
    }
}
