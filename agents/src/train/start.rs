//! A trainer before its first update.

use sidestep_core::Game;
use sidestep_core::config::Config;
use sidestep_core::random::{Key, Purpose};
use tch::{Kind, Tensor};

use super::distribution::Distribution;
use super::environments::Environments;
use super::model::Model;
use super::moments::Moments;
use super::network::Network;
use super::optimiser::Optimiser;
use super::ppo::{Actor, Critic, Trainer};
use super::test_guns::TestBattles;
use super::tutor::Tutor;
use super::{DeviceName, Plan, TrainError, hardware};
use crate::policy::{self, Choice};

impl<G: Game> Trainer<G> {
    /// The trainer of a new run, with the plan's teacher and first policy.
    pub fn start(plan: Plan<G>, device: DeviceName) -> Result<Self, TrainError> {
        let teacher = &plan.train.teacher;
        let tutor =
            (!teacher.is_empty()).then(|| Tutor::named(teacher, &plan.game.settings())).transpose()?;
        let mut trainer = Self::blank(plan, device, tutor.as_ref(), 0)?;
        if !trainer.plan.train.init.is_empty() {
            trainer.inherit()?;
        }
        trainer.fill_pool()?;
        Ok(trainer)
    }

    /// A trainer that has learned nothing, and starts the battle of the number `battle` everywhere.
    pub fn blank(
        plan: Plan<G>,
        device: DeviceName,
        tutor: Option<&Tutor<G>>,
        battle: u64,
    ) -> Result<Self, TrainError> {
        hardware::prepare_libtorch();
        let train = &plan.train;
        let device = device.open()?;
        let kind = train.precision.kind(device);
        let inputs = G::fields(&plan.game).len();
        let mut dice = Key { seed: train.seed, round: 1, ..Key::default() }.stream(Purpose::Trainer);

        let network = Network::new(train, inputs, policy::outputs::<G>(&plan.game), &mut dice, device);
        let distribution = Distribution::new(&plan, device);
        let mut optimiser = Optimiser::new(train, &network.model, distribution.log_std(), kind);
        optimiser.add_hidden(network.first_layers().flatten());
        optimiser.add_last(network.foresight.iter().flat_map(|head| head.layers.as_flattened()));
        let actor = Actor { network, distribution, optimiser };

        let model = Model::new(inputs + train.memory, &train.critic, 1, &mut dice, device);
        let critic = Critic { optimiser: Optimiser::new(train, &model, None, kind), model };

        let envs = Environments::new(&plan, tutor, battle);
        let memory_shape = [train.envs as i64, train.memory as i64];
        let memory = (train.memory > 0).then(|| Tensor::zeros(memory_shape, (Kind::Float, device)));
        let moments = Moments::new(inputs);
        let mut trainer = Self {
            plan,
            device,
            kind,
            actor,
            critic,
            envs,
            memory,
            tests: None,
            pool: Vec::new(),
            moments,
            dice,
            steps: 0,
        };
        if trainer.plan.test_envs() > 0 {
            trainer.tests = Some(TestBattles::new(&trainer.plan, trainer.policy(Choice::Sample), battle));
        }
        Ok(trainer)
    }
}
