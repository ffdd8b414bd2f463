//! A step that is played a turn at a time, so that guns which are outside can aim between its turns.
//!
//! It comes to the same bits as [`Batch::step`]. Each game is played alone, since its gun looks at it after every turn.

use ndarray::ArrayViewMut2;
use rayon::prelude::*;

use super::{Autoreset, Batch, BatchError, GRAIN};
use crate::{Action, Actions, Aim, Game, Outcome, Watcher};

/// A step that has begun. Its batch takes no other until it is finished, or every environment is reset.
#[derive(Debug)]
pub struct OpenStep {
    /// The action of each environment that has another turn to play.
    actions: Vec<Option<Action>>,
    turns_played: u32,
}

impl OpenStep {
    /// Whether each environment plays the coming turn.
    pub fn playing(&self) -> impl ExactSizeIterator<Item = bool> {
        self.actions.iter().map(Option::is_some)
    }
}

impl<G: Game, W: Watcher<G>> Batch<G, W> {
    /// Begins a step of `actions`. An environment whose episode is over spends it on starting the next.
    pub fn begin_step(&mut self, actions: Actions<'_>) -> Result<OpenStep, BatchError> {
        self.check_step(&actions)?;
        self.release_all();
        self.outcomes.fill(Outcome::default());
        let members = (&mut self.envs, &mut self.watchers, &mut self.outcomes).into_par_iter();
        let begun = members.enumerate().with_min_len(GRAIN).map(|(index, (env, watcher, outcome))| {
            if env.end().is_none() {
                return Some(actions.get(index));
            }
            env.restart(self.configs.of(index), watcher, outcome);
            None
        });
        Ok(OpenStep { actions: begun.collect(), turns_played: 0 })
    }

    /// Plays one turn wherever `step` has one left. There must be one of `aims` for each environment.
    pub fn play_turn(&mut self, step: &mut OpenStep, aims: &[Aim]) {
        step.turns_played += 1;
        let members = (&mut self.envs, &mut self.watchers, &mut self.outcomes, &mut step.actions);
        let members = members.into_par_iter().enumerate().with_min_len(GRAIN);
        members.for_each(|(index, (env, watcher, outcome, due))| {
            let Some(action) = *due else { return };
            env.hand_aim(aims[index]);
            let turn = env.play_turn(self.configs.of(index), env.game().command(action), watcher);
            *outcome = Outcome { reward: outcome.reward + turn.reward, ..turn };
            if env.ends_step(step.turns_played, outcome) {
                *due = None;
            }
        });
    }

    /// Ends the step once no environment is [playing](OpenStep::playing), and writes the observations that follow.
    pub fn finish_step(&mut self, observations: ArrayViewMut2<'_, f32>) {
        if self.autoreset == Autoreset::SameStep {
            let finals = self.finals.as_slice_mut().expect("it was made in standard layout");
            for (index, env) in self.envs.iter_mut().enumerate().filter(|(_, env)| env.end().is_some()) {
                env.game().observe(&mut finals[index * self.width..][..self.width]);
                env.restart(self.configs.of(index), &mut self.watchers[index], &mut self.outcomes[index]);
            }
        }
        self.observe(observations);
    }
}
