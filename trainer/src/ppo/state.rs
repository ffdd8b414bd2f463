//! What comes out of a trainer: its policy, and all that it takes to carry on exactly where it was.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use sidestep_agents::gun::GunGame;
use sidestep_agents::policy::{Choice, Header, Normalisation, Policy, RECURRENT_FORMAT, Scaling, Shelf};
use sidestep_agents::{Registry, Teacher};
use sidestep_core::Env;
use sidestep_core::random::Stream;
use sidestep_core::weights::Weights;
use tch::Tensor;

use super::Trainer;
use crate::environments::{Environments, TaughtEnv};
use crate::mlp::{array, floats};
use crate::normaliser::Normaliser;
use crate::test_battles::{SavedTestBattles, TestBattles};
use crate::{DeviceName, TrainError, TrainPlan};

/// All that a trainer has learned, and where its draws stand.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    steps: u64,
    /// The weights and the optimisers' means.
    tensors: Vec<Vec<f32>>,
    #[serde(rename = "moments")]
    normaliser: Normaliser,
    #[serde(rename = "dice")]
    rng: Stream,
    /// Whether the teacher is still there. Once it has gone, a larger budget does not bring it back.
    #[serde(default)]
    taught: bool,
    /// The digests of the files that the teacher was read from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    teacher_files: Option<Vec<String>>,
    /// The past policies of self-play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pool: Vec<Weights>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rival: Option<Box<State>>,
}

/// The battles under way, in the format that snapshots have.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Battles<G: Registry> {
    envs: Vec<Env<G>>,
    /// What the policy remembers of them, one after another.
    #[serde(default)]
    memory: Vec<f32>,
    /// The teacher of each, if they have teachers.
    #[serde(default)]
    teachers: Vec<ByteBuf>,
    #[serde(default)]
    tests: Option<SavedTestBattles<G>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rival: Option<Box<Battles<GunGame>>>,
}

impl<G: Registry> Trainer<G> {
    /// The policy as it stands, which picks its action by `choice`.
    pub fn policy(&self, choice: Choice) -> Policy {
        let Scaling { mean, std } = self.normaliser.scaling();
        let mut tensors = BTreeMap::from([
            ("observation_mean".into(), mean.into_dyn()),
            ("observation_std".into(), std.into_dyn()),
        ]);
        tensors.extend(self.actor.network.named().map(|(name, tensor)| (name, array(tensor))));
        tensors.extend(self.actor.distribution.log_std().map(|log_std| ("log_std".into(), array(log_std))));

        let mut header = Header {
            normalisation: Normalisation::Standard,
            choice,
            training: serde_json::json!({ "steps": self.steps, "seed": self.plan.train.seed }),
            ..Header::new::<G>(&self.plan.game)
        };
        if self.memory.is_some() {
            header.format = RECURRENT_FORMAT;
        }
        Policy::new(header, tensors).expect("each update has checked the weights")
    }

    pub fn state(&self) -> State {
        State {
            steps: self.steps,
            tensors: self.tensors().map(floats).collect(),
            normaliser: self.normaliser.clone(),
            rng: self.rng.clone(),
            taught: self.envs.has_teachers(),
            teacher_files: self.envs.has_teachers().then(|| self.teacher_files.clone()),
            pool: self.pool.clone(),
            rival: self.rival.as_ref().map(|rival| rival.state().into()),
        }
    }

    /// The files of all the policies that its settings, its state and its battles name.
    pub fn policies(&mut self) -> Vec<ByteBuf> {
        self.shelf().files().map(|(_, file)| ByteBuf::from(file)).collect()
    }

    fn shelf(&mut self) -> Shelf {
        let TrainPlan { game, variants, test_variants, .. } = &self.plan;
        let configs = [game].into_iter().chain(variants).chain(test_variants);
        let mut shelf =
            Shelf::of(configs, self.envs.envs().chain(self.tests.iter_mut().flat_map(TestBattles::envs)));
        shelf.extend(self.pool.iter().cloned());
        if let Some(rival) = &mut self.rival {
            shelf.extend(rival.shelf().iter());
        }
        shelf
    }

    pub fn battles(&mut self) -> Battles<G> {
        let save = |teacher: &Teacher<G>| rmp_serde::to_vec_named(&teacher.save()).expect("it is plain data");
        Battles {
            envs: self.envs.envs().cloned().collect(),
            memory: self.memory.as_ref().map(floats).unwrap_or_default(),
            teachers: self.envs.teachers().map(save).map(ByteBuf::from).collect(),
            tests: self.tests.as_mut().map(TestBattles::save),
            rival: self.rival.as_mut().map(|rival| rival.battles().into()),
        }
    }

