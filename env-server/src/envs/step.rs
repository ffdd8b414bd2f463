//! A step of a batch, asked for by a message or on a board.

use ndarray::{ArrayView1, ArrayView2, ArrayViewMut2};
use sidestep_agents::Registry;
use sidestep_core::{Action, ActionSpace, Actions, Autoreset, BatchError};

use super::Envs;
use super::counts::Counts;
use crate::board::{InPlace, Room};
use crate::protocol::{Array, Refusal, Reply, Request};
use crate::spaces::observations;

/// Room in a reply for one row's reward, flags and counts.
const OUTCOME_ROOM: usize = 128;

impl<G: Registry> Envs<G> {
    pub(super) fn step(&mut self, request: &Request) -> Result<Reply, Refusal> {
        let (count, width) = (self.len(), self.batch.width());
        let mut stepped: Result<(), BatchError> = Ok(());
        let observations = request.with_actions(self.batch.action_space(), count, |actions| {
            observations(count, width, |out| stepped = self.batch.step(actions, out))
        })?;
        stepped?;
        Ok(self.outcomes(Reply::default().with([observations]), Counts::in_header))
    }

    /// `reply`, with all that the last step came to but its observations. `tell` adds counts to it.
    fn outcomes(&mut self, reply: Reply, tell: impl Fn(&Counts, Reply) -> Reply) -> Reply {
        let outcomes = self.batch.outcomes();
        let outcomes = outcomes.as_slice().expect("outcomes are contiguous");
        let mut reply = reply.with([
            Array::of("rewards", outcomes.iter().map(|outcome| outcome.reward)),
            Array::flags("terminated", outcomes.iter().map(|outcome| outcome.terminated)),
            Array::flags("truncated", outcomes.iter().map(|outcome| outcome.truncated)),
        ]);
        let mut ended: Vec<_> = (0..outcomes.len()).filter(|&row| outcomes[row].round_ended).collect();
        if !ended.is_empty() {
            let rounds = ended.iter().map(|&row| (row, *self.batch.envs()[row].last_round()));
            reply = tell(&Counts::of_rounds(rounds), reply);
        }
        ended.retain(|&row| outcomes[row].terminated || outcomes[row].truncated);
        if self.batch.autoreset() == Autoreset::SameStep && !ended.is_empty() {
            reply =
                reply.with([self.final_observations(&ended)]).with(self.extras.finals(&self.batch, &ended));
        }
        reply.with(self.extras.present(&self.batch))
    }

    fn final_observations(&self, rows: &[usize]) -> Array {
        let finals = self.batch.final_observations();
        Array::filled("final_observations", &[rows.len(), self.batch.width()], |out: &mut [f32]| {
            let values = rows.iter().flat_map(|&row| finals.row(row));
            out.iter_mut().zip(values).for_each(|(out, value)| *out = *value);
        })
    }
}

impl<G: Registry> InPlace for Envs<G> {
    fn room(&self) -> Room {
        let action = match self.batch.action_space() {
            ActionSpace::Discrete(_) => size_of::<i64>(),
            ActionSpace::Continuous => size_of::<[f32; Action::AXES]>(),
        };
        let observation = self.batch.width() * size_of::<f32>();
        // Extras can come twice, and observations a second time, as those of an episode's end.
        let others = OUTCOME_ROOM + observation + 2 * self.extras.room();
        Room {
            actions: self.len() * action,
            observations: self.len() * observation,
            other_arrays: self.len() * others,
        }
    }

    fn step_in_place(&mut self, actions: &[u8], observations: &mut [f32]) -> Result<Reply, Refusal> {
        let count = self.len();
        let actions = match self.batch.action_space() {
            ActionSpace::Discrete(_) => Actions::Discrete(ArrayView1::from(bytemuck::cast_slice(actions))),
            ActionSpace::Continuous => {
                Actions::Continuous(ArrayView2::from(bytemuck::cast_slice::<_, [f32; Action::AXES]>(actions)))
            }
        };
        let observations = ArrayViewMut2::from_shape((count, self.batch.width()), observations);
        self.batch.step(actions, observations.map_err(Refusal::internal)?)?;
        Ok(self.outcomes(Reply::default(), |counts, reply| counts.in_arrays(count, reply)))
    }
}
