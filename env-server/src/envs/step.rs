//! A step of a batch, asked for by a message or through the shared buffer.

use ndarray::{ArrayView1, ArrayView2, ArrayViewMut2};
use sidestep_agents::Registry;
use sidestep_core::{Action, ActionSpace, Actions, Autoreset, BatchError, Outcome, Tally};

use super::{Envs, context, counts};
use crate::protocol::{Array, Refusal, Reply, Request};
use crate::shared_buffer::{StepArrays, StepSizes};
use crate::spaces::observations;

/// Room in a reply for the counts of one environment's battle, which are text.
const COUNTS_ROOM: usize = 128;

impl<G: Registry> Envs<G> {
    pub(super) fn step(&mut self, request: &Request) -> Result<Reply, Refusal> {
        let (count, width) = (self.len(), self.batch.width());
        let mut stepped: Result<(), BatchError> = Ok(());
        let observations = request.with_actions(self.batch.action_space(), count, |actions| {
            observations(count, width, |out| stepped = self.batch.step(actions, out))
        })?;
        stepped?;
        Ok(self.stepped(observations))
    }

    /// The reply to the step that has just led to `observations`.
    pub(super) fn stepped(&mut self, observations: Array) -> Reply {
        let outcomes = self.outcomes();
        let reply = Reply::default().with([
            observations,
            Array::of("rewards", outcomes.iter().map(|outcome| outcome.reward)),
            Array::flags("terminated", outcomes.iter().map(|outcome| outcome.terminated)),
            Array::flags("truncated", outcomes.iter().map(|outcome| outcome.truncated)),
        ]);
        let ended = self.ended_rounds();
        let reply = counts::tell(reply, "rounds", self.rounds(&ended));
        self.with_info(reply, &ended)
    }

    fn outcomes(&self) -> &[Outcome] {
        self.batch.outcomes().to_slice().expect("outcomes are contiguous")
    }

    /// The environments in which the last step ended a round.
    fn ended_rounds(&self) -> Vec<usize> {
        let outcomes = self.outcomes().iter().enumerate();
        outcomes.filter(|(_, outcome)| outcome.round_ended).map(|(index, _)| index).collect()
    }

    /// The counts of the rounds that have `ended`, unless the context has them already.
    fn rounds(&self, ended: &[usize]) -> impl ExactSizeIterator<Item = (usize, Tally)> {
        let told = if self.tells_context { &[] } else { ended };
        told.iter().map(|&index| (index, *self.batch.last_round(index)))
    }

    /// `reply`, with all else that Gymnasium's `info` is to have of the last step. Often that is nothing.
    fn with_info(&mut self, mut reply: Reply, ended: &[usize]) -> Reply {
        let outcomes = self.outcomes();
        let is_over = |index: &usize| outcomes[*index].terminated || outcomes[*index].truncated;
        let over = ended.iter().copied().filter(is_over);
        if !self.tells_context {
            let battle = |index: usize| Some((index, self.batch.watchers()[index].context.ended_battle()?));
            reply = counts::tell(reply, "battles", over.clone().filter_map(battle));
        }
        if self.batch.autoreset() == Autoreset::SameStep && ended.iter().any(is_over) {
            reply = self.with_finals(reply, &over.collect::<Vec<_>>());
        }
        self.with_state(reply)
    }

    /// `reply`, with the last states of the episodes that a same-step reset has hidden at `indices`.
    fn with_finals(&self, reply: Reply, indices: &[usize]) -> Reply {
        let reply =
            reply.with([self.final_observations(indices)]).with(self.extras.finals(&self.batch, indices));
        if !self.tells_context {
            return reply;
        }
        reply.with(context::finals(indices.iter().map(|&index| &*self.batch.watchers()[index].context)))
    }

    fn final_observations(&self, indices: &[usize]) -> Array {
        let finals = self.batch.final_observations();
        Array::filled("final_observations", &[indices.len(), self.batch.width()], |out: &mut [f32]| {
            let values = indices.iter().flat_map(|&index| finals.row(index));
            out.iter_mut().zip(values).for_each(|(out, value)| *out = *value);
        })
    }

    pub(super) fn sizes(&self) -> StepSizes {
        let action = match self.batch.action_space() {
            ActionSpace::Discrete(_) => size_of::<i64>(),
            ActionSpace::Continuous => size_of::<[f32; Action::AXES]>(),
        };
        let observation = self.batch.width() * size_of::<f32>();
        // Extras can come twice, and observations a second time, as those of an episode's end.
        let context = if self.tells_context { context::ROOM } else { 0 };
        let others = COUNTS_ROOM + observation + 2 * (self.extras.room() + context);
        StepSizes {
            envs: self.len(),
            actions: self.len() * action,
            observations: self.len() * observation,
            other_arrays: self.len() * others + self.shared_frame_bytes().unwrap_or(0),
        }
    }

    pub(super) fn step_shared(&mut self, mut arrays: StepArrays<'_>) -> Result<Reply, Refusal> {
        let (count, actions) = (self.len(), arrays.actions);
        let actions = match self.batch.action_space() {
            ActionSpace::Discrete(_) => Actions::Discrete(ArrayView1::from(bytemuck::cast_slice(actions))),
            ActionSpace::Continuous => {
                Actions::Continuous(ArrayView2::from(bytemuck::cast_slice::<_, [f32; Action::AXES]>(actions)))
            }
        };
        let observations = ArrayViewMut2::from_shape((count, self.batch.width()), &mut *arrays.observations);
        self.batch.step(actions, observations.map_err(Refusal::internal)?)?;
        let ended = self.ended_rounds();
        arrays.write_outcomes(self.outcomes());
        arrays.write_rounds(self.rounds(&ended));
        let draws = arrays.take_wish_for_frames() && self.shared_frame_bytes().is_some();
        let frames = draws.then(|| self.all_frames()).transpose()?;
        Ok(self.with_info(Reply::default().with(frames), &ended))
    }
}