    /// Takes up `state`, and `battles` if it can. None if that state was not saved under `plan`.
    pub fn resume(
        plan: TrainPlan<G>,
        device: DeviceName,
        state: State,
        mut battles: Option<Battles<G>>,
    ) -> Result<Option<Self>, TrainError> {
        let teacher = state.taught.then(|| plan.teacher()).transpose()?;
        let mut trainer = Self::blank(plan, device, teacher.as_ref(), state.steps)?;
        if state.teacher_files.is_some_and(|files| files != trainer.teacher_files) {
            return Err(TrainError::TeacherChanged(trainer.plan.train.teacher));
        }
        let fits = trainer.tensors().map(Tensor::numel).eq(state.tensors.iter().map(Vec::len))
            && state.tensors.iter().flatten().all(|float| float.is_finite())
            && state.normaliser.width() == trainer.normaliser.width();
        if !fits {
            return Ok(None);
        }
        for (tensor, saved) in trainer.tensors().zip(&state.tensors) {
            overwrite(tensor, saved);
        }
        trainer.steps = state.steps;
        trainer.normaliser = state.normaliser;
        trainer.rng = state.rng;
        trainer.pool = state.pool;
        trainer.seat_pool()?;
        if let Some(plan) = trainer.plan.rival.clone() {
            let Some(state) = state.rival else { return Ok(None) };
            let battles = battles.as_mut().and_then(|battles| battles.rival.take()).map(|battles| *battles);
            let Some(rival) = Trainer::resume(*plan, device, *state, battles)? else { return Ok(None) };
            trainer.rival = Some(rival.into());
            trainer.swap_policies()?;
        }
        if let Some(battles) = battles {
            trainer.take_up(battles, teacher.as_ref());
        }
        Ok(Some(trainer))
    }

    /// Plays on in the `saved` battles in place of new ones, if they fit.
    fn take_up(&mut self, saved: Battles<G>, teacher: Option<&Teacher<G>>) {
        if let (Some(tests), Some(saved)) = (&mut self.tests, saved.tests) {
            tests.resume(saved);
        }
        let train = &self.plan.train;
        let fits = saved.envs.len() == train.envs && saved.memory.len() == train.envs * train.memory;
        if let Some(envs) = with_teachers(saved.envs, &saved.teachers, teacher).filter(|_| fits) {
            self.envs = Environments::from_envs(&self.plan, envs);
            self.memory.iter().for_each(|memory| overwrite(memory, &saved.memory));
        }
    }

    fn tensors(&self) -> impl Iterator<Item = &Tensor> {
        self.actor.optimiser.state().chain(self.critic.optimiser.state())
    }
}

/// `envs`, each with its own of the `saved` teachers if there is to be a `teacher`.
fn with_teachers<G: Registry>(
    envs: Vec<Env<G>>,
    saved: &[ByteBuf],
    teacher: Option<&Teacher<G>>,
) -> Option<Vec<TaughtEnv<G>>> {
    let taught = |(index, env): (usize, Env<G>)| match teacher {
        Some(teacher) => {
            let bytes = saved.get(index)?;
            let own = teacher.resume(teacher.policies().lend(|| rmp_serde::from_slice(bytes)).ok()?, &env)?;
            Some((env, Some(own)))
        }
        None => Some((env, None)),
    };
    envs.into_iter().enumerate().map(taught).collect()
}

fn overwrite(tensor: &Tensor, saved: &[f32]) {
    tensor.detach().copy_(&Tensor::from_slice(saved).view_as(tensor));
}

#[cfg(test)]
mod tests {
    use sidestep_agents::versus::Versus;
    use sidestep_core::config::Settings;
    use sidestep_core::duel::Duel;

    use super::*;
    use crate::folder::Checkpoint;

    fn trainer(text: &str) -> Trainer<Duel> {
        Trainer::start(TrainPlan::new(&Settings::from_toml(text).unwrap()).unwrap(), DeviceName::Cpu).unwrap()
    }

    #[test]
    fn stored_battles_are_taken_up_and_without_them_new_ones_start() {
        let files: [(&[u8], bool); _] = [
            (include_bytes!("../../../tests/compatibility/checkpoint-1.msgpack"), false),
            (include_bytes!("../../../tests/compatibility/checkpoint-1-with-memory.msgpack"), true),
        ];
        for (bytes, has_memory_and_teacher) in files {
            for with_battles in [true, false] {
                let saved: Checkpoint<Battles<Duel>> = rmp_serde::from_slice(bytes).unwrap();
                let (plan, battles) =
                    (TrainPlan::new(&saved.settings).unwrap(), with_battles.then_some(saved.battles));
                let mut trainer =
                    Trainer::resume(plan, DeviceName::Cpu, saved.state, battles).unwrap().unwrap();
                assert!(trainer.envs.envs().all(|env| (env.turn() > 0) == with_battles));
                let remembers = trainer.battles().memory.iter().any(|&float| float != 0.0);
                assert_eq!(remembers, has_memory_and_teacher && with_battles);
                assert_eq!(trainer.envs.has_teachers(), has_memory_and_teacher);
            }
        }
    }

