//! Proximal policy optimisation, from top to bottom: play, judge each step, and learn from it.

use ndarray::{Array2, Array3, ArrayView2, Axis};
use sidestep_core::Game;
use sidestep_core::random::{Key, Purpose, Stream};
use tch::{Device, Kind, Tensor};

use super::advantage::{Sequel, advantages};
use super::distribution::Distribution;
use super::metrics::{PolicyLosses, Update};
use super::model::{Model, floats};
use super::optimiser::Optimiser;
use super::rollout::{Environments, Moments};
use super::{DeviceName, Plan, TrainConfig, TrainError};
use crate::policy::{self, Scaling};

/// PPO on the game `G`. Given the same calls, it gives the same weights on any number of threads.
#[derive(Debug)]
pub(super) struct Trainer<G: Game> {
    pub plan: Plan<G>,
    pub device: Device,
    pub kind: Kind,
    pub actor: Actor,
    pub critic: Critic,
    pub envs: Environments<G>,
    pub moments: Moments,
    pub dice: Stream,
    pub steps: u64,
}

/// The policy.
#[derive(Debug)]
pub(super) struct Actor {
    pub model: Model,
    pub distribution: Distribution,
    pub optimiser: Optimiser,
}

/// The value function. It shares nothing with the policy, so the two learn side by side.
#[derive(Debug)]
pub(super) struct Critic {
    pub model: Model,
    pub optimiser: Optimiser,
}

/// A row for each step of each environment, in the order played.
struct Experience {
    observations: Tensor,
    actions: Tensor,
    log_probabilities: Tensor,
    advantages: Tensor,
}

impl<G: Game> Trainer<G> {
    /// A trainer that has learned nothing.
    pub fn new(plan: Plan<G>, device: DeviceName) -> Result<Self, TrainError> {
        // The networks are too small to share out: more threads only wait for each other.
        tch::set_num_threads(1);
        let (train, device) = (&plan.train, device.open()?);
        let kind = train.precision.kind(device);
        let (inputs, space) = (G::fields(&plan.game).len(), G::action_space(&plan.game));
        let mut dice = Key { seed: train.seed, round: 1, ..Key::default() }.stream(Purpose::Trainer);

        let model = Model::new(inputs, &train.actor, policy::outputs(space), &mut dice, device);
        let distribution = Distribution::new(space, device);
        let optimiser = Optimiser::new(train, &model, distribution.log_std(), kind);
        let actor = Actor { model, distribution, optimiser };

        let model = Model::new(inputs, &train.critic, 1, &mut dice, device);
        let critic = Critic { optimiser: Optimiser::new(train, &model, None, kind), model };

        let (envs, moments) = (Environments::new(&plan, 0), Moments::new(inputs));
        Ok(Self { plan, device, kind, actor, critic, envs, moments, dice, steps: 0 })
    }

    /// Plays one rollout and learns from it. `left` is the share of the budget that remains.
    pub fn update(&mut self, left: f64) -> Result<Update, TrainError> {
        let mut update = Update { learning_rate: self.plan.train.learning_rate * left, ..Update::default() };
        let (experience, returns) = self.play(&mut update)?;

        let mut minibatches = Vec::new();
        let mut order: Vec<i64> = (0..returns.size()[0]).collect();
        for _ in 0..self.plan.train.epochs {
            self.dice.shuffle(&mut order);
            let count = order.len().div_ceil(self.plan.train.minibatch) as i64;
            minibatches.extend(Tensor::from_slice(&order).to(self.device).tensor_split(count, 0));
        }
        let share = |tensors: &[Tensor]| tensors.iter().map(Tensor::shallow_clone).collect::<Vec<_>>();
        let (actor, critic, train, rate) =
            (&mut self.actor, &mut self.critic, &self.plan.train, update.learning_rate);
        // A tensor's handle cannot be shared between threads, though its numbers can.
        let (observations, same_minibatches) = (experience.observations.shallow_clone(), share(&minibatches));
        (update.policy, update.value_loss) = rayon::join(
            move || actor.learn(&experience, &minibatches, train, left),
            move || critic.learn(&observations, &returns, &same_minibatches, rate),
        );

        // The last step's harm shows in no loss, so the new weights are tried once.
        let inputs = self.inputs(self.envs.observations(), &self.moments.scaling());
        let outputs =
            [&self.actor.model, &self.critic.model].map(|model| model.cast(self.kind).forward(&inputs));
        let sizes = outputs.map(|outputs| outputs.square().mean(None).double_value(&[]));
        self.check(sizes.into_iter().chain([update.policy.loss, update.value_loss]))?;
        Ok(update)
    }

