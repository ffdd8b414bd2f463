//! Playing, which gathers all that an update learns from.

use ndarray::{Array1, Array2, Array3, ArrayView1, Axis};
use sidestep_agents::Registry;
use sidestep_agents::policy::Scaling;
use sidestep_core::{Outcome, Tally};
use tch::Tensor;

use super::Trainer;
use crate::hindsight::Labels;
use crate::inputs::{Inputs, Past};
use crate::{TrainConfig, TrainError, auxiliary};

/// What was played between two updates. Arrays are [step, environment], and lists are by step.
pub(super) struct Rollout {
    /// What the networks saw. The last is the state that the rollout ends in.
    pub inputs: Vec<Inputs>,
    /// What the policy made of it.
    pub outputs: Vec<Tensor>,
    pub actions: Array3<f32>,
    /// The actions that the teacher would have taken, while there is one.
    pub teacher_labels: Vec<f32>,
    /// Where the next bullet was to pass, if the auxiliary loss asks for that.
    pub bullet_labels: Vec<i64>,
    /// 1 where the aim was taken up, and else 0, if there is one.
    pub aiming: Vec<f32>,
    /// The aims that would have hit, if those are learned from.
    pub hindsight_labels: Option<Labels>,
    pub rewards: Array2<f32>,
    /// Where an episode ended, in either way.
    pub dones: Array2<bool>,
    /// Where a time limit ended an episode, and its final observation.
    pub truncated: Vec<([usize; 2], Array1<f32>)>,
    /// The rounds that ended.
    pub tally: Tally,
}

impl<G: Registry> Trainer<G> {
    /// Plays `rollout` steps in every environment.
    pub(super) fn play(&mut self, scaling: &Scaling) -> Result<Rollout, TrainError> {
        let _guard = tch::no_grad_guard();
        let TrainConfig { rollout: steps, envs, .. } = self.plan.train;
        let actor = self.actor.network.cast(self.kind);
        let aims = G::aim_part(&self.plan.game).is_some();
        let mut rollout = Rollout {
            inputs: vec![self.inputs(scaling)],
            outputs: Vec::new(),
            actions: Array3::zeros((steps, envs, self.actor.distribution.width())),
            teacher_labels: Vec::new(),
            bullet_labels: Vec::new(),
            aiming: Vec::new(),
            hindsight_labels: self.plan.has_hindsight().then(|| Labels::new(steps, envs)),
            rewards: Array2::zeros((steps, envs)),
            dones: Array2::default((steps, envs)),
            truncated: Vec::new(),
            tally: Tally::default(),
        };
        for (step, mut actions) in rollout.actions.outer_iter_mut().enumerate() {
            let (outputs, memory) = actor.play(&rollout.inputs[step]);
            self.memory = memory;
            self.actor.distribution.sample(&outputs, &mut self.rng, actions.view_mut());
            self.check([actions.sum().into()])?;

            self.envs.add_teacher_labels(&mut rollout.teacher_labels);
            if actor.auxiliary_head.is_some() {
                rollout.bullet_labels.extend(self.envs.envs().map(|env| auxiliary::label(env.game())));
            }
            if aims {
                rollout.aiming.extend(self.envs.summaries().map(|game| f32::from(game.is_aiming)));
            }
            self.envs.step(actions.view(), &mut rollout.tally, |env, outcome, next| {
                rollout.rewards[[step, env]] = shaped_reward(outcome, next, &self.plan.bonus);
                rollout.dones[[step, env]] = outcome.terminated || outcome.truncated;
                if outcome.truncated && !outcome.terminated {
                    rollout.truncated.push(([step, env], next.to_owned()));
                }
            });
            if let Some(labels) = &mut rollout.hindsight_labels {
                (0..envs).for_each(|env| labels.note(step, env, self.envs.hindsight(env)));
            }
            rollout.outputs.push(outputs);
            rollout.inputs.push(self.inputs(scaling));
        }
        Ok(rollout)
    }

    /// The coming step, as the networks take it.
    pub(super) fn inputs(&self, scaling: &Scaling) -> Inputs {
        let past = |memory: &Tensor| {
            let kept: Vec<f32> = self.envs.battle_starts().map(|starts| f32::from(!starts)).collect();
            Past {
                memory: memory.shallow_clone(),
                kept: Tensor::from_slice(&kept).unsqueeze(1).to(self.device),
            }
        };
        let past = self.memory.as_ref().map(past);
        Inputs::new(self.envs.observations(), past, scaling, (self.kind, self.device))
    }

    /// The final state of the episode that was truncated at `[step, env]` in `rollout`, as the networks take it.
    pub(super) fn final_inputs(
        &self,
        rollout: &Rollout,
        [step, env]: [usize; 2],
        observation: &Array1<f32>,
        scaling: &Scaling,
    ) -> Inputs {
        let past = |past: &Past| {
            let memory = past.memory.narrow(0, env as i64, 1);
            Past { memory, kept: Tensor::from(1f32).to(self.device) }
        };
        let past = rollout.inputs[step + 1].past.as_ref().map(past);
        Inputs::new(observation.view().insert_axis(Axis(0)), past, scaling, (self.kind, self.device))
    }
}

/// The game's reward, plus each `bonus` field of the `next` observation times its weight.
fn shaped_reward(outcome: &Outcome, next: ArrayView1<'_, f32>, bonus: &[(usize, f32)]) -> f32 {
    let bonus: f32 = bonus.iter().map(|&(field, weight)| weight * next[field]).sum();
    outcome.reward as f32 + bonus
}

#[cfg(test)]
mod tests {
    use sidestep_agents::gun::GunGame;
    use sidestep_core::config::Settings;

    use super::*;
    use crate::{DeviceName, TrainPlan};

    /// An episode of a whole battle has no reset between its rounds, and so none to lose labels to.
    #[test]
    fn the_shot_that_ends_an_episode_has_its_hindsight() {
        let [by_round, by_battle] = ["round", "battle"].map(|episode| {
            let keys =
                Settings::from_toml("envs = 2\nrollout = 300\nrounds = 1000\ndodger = 'still'").unwrap();
            let plan = TrainPlan::<GunGame>::new(&keys.and("episode", episode)).unwrap();
            let mut trainer = Trainer::start(plan, DeviceName::Cpu).unwrap();
            let rollout = trainer.play(&trainer.normaliser.scaling()).unwrap();
            assert!(rollout.tally.rounds > 4);
            rollout.hindsight_labels.unwrap().0
        });
        assert!(by_round == by_battle, "{} labels of {}", by_round.sum(), by_battle.sum());
    }
}
