//! Proximal policy optimisation, from top to bottom: play, estimate each step's advantage, and learn.

use ndarray::{Array, Array2, Dimension, s};
use sidestep_core::Game;
use sidestep_core::random::Stream;
use sidestep_core::weights::Weights;
use tch::{Device, Kind, Tensor};

use super::advantage::{Sequel, advantages};
use super::distribution::Distribution;
use super::environments::Environments;
use super::inputs::Inputs;
use super::metrics::{PolicyLosses, Update};
use super::model::{Model, floats};
use super::moments::Moments;
use super::network::Network;
use super::optimiser::Optimiser;
use super::rollout::Rollout;
use super::schedule::Schedule;
use super::test_guns::TestBattles;
use super::{Plan, TrainConfig, TrainError, foresight, hindsight, minibatch};
use crate::policy::{Choice, Scaling};

/// PPO on the game `G`. Given the same calls, it gives the same weights on any number of threads.
#[derive(Debug)]
pub(super) struct Trainer<G: Game> {
    pub plan: Plan<G>,
    pub device: Device,
    pub kind: Kind,
    pub actor: Actor,
    pub critic: Critic,
    pub envs: Environments<G>,
    /// What the policy remembers in each environment, if it has a memory.
    pub memory: Option<Tensor>,
    pub tests: Option<TestBattles<G>>,
    /// Its past policies, in self-play.
    pub pool: Vec<Weights>,
    pub moments: Moments,
    pub dice: Stream,
    pub steps: u64,
}

/// The policy.
#[derive(Debug)]
pub(super) struct Actor {
    pub network: Network,
    pub distribution: Distribution,
    pub optimiser: Optimiser,
}

/// The value function. It shares no weight with the policy, so the two learn side by side.
#[derive(Debug)]
pub(super) struct Critic {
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

impl<G: Game> Trainer<G> {
    /// Plays one rollout and learns from it. `left` is the share of the budget that remains.
    pub fn update(&mut self, left: f64) -> Result<Update, TrainError> {
        let TrainConfig { gamma, lambda, .. } = self.plan.train;
        let schedule = Schedule::new(&self.plan.train, self.steps, left);
        if schedule.imitation == 0.0 {
            self.envs.dismiss_tutors(&self.plan);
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
        let values = states.iter().flat_map(|state| floats(&critic.forward(state)));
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
    /// function is done sooner, so its thread also plays the test guns, with the policy of this rollout.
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

impl Actor {
    /// Makes the better actions likelier, but gains nothing by moving far from the policy that played.
    fn learn(
        &mut self,
        played: &Experience,
        minibatches: &[Tensor],
        train: &TrainConfig,
        schedule: Schedule,
    ) -> PolicyLosses {
        let mut losses = PolicyLosses::default();
        let mean = |tensor: &Tensor| tensor.mean(Kind::Float).double_value(&[]) / minibatches.len() as f64;
        for rows in minibatches {
            let inputs = played.inputs.select(rows);
            let actions = played.actions.index_select(0, rows);
            let advantages = played.advantages.index_select(0, rows);
            let aiming = played.aiming.as_ref().map(|aiming| aiming.index_select(0, rows));
            let network = self.network.cast(inputs.observations.kind());
            let answer = network.forward(&inputs);
            let (log_probabilities, entropy) =
                self.distribution.log_probabilities_and_entropy(&answer.outputs, &actions, aiming.as_ref());

            let log_ratio = log_probabilities - played.log_probabilities.index_select(0, rows);
            let ratio = log_ratio.exp();
            let clipped = ratio.clamp(1.0 - train.clip, 1.0 + train.clip);
            let policy_loss = -(&ratio * &advantages).minimum(&(&clipped * &advantages)).mean(None);
            let mut loss = &policy_loss - &entropy * schedule.entropy;

            if let Some(advice) = &played.advice {
                let advice = advice.index_select(0, rows);
                let (advised, _) = self.distribution.log_probabilities_and_entropy(
                    &answer.outputs,
                    &advice,
                    aiming.as_ref(),
                );
                let imitation_loss = -advised.mean(None);
                *losses.imitation.get_or_insert(0.0) += mean(&imitation_loss);
                loss = loss.lerp(&imitation_loss, schedule.imitation);
            }
            if let (Some(head), Some(bullets)) = (&network.foresight, &played.bullets) {
                let foretold = head.forward(&answer.features);
                let foresight_loss = foresight::loss(&foretold, &bullets.index_select(0, rows));
                losses.foresight += mean(&foresight_loss);
                loss += foresight_loss * train.foresight;
            }
            if let (Some(aims), Some(labels)) =
                (self.distribution.supervised(&answer.outputs), &played.hindsight)
            {
                let hindsight_loss = hindsight::loss(&aims, &labels.index_select(0, rows));
                losses.hindsight += mean(&hindsight_loss);
                loss += hindsight_loss * train.hindsight;
            }
            self.optimiser.step(&loss, schedule.actor_rate);

            let _guard = tch::no_grad_guard();
            losses.loss += mean(&policy_loss);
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