    #[test]
    fn a_stored_rival_has_its_weights_and_its_battles() {
        let bytes = include_bytes!("../../../tests/compatibility/checkpoint-1-with-rival.msgpack");
        let saved: Checkpoint<Battles<Duel>> = rmp_serde::from_slice(bytes).unwrap();
        let plan = TrainPlan::new(&saved.settings).unwrap();
        let trainer = Trainer::resume(plan, DeviceName::Cpu, saved.state, Some(saved.battles));
        let mut rival = trainer.unwrap().unwrap().rival.unwrap();
        assert!(rival.envs.envs().all(|env| env.turn() > 0));
        let stored =
            Policy::from_bytes(include_bytes!("../../../tests/compatibility/policy-1-rival.safetensors"));
        assert!(rival.policy(Choice::Best).network() == stored.unwrap().network());
    }

    #[test]
    fn battles_that_an_earlier_learned_was_teaching_are_taken_up() {
        let files: [(&[u8], _); _] = [
            (
                include_bytes!("../../../tests/compatibility/checkpoint-1-first-gun-teacher.msgpack"),
                "random+learned",
            ),
            (
                include_bytes!("../../../tests/compatibility/checkpoint-1-first-robot-teacher.msgpack"),
                "learned",
            ),
        ];
        for (bytes, teacher) in files {
            let saved: Checkpoint<Battles<Versus>> = rmp_serde::from_slice(bytes).unwrap();
            let plan = TrainPlan::new(&saved.settings).unwrap();
            assert_eq!(plan.train.teacher, teacher);
            let mut trainer =
                Trainer::resume(plan, DeviceName::Cpu, saved.state, Some(saved.battles)).unwrap().unwrap();
            assert!(trainer.envs.has_teachers() && trainer.envs.envs().all(|env| env.turn() > 0));
        }
    }

    #[test]
    fn the_saved_policy_gives_the_outputs_of_the_trained_one_over_whole_battles() {
        let shapes =
            ["action = 'drive'", "action = 'continuous'", "memory = 50", "memory = 9\nmemory_after = 0"];
        for shape in shapes {
            let sizes = "envs = 4\nrollout = 128\nminibatch = 128\nactor = [70, 40]\nshooter = 'linear'";
            let mut trainer = trainer(&format!("{sizes}\nprecision = 'f32'\nlearning_rate = 0.02\n{shape}"));
            for _ in 0..6 {
                trainer.update(1.0).unwrap();
            }
            let policy = Policy::from_bytes(&trainer.policy(Choice::Best).to_bytes()).unwrap();
            assert_eq!(policy.header().format, if trainer.memory.is_some() { 2 } else { 1 });

            // Step by step, until the first environment has played a battle from its start to its end.
            trainer.plan.train.rollout = 1;
            let scaling = trainer.normaliser.scaling();
            let mut memory = trainer.battles().memory[..policy.network().memory()].to_vec();
            let (mut gap, mut largest) = (0f32, 0f32);
            let last = if trainer.memory.is_some() { 2 } else { 1 };
            while trainer.envs.envs().next().unwrap().key().battle < last {
                if trainer.envs.battle_starts().next().unwrap() {
                    memory.fill(0.0);
                }
                let ours = policy.network().step(&trainer.envs.observations().row(0).to_vec(), &mut memory);
                let theirs = floats(&trainer.play(&scaling).unwrap().outputs[0].select(1, 0));
                for (ours, theirs) in ours.iter().zip(theirs) {
                    gap = gap.max((ours - theirs).abs());
                    largest = largest.max(theirs.abs());
                }
            }
            println!("{shape:?}: outputs of up to {largest} differ by up to {gap:e}");
            assert!(gap < 1e-5 && largest > 0.3);
        }
    }

    #[test]
    fn learning_sees_the_sequences_that_were_played() {
        let sizes = "envs = 6\nrollout = 50\nminibatch = 120\nmemory = 16\nrounds = 2\nmax_turns = 35";
        let mut trainer = trainer(&format!("{sizes}\nprecision = 'f32'\nlearning_rate = 0.05"));
        for _ in 0..5 {
            assert!(trainer.update(1.0).unwrap().policy.approx_kl > 1e-5);
        }
        // While the weights stand still, each action must be as likely as it was in play.
        for _ in 0..3 {
            assert!(trainer.update(0.0).unwrap().policy.approx_kl.abs() < 1e-7);
        }
    }
}
