//! A trainer before its first update.

use sidestep_agents::policy::{self, Choice};
use sidestep_agents::{Registry, Teacher};
use sidestep_core::random::{Key, Purpose};
use tch::{Kind, Tensor};

use super::{Actor, Critic, Trainer};
use crate::distribution::Distribution;
use crate::environments::Environments;
use crate::mlp::Mlp;
use crate::network::ActorNetwork;
use crate::normaliser::Normaliser;
use crate::optimiser::Optimiser;
use crate::test_battles::TestBattles;
use crate::{DeviceName, TrainError, TrainPlan, hardware};

impl<G: Registry> Trainer<G> {
    /// The trainer of a new run, with the plan's teacher and first policy.
    pub fn start(plan: TrainPlan<G>, device: DeviceName) -> Result<Self, TrainError> {
        let teacher = (!plan.train.teacher.is_empty()).then(|| plan.teacher()).transpose()?;
        let mut trainer = Self::blank(plan, device, teacher.as_ref(), 0)?;
        if !trainer.plan.train.init.is_empty() {
            trainer.inherit()?;
        }
        trainer.fill_pool()?;
        if let Some(plan) = trainer.plan.rival.clone() {
            trainer.rival = Some(Trainer::start(*plan, device)?.into());
            trainer.swap_policies()?;
        }
        Ok(trainer)
    }

    /// A trainer that has learned nothing, and starts the battle of the number `battle` everywhere.
    pub(super) fn blank(
        plan: TrainPlan<G>,
        device: DeviceName,
        teacher: Option<&Teacher<G>>,
        battle: u64,
    ) -> Result<Self, TrainError> {
        hardware::prepare_libtorch();
        let train = &plan.train;
        let device = device.open()?;
        let kind = train.precision.kind(device);
        let inputs = G::fields(&plan.game).len();
        let mut rng = Key { seed: train.seed, round: 1, ..Key::default() }.stream(Purpose::Trainer);

        let network = ActorNetwork::new(train, inputs, policy::outputs::<G>(&plan.game), &mut rng, device);
        let distribution = Distribution::new(&plan, device);
        let mut optimiser = Optimiser::new(train, &network.mlp, distribution.log_std(), kind);
        optimiser.add_hidden(network.first_layers().flatten());
        optimiser.add_last(network.auxiliary_head.iter().flat_map(|head| head.layers.as_flattened()));
        let actor = Actor { network, distribution, optimiser };

        let mlp = Mlp::new(inputs + train.memory, &train.critic, 1, &mut rng, device);
        let critic = Critic { optimiser: Optimiser::new(train, &mlp, None, kind), mlp };

        let envs = Environments::new(&plan, teacher, battle);
        let memory_shape = [train.envs as i64, train.memory as i64];
        let memory = (train.memory > 0).then(|| Tensor::zeros(memory_shape, (Kind::Float, device)));
        let normaliser = Normaliser::new(inputs);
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
            rival: None,
            normaliser,
            rng,
            steps: 0,
        };
        if trainer.plan.test_envs() > 0 {
            trainer.tests = Some(TestBattles::new(&trainer.plan, trainer.policy(Choice::Sample), battle));
        }
        Ok(trainer)
    }
}