    /// Plays `rollout` steps in every environment, and works out each one's advantage and return.
    fn play(&mut self, update: &mut Update) -> Result<(Experience, Tensor), TrainError> {
        let _guard = tch::no_grad_guard();
        let TrainConfig { rollout, envs, gamma, lambda, .. } = self.plan.train;
        let (actor, critic) = (self.actor.model.cast(self.kind), self.critic.model.cast(self.kind));
        let scaling = self.moments.scaling();

        let (mut observations, mut outputs, mut cut_short) = (Vec::new(), Vec::new(), Vec::new());
        let mut actions = Array3::zeros((rollout, envs, self.actor.distribution.width()));
        let mut rewards = Array2::zeros((rollout, envs));
        let mut sequels = Array2::default((rollout, envs));
        for (step, mut actions) in actions.outer_iter_mut().enumerate() {
            observations.push(self.inputs(self.envs.observations(), &scaling));
            outputs.push(actor.forward(&observations[step]));
            let drawn_from =
                Array2::from_shape_vec((outputs[step].size()[0] as usize, envs), floats(&outputs[step]));
            self.actor.distribution.sample(
                drawn_from.expect("a column a row").view(),
                &mut self.dice,
                actions.view_mut(),
            );
            self.check([actions.sum().into()])?;

            self.envs.step(actions.view(), &mut update.tally, |env, outcome, next| {
                let bonus: f32 = self.plan.bonus.iter().map(|&(field, weight)| weight * next[field]).sum();
                rewards[[step, env]] = outcome.reward as f32 + bonus;
                if outcome.terminated {
                    sequels[[step, env]] = Sequel::Terminated;
                } else if outcome.truncated {
                    cut_short.push(([step, env], next.to_owned()));
                }
            });
        }
        self.moments.add(self.envs.observations());
        self.steps += (rollout * envs) as u64;

        // A truncated episode would have gone on, so its last state keeps its value.
        for (place, last) in cut_short {
            let value = critic.forward(&self.inputs(last.view().insert_axis(Axis(0)), &scaling));
            sequels[place] = Sequel::Truncated(floats(&value)[0]);
        }
        observations.push(self.inputs(self.envs.observations(), &scaling));
        let values = observations.iter().flat_map(|inputs| floats(&critic.forward(inputs))).collect();
        let mut values = Array2::from_shape_vec((rollout + 1, envs), values).expect("a value for each state");
        let advantages =
            advantages(rewards.view(), sequels.view(), values.view(), gamma as f32, lambda as f32);
        values.remove_index(Axis(0), rollout);
        let returns = values + &advantages;
        update.reward = rewards.mean().unwrap_or(0.0).into();
        update.explained_variance = (1.0 - advantages.var(0.0) / (returns.var(0.0) + 1e-12)).into();

        let tensor =
            |floats: Option<&[f32]>| Tensor::from_slice(floats.expect("standard layout")).to(self.device);
        let actions = tensor(actions.as_slice()).view([(rollout * envs) as i64, -1]);
        let advantages = tensor(advantages.as_slice());
        let experience = Experience {
            observations: Tensor::cat(&observations[..rollout], 0),
            log_probabilities: self.actor.distribution.judge(&Tensor::cat(&outputs, 1), &actions).0,
            actions,
            advantages: (&advantages - advantages.mean(None)) / (advantages.std(false) + 1e-8),
        };
        Ok((experience, tensor(returns.as_slice())))
    }

    /// Observations as the networks take them.
    pub fn inputs(&self, observations: ArrayView2<'_, f32>, scaling: &Scaling) -> Tensor {
        let mut floats = observations.to_slice().expect("standard layout").to_vec();
        floats.chunks_mut(observations.ncols()).for_each(|row| scaling.apply(row));
        Tensor::from_slice(&floats).view([observations.nrows() as i64, -1]).to(self.device).to_kind(self.kind)
    }

    fn check(&self, numbers: impl IntoIterator<Item = f64>) -> Result<(), TrainError> {
        if numbers.into_iter().all(f64::is_finite) {
            Ok(())
        } else {
            Err(TrainError::Diverged { steps: self.steps })
        }
    }
}

impl Actor {
    /// Makes the better actions likelier, but gains nothing by moving far from the policy that played.
    fn learn(
        &mut self,
        played: &Experience,
        minibatches: &[Tensor],
        train: &TrainConfig,
        left: f64,
    ) -> PolicyLosses {
        let mut losses = PolicyLosses::default();
        let mean = |tensor: &Tensor| tensor.mean(Kind::Float).double_value(&[]) / minibatches.len() as f64;
        for rows in minibatches {
            let [observations, actions, old_logs, advantages] =
                [&played.observations, &played.actions, &played.log_probabilities, &played.advantages]
                    .map(|tensor| tensor.index_select(0, rows));
            let outputs = self.model.cast(observations.kind()).forward(&observations);
            let (logs, entropy) = self.distribution.judge(&outputs, &actions);

            let log_ratio = logs - old_logs;
            let ratio = log_ratio.exp();
            let clipped = ratio.clamp(1.0 - train.clip, 1.0 + train.clip);
            let loss = -(&ratio * &advantages).minimum(&(&clipped * &advantages)).mean(None);
            self.optimiser.step(&(&loss - &entropy * (train.entropy * left)), train.learning_rate * left);

            let _guard = tch::no_grad_guard();
            losses.loss += mean(&loss);
            losses.entropy += mean(&entropy);
            losses.kl += mean(&(&ratio - 1.0 - log_ratio));
            losses.clipped += mean(&ratio.ne_tensor(&clipped));
        }
        losses
    }
}

impl Critic {
    /// Fits the values to `returns`, and gives the mean squared error.
    fn learn(
        &mut self,
        observations: &Tensor,
        returns: &Tensor,
        minibatches: &[Tensor],
        learning_rate: f64,
    ) -> f64 {
        let mut total = 0.0;
        for rows in minibatches {
            let values = self.model.cast(observations.kind()).forward(&observations.index_select(0, rows));
            let loss = (values.squeeze_dim(0) - returns.index_select(0, rows)).square().mean(None);
            self.optimiser.step(&loss, learning_rate);
            total += loss.double_value(&[]);
        }
        total / minibatches.len() as f64
    }
}
