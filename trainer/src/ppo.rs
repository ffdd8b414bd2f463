//! Proximal policy optimisation, from top to bottom: play, estimate each step's advantage, and learn.

use ndarray::{Array, Array2, Dimension, s};
use rayon::prelude::*;
use sidestep_agents::Registry;
use sidestep_agents::policy::{Choice, Scaling};
use sidestep_core::random::Stream;
use sidestep_core::weights::Weights;
use tch::{Device, Kind, Tensor};

use crate::advantage::{Sequel, advantages};
use crate::distribution::Distribution;
use crate::environments::Environments;
use crate::inputs::Inputs;
use crate::metrics::{PolicyLosses, Update};
use crate::model::{Model, floats};
use crate::moments::Moments;
use crate::network::Network;
use crate::optimiser::Optimiser;
use crate::rollout::Rollout;
use crate::schedule::Schedule;
use crate::test_guns::TestBattles;
use crate::{Plan, TrainConfig, TrainError, foresight, hindsight, minibatch, shards};

/// PPO on the game `G`. Given the same calls, it gives the same weights on any number of threads.
#[derive(Debug)]
pub(crate) struct Trainer<G: Registry> {
    pub plan: Plan<G>,
    pub device: Device,
    pub kind: Kind,
    pub actor: Actor,
    pub critic: Critic,
    pub envs: Environments<G>,
    /// What the policy remembers in each environment, if it has a memory.
    pub memory: Option<Tensor>,
    pub tests: Option<TestBattles<G>>,
    /// The digests of the files that its teacher was read from.
    pub teacher_files: Vec<String>,
    /// Its past policies, in self-play.
    pub pool: Vec<Weights>,
    pub moments: Moments,
    pub dice: Stream,
    pub steps: u64,
}

/// The policy.
#[derive(Debug)]
pub(crate) struct Actor {
    pub network: Network,
    pub distribution: Distribution,
    pub optimiser: Optimiser,
}

/// The value function. It shares no weight with the policy, so the two learn side by side.
#[derive(Debug)]
pub(crate) struct Critic {
    pub model: Model,
    pub optimiser: Optimiser,
}

/// What the policy learns from: a row for each step of each environment, in the order played.
struct Experience {
    inputs: Inputs,
    actions: Tensor,
    log_probabilities: Tensor,
    advantages: Tensor,
    /// The teacher's actions.
    advice: Option<Tensor>,
    /// What was to be foretold.
    bullets: Option<Tensor>,
    /// Whether each step's aim was taken up, and which aims would have hit.
    aiming: Option<Tensor>,
    hindsight: Option<Tensor>,
}

impl<G: Registry> Trainer<G> {
    /// Plays one rollout and learns from it. `left` is the share of the budget that remains.
    pub fn update(&mut self, left: f64) -> Result<Update, TrainError> {
        let TrainConfig { gamma, lambda, .. } = self.plan.train;
        let schedule = Schedule::new(&self.plan.train, self.steps, left);
        if schedule.imitation == 0.0 {
            self.envs.dismiss_teachers(&self.plan);
        }
        let scaling = self.moments.scaling();
        let rollout = self.play(&scaling)?;
        self.steps += rollout.rewards.len() as u64;
        self.moments.add(self.envs.observations());

        let states: Vec<_> = rollout.inputs.iter().map(Inputs::for_critic).collect();
        let values = self.values(&states);
        let sequels = self.bootstrap(&rollout, &scaling);
        let advantages =
            advantages(rollout.rewards.view(), sequels.view(), values.view(), gamma as f32, lambda as f32);
        let returns = &values.slice(s![..-1, ..]) + &advantages;

        let experience = self.experience(&rollout, &advantages);
        let learned = self.learn(experience, states, self.tensor(&returns), schedule);
        self.check([learned.policy.loss, learned.value_loss])?;
        self.try_new_weights()?;
        self.renew_pool()?;
        Ok(Update {
            tally: rollout.tally,
            reward: rollout.rewards.mean().unwrap_or(0.0).into(),
            explained_variance: (1.0 - advantages.var(0.0) / (returns.var(0.0) + 1e-12)).into(),
            learning_rate: schedule.actor_rate,
            ..learned
        })
    }

    /// The value of each environment in each of `states`.
    fn values(&self, states: &[Tensor]) -> Array2<f32> {
        let _guard = tch::no_grad_guard();
        let critic = self.critic.model.cast(self.kind);
        let steps: Vec<_> =
            states.iter().map(|state| (critic.cast(self.kind), state.shallow_clone())).collect();
        let values = steps
            .into_par_iter()
            .flat_map_iter(|(critic, state)| tch::no_grad(|| floats(&critic.forward(&state))));
        let shape = (states.len(), self.plan.train.envs);
        Array2::from_shape_vec(shape, values.collect()).expect("a value for each state")
    }

