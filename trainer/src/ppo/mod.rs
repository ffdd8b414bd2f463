//! Proximal policy optimisation, from top to bottom: play, estimate each step's advantage, and learn.
//!
//! The losses are in `actor.rs` and `critic.rs`.

mod actor;
mod advantage;
mod critic;
mod graft;
mod init;
mod minibatch;
mod rival;
mod rollout;
mod schedule;
mod self_play;
mod start;
mod state;

use ndarray::{Array, Array2, Dimension, s};
use sidestep_agents::Registry;
use sidestep_agents::gun::GunGame;
use sidestep_agents::policy::{Choice, Scaling};
use sidestep_core::random::Stream;
use sidestep_core::weights::Weights;
use tch::{Device, Kind, Tensor};

pub use init::{inherited_settings, init_that_fits};
pub(crate) use state::State;

use self::actor::{Actor, Samples};
use self::advantage::advantages;
use self::critic::Critic;
use self::rollout::Rollout;
use self::schedule::Rates;
use crate::environments::Environments;
use crate::inputs::Inputs;
use crate::metrics::Update;
use crate::mlp::floats;
use crate::normaliser::Normaliser;
use crate::test_battles::TestBattles;
use crate::{TrainConfig, TrainError, TrainPlan};

/// PPO on the game `G`. Given the same calls, it gives the same weights on any number of threads.
#[derive(Debug)]
pub(crate) struct Trainer<G: Registry> {
    pub plan: TrainPlan<G>,
    device: Device,
    /// The precision of the matrix products.
    kind: Kind,
    actor: Actor,
    critic: Critic,
    envs: Environments<G>,
    /// What the policy remembers in each environment, if it has a memory.
    memory: Option<Tensor>,
    pub tests: Option<TestBattles<G>>,
    /// The digests of the files that its teacher was read from.
    teacher_files: Vec<String>,
    /// Its past policies, in self-play.
    pool: Vec<Weights>,
    /// The gun that learns beside it.
    rival: Option<Box<Trainer<GunGame>>>,
    normaliser: Normaliser,
    rng: Stream,
    pub steps: u64,
}

impl<G: Registry> Trainer<G> {
    /// Plays one rollout and learns from it. `left` is the share of the budget that remains.
    pub fn update(&mut self, left: f64) -> Result<Update, TrainError> {
        let TrainConfig { gamma, lambda, .. } = self.plan.train;
        let rates = Rates::new(&self.plan.train, self.steps, left);
        if rates.imitation == 0.0 {
            self.envs.dismiss_teachers(&self.plan);
        }
        let scaling = self.normaliser.scaling();
        let rollout = self.play(&scaling)?;
        self.steps += rollout.rewards.len() as u64;
        self.normaliser.add(self.envs.observations());

        let states: Vec<_> = rollout.inputs.iter().map(Inputs::for_critic).collect();
        let values = self.critic.values(&states, self.kind);
        let next_values = self.next_values(&rollout, &values, &scaling);
        let values = values.slice(s![..-1, ..]);
        let advantages =
            advantages(&rollout.rewards, &rollout.dones, values, &next_values, gamma as f32, lambda as f32);
        let returns = &values + &advantages;

        let samples = self.samples(&rollout, &advantages);
        let learned = self.learn(samples, states, self.tensor(&returns), rates);
        self.check([learned.policy.loss, learned.value_loss])?;
        self.try_new_weights()?;
        self.renew_pool()?;
        self.update_rival(left)?;
        Ok(Update {
            tally: rollout.tally,
            reward: rollout.rewards.mean().unwrap_or(0.0).into(),
            explained_variance: (1.0 - advantages.var(0.0) / (returns.var(0.0) + 1e-12)).into(),
            learning_rate: rates.actor_rate,
            ..learned
        })
    }

