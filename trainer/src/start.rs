//! A trainer before its first update.

use sidestep_agents::policy::{self, Choice};
use sidestep_agents::{Registry, Teacher};
use sidestep_core::random::{Key, Purpose};
use tch::{Kind, Tensor};

use crate::distribution::Distribution;
use crate::environments::Environments;
use crate::model::Model;
use crate::moments::Moments;
use crate::network::Network;
use crate::optimiser::Optimiser;
use crate::ppo::{Actor, Critic, Trainer};
use crate::test_guns::TestBattles;
use crate::{DeviceName, Plan, TrainError, hardware};

impl<G: Registry> Trainer<G> {
    /// The trainer of a new run, with the plan's teacher and first policy.
    pub fn start(plan: Plan<G>, device: DeviceName) -> Result<Self, TrainError> {
        let teacher = (!plan.train.teacher.is_empty()).then(|| plan.teacher()).transpose()?;
        let mut trainer = Self::blank(plan, device, teacher.as_ref(), 0)?;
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
        teacher: Option<&Teacher<G>>,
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

        let envs = Environments::new(&plan, teacher, battle);
        let memory_shape = [train.envs as i64, train.memory as i64];
        let memory = (train.memory > 0).then(|| Tensor::zeros(memory_shape, (Kind::Float, device)));
        let moments = Moments::new(inputs);
        let mut trainer = Self {
            teacher_files: teacher.map(|_| plan.teacher_files()).unwrap_or_default(),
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