    /// What followed each step. A truncated episode would have gone on, so its last state keeps its value.
    fn bootstrap(&self, rollout: &Rollout, scaling: &Scaling) -> Array2<Sequel> {
        let _guard = tch::no_grad_guard();
        let critic = self.critic.model.cast(self.kind);
        let mut sequels =
            rollout.terminated.mapv(|ended| if ended { Sequel::Terminated } else { Sequel::Continues });
        for (place, last) in &rollout.truncated {
            let state = self.uncut(rollout, *place, last, scaling).for_critic();
            sequels[*place] = Sequel::Truncated(floats(&critic.forward(&state))[0]);
        }
        sequels
    }

    /// `rollout` as the policy learns from it.
    fn experience(&self, rollout: &Rollout, advantages: &Array2<f32>) -> Experience {
        let _guard = tch::no_grad_guard();
        let rows = advantages.len() as i64;
        let outputs = Tensor::cat(&rollout.outputs, 1);
        let actions = self.tensor(&rollout.actions).view([rows, -1]);
        let aiming =
            (!rollout.aiming.is_empty()).then(|| Tensor::from_slice(&rollout.aiming).to(self.device));
        let (log_probabilities, _) =
            self.actor.distribution.log_probabilities_and_entropy(&outputs, &actions, aiming.as_ref());
        let Rollout { advice, bullets, .. } = rollout;
        Experience {
            inputs: Inputs::join(&rollout.inputs[..rollout.outputs.len()]),
            actions,
            log_probabilities,
            advantages: normalised(&self.tensor(advantages)),
            advice: (!advice.is_empty()).then(|| Tensor::from_slice(advice).view([rows, -1]).to(self.device)),
            bullets: (!bullets.is_empty()).then(|| Tensor::from_slice(bullets).to(self.device)),
            aiming,
            hindsight: rollout.hindsight.as_ref().map(|labels| self.tensor(&labels.0).view([rows, -1])),
        }
    }

    /// Improves the policy and the value function side by side, and gives the losses of each. The value
    /// function is done sooner, so its thread also plays the test guns, with the policy of this rollout, and
    /// then helps with the policy's shards.
    fn learn(
        &mut self,
        played: Experience,
        states: Vec<Tensor>,
        returns: Tensor,
        schedule: Schedule,
    ) -> Update {
        let tested = self.tests.is_some().then(|| self.policy(Choice::Sample));
        let Self { actor, critic, tests, plan, dice, device, .. } = self;
        let train = &plan.train;
        let steps = minibatch::of_steps(train, dice, *device);
        // A tensor's handle cannot be shared between threads, though its numbers can.
        let (minibatches, states) = match played.inputs.past {
            Some(_) => {
                (minibatch::of_sequences(train, dice, *device), Tensor::cat(&states[..train.rollout], 0))
            }
            None => (
                steps.iter().map(Tensor::shallow_clone).collect(),
                played.inputs.observations.shallow_clone(),
            ),
        };
        let (policy, (value_loss, test_tally)) = rayon::join(
            move || actor.learn(&played, &minibatches, train, schedule),
            move || {
                let value_loss = critic.learn(&states, &returns, &steps, schedule.critic_rate);
                let test_tally =
                    tests.as_mut().zip(tested).map(|(tests, policy)| tests.play(policy, train.rollout));
                (value_loss, test_tally.unwrap_or_default())
            },
        );
        Update { policy, value_loss, test_tally, ..Update::default() }
    }

    /// The harm of an update's last gradient shows in no loss.
    fn try_new_weights(&self) -> Result<(), TrainError> {
        let _guard = tch::no_grad_guard();
        let inputs = self.inputs(&self.moments.scaling());
        let outputs = self.actor.network.cast(self.kind).forward(&inputs).outputs;
        let values = self.critic.model.cast(self.kind).forward(&inputs.for_critic());
        self.check([outputs, values].map(|numbers| numbers.square().mean(None).double_value(&[])))
    }

    /// The numbers of `array`, in one dimension.
    fn tensor(&self, array: &Array<f32, impl Dimension>) -> Tensor {
        Tensor::from_slice(array.as_slice().expect("standard layout")).to(self.device)
    }

    pub fn check(&self, numbers: impl IntoIterator<Item = f64>) -> Result<(), TrainError> {
        if numbers.into_iter().all(f64::is_finite) {
            Ok(())
        } else {
            Err(TrainError::Diverged { steps: self.steps })
        }
    }
}