    /// The value of the state that each step led to, given the `values` of the states that the rollout went through.
    /// It is 0 where the episode terminated. A truncated episode would have gone on, so its final state keeps its value.
    fn next_values(&self, rollout: &Rollout, values: &Array2<f32>, scaling: &Scaling) -> Array2<f32> {
        let _guard = tch::no_grad_guard();
        let critic = self.critic.mlp.cast(self.kind);
        let mut next_values = values.slice(s![1.., ..]).to_owned();
        next_values.zip_mut_with(&rollout.dones, |value, &done| *value = if done { 0.0 } else { *value });
        for (place, observation) in &rollout.truncated {
            let state = self.final_inputs(rollout, *place, observation, scaling).for_critic();
            next_values[*place] = floats(&critic.forward(&state))[0];
        }
        next_values
    }

    /// `rollout` as the policy learns from it.
    fn samples(&self, rollout: &Rollout, advantages: &Array2<f32>) -> Samples {
        let _guard = tch::no_grad_guard();
        let rows = advantages.len() as i64;
        let outputs = Tensor::cat(&rollout.outputs, 1);
        let actions = self.tensor(&rollout.actions).view([rows, -1]);
        let aiming = self.unless_empty(&rollout.aiming);
        let (logprobs, _) = self.actor.distribution.logprobs_and_entropy(&outputs, &actions, aiming.as_ref());
        let advantages = self.tensor(advantages);
        Samples {
            inputs: Inputs::join(&rollout.inputs[..rollout.outputs.len()]),
            actions,
            logprobs,
            // With a mean of 0 and a deviation of 1, the reward's scale does not set the size of a step.
            advantages: (&advantages - advantages.mean(None)) / (advantages.std(false) + 1e-8),
            teacher_labels: self.unless_empty(&rollout.teacher_labels).map(|labels| labels.view([rows, -1])),
            bullet_labels: self.unless_empty(&rollout.bullet_labels),
            aiming,
            hindsight_labels: rollout
                .hindsight_labels
                .as_ref()
                .map(|labels| self.tensor(&labels.0).view([rows, -1])),
        }
    }

    /// Improves the policy and the value function side by side, and gives the losses of each. The value
    /// function is done sooner, so its thread also plays the test guns, with the policy of this rollout, and
    /// then helps with the policy's shards.
    fn learn(&mut self, samples: Samples, states: Vec<Tensor>, returns: Tensor, rates: Rates) -> Update {
        let tested = self.tests.is_some().then(|| self.policy(Choice::Sample));
        let Self { actor, critic, tests, plan, rng, device, .. } = self;
        let train = &plan.train;
        let steps = minibatch::of_steps(train, rng, *device);
        // A tensor's handle cannot be shared between threads, though its numbers can.
        let (minibatches, states) = match samples.inputs.past {
            Some(_) => {
                (minibatch::of_sequences(train, rng, *device), Tensor::cat(&states[..train.rollout], 0))
            }
            None => (
                steps.iter().map(Tensor::shallow_clone).collect(),
                samples.inputs.observations.shallow_clone(),
            ),
        };
        let (policy, (value_loss, test_tally)) = rayon::join(
            move || actor.learn(&samples, &minibatches, train, rates),
            move || {
                let value_loss = critic.learn(&states, &returns, &steps, rates.critic_rate);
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
        let inputs = self.inputs(&self.normaliser.scaling());
        let outputs = self.actor.network.cast(self.kind).forward(&inputs).outputs;
        let values = self.critic.mlp.cast(self.kind).forward(&inputs.for_critic());
        self.check([outputs, values].map(|numbers| numbers.square().mean(None).double_value(&[])))
    }

    /// The numbers of `array`, in one dimension.
    fn tensor(&self, array: &Array<f32, impl Dimension>) -> Tensor {
        Tensor::from_slice(array.as_slice().expect("standard layout")).to(self.device)
    }

    fn unless_empty(&self, numbers: &[impl tch::kind::Element]) -> Option<Tensor> {
        (!numbers.is_empty()).then(|| Tensor::from_slice(numbers).to(self.device))
    }

    /// Stops the run if any of `numbers` is NaN or infinite.
    fn check(&self, numbers: impl IntoIterator<Item = f64>) -> Result<(), TrainError> {
        if numbers.into_iter().all(f64::is_finite) {
            Ok(())
        } else {
            Err(TrainError::Diverged { steps: self.steps })
        }
    }
}
