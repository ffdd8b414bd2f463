//! Proximal policy optimisation, from top to bottom: play, estimate each step's advantage, and learn.

use ndarray::{Array, Array1, Array2, Array3, ArrayView1, ArrayView2, Axis, Dimension, s};
use sidestep_core::random::{Key, Purpose, Stream};
use sidestep_core::{Game, Outcome, Tally};
use tch::{Device, Kind, Tensor};

use super::advantage::{Sequel, advantages};
use super::distribution::Distribution;
use super::environments::Environments;
use super::metrics::{PolicyLosses, Update};
use super::model::{Model, floats};
use super::moments::Moments;
use super::optimiser::Optimiser;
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

/// What was played between two updates. Arrays are [step, environment], and lists are by step.
struct Rollout {
    /// What the networks saw. The last is the state that the rollout ends in.
    inputs: Vec<Tensor>,
    /// What the policy made of it.
    outputs: Vec<Tensor>,
    actions: Array3<f32>,
    rewards: Array2<f32>,
    terminated: Array2<bool>,
    /// Where a time limit ended an episode, and its last observation.
    truncated: Vec<([usize; 2], Array1<f32>)>,
    /// The rounds that ended.
    tally: Tally,
}

/// What the policy learns from: a row for each step of each environment, in the order played.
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
        let train = &plan.train;
        let device = device.open()?;
        let kind = train.precision.kind(device);
        let inputs = G::fields(&plan.game).len();
        let space = G::action_space(&plan.game);
        let mut dice = Key { seed: train.seed, round: 1, ..Key::default() }.stream(Purpose::Trainer);

        let model = Model::new(inputs, &train.actor, policy::outputs(space), &mut dice, device);
        let distribution = Distribution::new(space, device);
        let optimiser = Optimiser::new(train, &model, distribution.log_std(), kind);
        let actor = Actor { model, distribution, optimiser };

        let model = Model::new(inputs, &train.critic, 1, &mut dice, device);
        let critic = Critic { optimiser: Optimiser::new(train, &model, None, kind), model };

        let envs = Environments::new(&plan, 0);
        let moments = Moments::new(inputs);
        Ok(Self { plan, device, kind, actor, critic, envs, moments, dice, steps: 0 })
    }

    /// Plays one rollout and learns from it. `left` is the share of the budget that remains.
    pub fn update(&mut self, left: f64) -> Result<Update, TrainError> {
        let TrainConfig { gamma, lambda, learning_rate, .. } = self.plan.train;
        let scaling = self.moments.scaling();
        let rollout = self.play(&scaling)?;
        self.steps += rollout.rewards.len() as u64;
        self.moments.add(self.envs.observations());

        let values = self.values(&rollout);
        let sequels = self.bootstrap(&rollout, &scaling);
        let advantages =
            advantages(rollout.rewards.view(), sequels.view(), values.view(), gamma as f32, lambda as f32);
        let returns = &values.slice(s![..-1, ..]) + &advantages;

        let experience = self.experience(&rollout, &advantages);
        let (policy, value_loss) = self.learn(experience, self.tensor(&returns), left);
        self.check([policy.loss, value_loss])?;
        self.try_new_weights()?;
        Ok(Update {
            tally: rollout.tally,
            reward: rollout.rewards.mean().unwrap_or(0.0).into(),
            policy,
            value_loss,
            explained_variance: (1.0 - advantages.var(0.0) / (returns.var(0.0) + 1e-12)).into(),
            learning_rate: learning_rate * left,
        })
    }

    /// Plays `rollout` steps in every environment.
    fn play(&mut self, scaling: &Scaling) -> Result<Rollout, TrainError> {
        let _guard = tch::no_grad_guard();
        let TrainConfig { rollout: steps, envs, .. } = self.plan.train;
        let actor = self.actor.model.cast(self.kind);
        let mut rollout = Rollout {
            inputs: vec![self.inputs(self.envs.observations(), scaling)],
            outputs: Vec::new(),
            actions: Array3::zeros((steps, envs, self.actor.distribution.width())),
            rewards: Array2::zeros((steps, envs)),
            terminated: Array2::default((steps, envs)),
            truncated: Vec::new(),
            tally: Tally::default(),
        };
        for (step, mut actions) in rollout.actions.outer_iter_mut().enumerate() {
            let outputs = actor.forward(&rollout.inputs[step]);
            self.actor.distribution.sample(&outputs, &mut self.dice, actions.view_mut());
            self.check([actions.sum().into()])?;

            self.envs.step(actions.view(), &mut rollout.tally, |env, outcome, next| {
                rollout.rewards[[step, env]] = shaped_reward(outcome, next, &self.plan.bonus);
                rollout.terminated[[step, env]] = outcome.terminated;
                if outcome.truncated && !outcome.terminated {
                    rollout.truncated.push(([step, env], next.to_owned()));
                }
            });
            rollout.outputs.push(outputs);
            rollout.inputs.push(self.inputs(self.envs.observations(), scaling));
        }
        Ok(rollout)
    }

    /// The value of each state of `rollout`, its last included.
    fn values(&self, rollout: &Rollout) -> Array2<f32> {
        let _guard = tch::no_grad_guard();
        let critic = self.critic.model.cast(self.kind);
        let values = rollout.inputs.iter().flat_map(|inputs| floats(&critic.forward(inputs)));
        let shape = (rollout.inputs.len(), self.plan.train.envs);
        Array2::from_shape_vec(shape, values.collect()).expect("a value for each state")
    }

    /// What followed each step. A truncated episode would have gone on, so its last state keeps its value.
    fn bootstrap(&self, rollout: &Rollout, scaling: &Scaling) -> Array2<Sequel> {
        let _guard = tch::no_grad_guard();
        let critic = self.critic.model.cast(self.kind);
        let mut sequels =
            rollout.terminated.mapv(|ended| if ended { Sequel::Terminated } else { Sequel::Continues });
        for (place, last) in &rollout.truncated {
            let inputs = self.inputs(last.view().insert_axis(Axis(0)), scaling);
            sequels[*place] = Sequel::Truncated(floats(&critic.forward(&inputs))[0]);
        }
        sequels
    }

    /// `rollout` as the policy learns from it.
    fn experience(&self, rollout: &Rollout, advantages: &Array2<f32>) -> Experience {
        let _guard = tch::no_grad_guard();
        let observations = Tensor::cat(&rollout.inputs[..rollout.outputs.len()], 0);
        let outputs = Tensor::cat(&rollout.outputs, 1);
        let actions = self.tensor(&rollout.actions).view([advantages.len() as i64, -1]);
        let (log_probabilities, _) =
            self.actor.distribution.log_probabilities_and_entropy(&outputs, &actions);
        let advantages = normalised(&self.tensor(advantages));
        Experience { observations, actions, log_probabilities, advantages }
    }

    /// Improves the policy and the value function side by side, and gives the losses of each.
    fn learn(&mut self, experience: Experience, returns: Tensor, left: f64) -> (PolicyLosses, f64) {
        let minibatches = self.minibatches(returns.size()[0]);
        // A tensor's handle cannot be shared between threads, though its numbers can.
        let observations = experience.observations.shallow_clone();
        let same_minibatches: Vec<_> = minibatches.iter().map(Tensor::shallow_clone).collect();
        let Self { actor, critic, plan, .. } = self;
        let train = &plan.train;
        rayon::join(
            move || actor.learn(&experience, &minibatches, train, left),
            move || critic.learn(&observations, &returns, &same_minibatches, train.learning_rate * left),
        )
    }

    /// The rows of each minibatch of each epoch.
    fn minibatches(&mut self, rows: i64) -> Vec<Tensor> {
        let mut order: Vec<i64> = (0..rows).collect();
        let per_epoch = order.len().div_ceil(self.plan.train.minibatch) as i64;
        let mut minibatches = Vec::new();
        for _ in 0..self.plan.train.epochs {
            self.dice.shuffle(&mut order);
            minibatches.extend(Tensor::from_slice(&order).to(self.device).tensor_split(per_epoch, 0));
        }
        minibatches
    }

    /// The harm of an update's last gradient shows in no loss.
    fn try_new_weights(&self) -> Result<(), TrainError> {
        let inputs = self.inputs(self.envs.observations(), &self.moments.scaling());
        let size =
            |model: &Model| model.cast(self.kind).forward(&inputs).square().mean(None).double_value(&[]);
        self.check([size(&self.actor.model), size(&self.critic.model)])
    }

    /// Observations as the networks take them.
    pub fn inputs(&self, observations: ArrayView2<'_, f32>, scaling: &Scaling) -> Tensor {
        let mut floats = observations.to_slice().expect("standard layout").to_vec();
        floats.chunks_mut(observations.ncols()).for_each(|row| scaling.apply(row));
        Tensor::from_slice(&floats).view([observations.nrows() as i64, -1]).to(self.device).to_kind(self.kind)
    }

    /// The numbers of `array`, in one dimension.
    fn tensor(&self, array: &Array<f32, impl Dimension>) -> Tensor {
        Tensor::from_slice(array.as_slice().expect("standard layout")).to(self.device)
    }

    fn check(&self, numbers: impl IntoIterator<Item = f64>) -> Result<(), TrainError> {
        if numbers.into_iter().all(f64::is_finite) {
            Ok(())
        } else {
            Err(TrainError::Diverged { steps: self.steps })
        }
    }
}

/// The game's reward, plus each `bonus` field of the `next` observation times its weight.
fn shaped_reward(outcome: &Outcome, next: ArrayView1<'_, f32>, bonus: &[(usize, f32)]) -> f32 {
    let bonus: f32 = bonus.iter().map(|&(field, weight)| weight * next[field]).sum();
    outcome.reward as f32 + bonus
}

/// With a mean of 0 and a deviation of 1, so that the reward's scale does not set the size of a step.
fn normalised(advantages: &Tensor) -> Tensor {
    (advantages - advantages.mean(None)) / (advantages.std(false) + 1e-8)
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
            let observations = played.observations.index_select(0, rows);
            let actions = played.actions.index_select(0, rows);
            let advantages = played.advantages.index_select(0, rows);
            let outputs = self.model.cast(observations.kind()).forward(&observations);
            let (log_probabilities, entropy) =
                self.distribution.log_probabilities_and_entropy(&outputs, &actions);

            let log_ratio = log_probabilities - played.log_probabilities.index_select(0, rows);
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