/// With a mean of 0 and a deviation of 1, so that the reward's scale does not set the size of a step.
fn normalised(advantages: &Tensor) -> Tensor {
    (advantages - advantages.mean(None)) / (advantages.std(false) + 1e-8)
}

impl Experience {
    fn select(&self, rows: &Tensor) -> Self {
        let select = |tensor: &Tensor| tensor.index_select(0, rows);
        Self {
            inputs: self.inputs.select(rows),
            actions: select(&self.actions),
            log_probabilities: select(&self.log_probabilities),
            advantages: select(&self.advantages),
            advice: self.advice.as_ref().map(select),
            bullets: self.bullets.as_ref().map(select),
            aiming: self.aiming.as_ref().map(select),
            hindsight: self.hindsight.as_ref().map(select),
        }
    }

    /// How many terms the policy's own loss is the mean of, and how many those of foresight and hindsight.
    fn terms(&self) -> [f64; 3] {
        let bullets = self.bullets.as_ref().map(foresight::counted);
        let hits = self.hindsight.as_ref().map(hindsight::counted);
        let [bullets, hits] = [bullets, hits].map(|count| count.map_or(0.0, |count| count.double_value(&[])));
        [self.advantages.numel() as f64, bullets, hits]
    }
}

impl Actor {
    /// Takes a step for each of `minibatches`, and gives the mean losses.
    fn learn(
        &mut self,
        played: &Experience,
        minibatches: &[Tensor],
        train: &TrainConfig,
        schedule: Schedule,
    ) -> PolicyLosses {
        let mut mean = PolicyLosses::default();
        for rows in minibatches {
            // A memory must meet each environment's steps together.
            let least = if played.inputs.past.is_some() { i64::MAX } else { shards::LEARNED };
            let shards = shards::of(rows.size()[0], least, rows.device());
            let shards = shards.map(|(first, count)| played.select(&rows.narrow(0, first, count))).collect();
            let (gradients, losses) = self.gradients(shards, train, schedule);
            self.optimiser.descend(&gradients, schedule.actor_rate);
            mean.add(&losses, 1.0 / minibatches.len() as f64);
        }
        mean
    }

    /// The gradients and the losses of the minibatch that `shards` make up.
    fn gradients(
        &self,
        shards: Vec<Experience>,
        train: &TrainConfig,
        schedule: Schedule,
    ) -> (Vec<Tensor>, PolicyLosses) {
        let terms: Vec<_> = shards.iter().map(Experience::terms).collect();
        let all = [0, 1, 2].map(|loss| terms.iter().map(|own| own[loss]).sum::<f64>().max(1.0));
        let shard = |(played, terms): (Experience, [f64; 3])| Shard {
            network: self.network.cast(played.inputs.observations.kind()),
            distribution: self.distribution.shallow_clone(),
            weights: self.optimiser.weights(),
            shares: [0, 1, 2].map(|loss| terms[loss] / all[loss]),
            played,
        };
        let shards: Vec<_> = shards.into_iter().zip(terms).map(shard).collect();
        let parts: Vec<_> = shards.into_par_iter().map(|shard| shard.gradients(train, schedule)).collect();
        let sum = parts.into_iter().reduce(|(gradients, mut losses), (more_gradients, more_losses)| {
            losses.add(&more_losses, 1.0);
            (gradients.iter().zip(more_gradients).map(|(sum, more)| sum + more).collect(), losses)
        });
        sum.expect("a minibatch has a shard")
    }
}

/// Some rows of a minibatch, with all that a thread needs to learn from them.
struct Shard {
    network: Network,
    distribution: Distribution,
    weights: Vec<Tensor>,
    played: Experience,
    /// Its share of the minibatch's [`terms`](Experience::terms).
    shares: [f64; 3],
}

impl Shard {
    /// Its part of the minibatch's gradients and losses. They make the better actions likelier, but gain
    /// nothing by moving far from the policy that played.
    fn gradients(self, train: &TrainConfig, schedule: Schedule) -> (Vec<Tensor>, PolicyLosses) {
        let Self { network, distribution, weights, played, shares: [of_rows, of_bullets, of_hits] } = self;
        let mean = |tensor: &Tensor| tensor.mean(Kind::Float).double_value(&[]);
        let mut losses = PolicyLosses::default();
        let answer = network.forward(&played.inputs);
        let likelihood = |actions: &Tensor| {
            distribution.log_probabilities_and_entropy(&answer.outputs, actions, played.aiming.as_ref())
        };
        let (log_probabilities, entropy) = likelihood(&played.actions);

        let log_ratio = log_probabilities - &played.log_probabilities;
        let ratio = log_ratio.exp();
        let clipped = ratio.clamp(1.0 - train.clip, 1.0 + train.clip);
        let policy_loss = -(&ratio * &played.advantages).minimum(&(&clipped * &played.advantages)).mean(None);
        let mut loss = &policy_loss - &entropy * schedule.entropy;
        if let Some(advice) = &played.advice {
            let imitation_loss = -likelihood(advice).0.mean(None);
            losses.imitation = Some(of_rows * mean(&imitation_loss));
            loss = loss.lerp(&imitation_loss, schedule.imitation);
        }
        loss *= of_rows;

        if let (Some(head), Some(bullets)) = (&network.foresight, &played.bullets) {
            let foresight_loss = foresight::loss(&head.forward(&answer.features), bullets) * of_bullets;
            losses.foresight = mean(&foresight_loss);
            loss += foresight_loss * train.foresight;
        }
        if let (Some(aims), Some(labels)) = (distribution.supervised(&answer.outputs), &played.hindsight) {
            let hindsight_loss = hindsight::loss(&aims, labels) * of_hits;
            losses.hindsight = mean(&hindsight_loss);
            loss += hindsight_loss * train.hindsight;
        }
        let gradients = Tensor::run_backward(&[loss], &weights, false, false);

        let _guard = tch::no_grad_guard();
        losses.loss = of_rows * mean(&policy_loss);
        losses.entropy = of_rows * mean(&entropy);
        losses.kl = of_rows * mean(&(&ratio - 1.0 - log_ratio));
        losses.clipped = of_rows * mean(&ratio.ne_tensor(&clipped));
        (gradients, losses)
    }
}

impl Critic {
    /// Fits the values to `returns`, and gives the mean squared error.
    fn learn(
        &mut self,
        states: &Tensor,
        returns: &Tensor,
        minibatches: &[Tensor],
        learning_rate: f64,
    ) -> f64 {
        let mut total = 0.0;
        for rows in minibatches {
            let values = self.model.cast(states.kind()).forward(&states.index_select(0, rows));
            let loss = (values.squeeze_dim(0) - returns.index_select(0, rows)).square().mean(None);
            self.optimiser.step(&loss, learning_rate);
            total += loss.double_value(&[]);
        }
        total / minibatches.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use sidestep_core::config::Settings;
    use sidestep_core::duel::Duel;

    use super::*;
    use crate::DeviceName;
    use sidestep_agents::gun::GunGame;

    /// Compares the gradients of a rollout in three uneven shards with those of all of it at once.
    fn check_shards<G: Registry>(keys: &str) {
        let settings = Settings::from_toml(&format!("envs = 4\nrollout = 64\nprecision = 'f32'\n{keys}"));
        let plan = Plan::<G>::new(&settings.unwrap()).unwrap();
        let mut trainer = Trainer::start(plan, DeviceName::Cpu).unwrap();
        let rollout = trainer.play(&trainer.moments.scaling()).unwrap();
        let advantages = Array2::from_shape_simple_fn((64, 4), || trainer.dice.normal() as f32);
        let played = trainer.experience(&rollout, &advantages);

        let (train, rows) = (&trainer.plan.train, Tensor::arange(256, (Kind::Int64, Device::Cpu)));
        let [(whole, whole_losses), (summed, summed_losses)] = [&[256][..], &[40, 16, 200]].map(|lengths| {
            let shards = rows.split_with_sizes(lengths, 0).iter().map(|rows| played.select(rows)).collect();
            trainer.actor.gradients(shards, train, Schedule::new(train, 0, 0.9))
        });
        for (whole, summed) in whole.iter().zip(&summed) {
            let [miss, size] = [&(whole - summed), whole].map(|tensor| tensor.norm().double_value(&[]));
            assert!(miss < 1e-4 * size, "{miss} of {size}");
        }
        let [whole, summed] = [whole_losses, summed_losses]
            .map(|of| [of.entropy, of.imitation.unwrap_or(0.0), of.foresight, of.hindsight]);
        assert!(whole.iter().zip(summed).all(|(a, b)| (a - b).abs() < 1e-4), "{whole:?} and {summed:?}");
    }

    #[test]
    fn the_shards_of_a_minibatch_add_up_to_its_gradients_and_losses() {
        check_shards::<Duel>("foresight = 1\nteacher = 'random'\nshooter = 'linear'");
        check_shards::<Duel>("action = 'continuous'\nshooter = 'linear'");
        check_shards::<GunGame>("dodger = 'random'");
    }
}
