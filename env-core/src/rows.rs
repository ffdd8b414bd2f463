//! A run of a batch's neighbouring rows: how it is shared between threads, and kept in the cache.

use ndarray::{ArrayViewMut2, Axis};

use crate::columns::LANES;
use crate::cpu::prefetch;
use crate::{Env, Game, Outcome};

/// It can be halved without allocating.
pub(crate) struct Rows<'a, G: Game, W> {
    /// The place in the batch of the first of them.
    pub first: usize,
    pub envs: &'a mut [Env<G>],
    pub watchers: &'a mut [W],
    pub outcomes: &'a mut [Outcome],
    /// Without columns, if none are wanted.
    pub observations: ArrayViewMut2<'a, f32>,
    pub finals: ArrayViewMut2<'a, f32>,
}

impl<G: Game, W: Send> Rows<'_, G, W> {
    /// Steps and observes each row, in runs of about `grain` or more. `step` is given the row's place in
    /// the batch, and where its outcome and its final observation go.
    pub fn step(
        mut self,
        grain: usize,
        step: &(impl Fn(usize, &mut Env<G>, &mut W, &mut Outcome, &mut [f32]) + Sync),
    ) {
        if self.envs.len() >= 2 * grain {
            let (left, right) = self.halve();
            rayon::join(|| left.step(grain, step), || right.step(grain, step));
            return;
        }
        let final_width = self.finals.ncols();
        let finals = floats(&mut self.finals);
        let mut later = self.envs;
        // A row is stepped as the observer asks for it, and so is observed while it is in the cache.
        let mut stepped =
            self.watchers.iter_mut().zip(self.outcomes).enumerate().map(|(row, (watcher, outcome))| {
                let env = later.split_off_first_mut().expect("a watcher has an environment");
                look_ahead_before(later);
                step(
                    self.first + row,
                    env,
                    watcher,
                    outcome,
                    &mut finals[row * final_width..][..final_width],
                );
                look_ahead_after(later);
                env.game()
            });
        G::observe_all(&mut stepped, floats(&mut self.observations));
        stepped.for_each(drop);
    }

    fn halve(self) -> (Self, Self) {
        let half = (self.envs.len() / 2).next_multiple_of(LANES);
        let envs = self.envs.split_at_mut(half);
        let watchers = self.watchers.split_at_mut(half);
        let outcomes = self.outcomes.split_at_mut(half);
        let observations = self.observations.split_at(Axis(0), half);
        let finals = self.finals.split_at(Axis(0), half);
        let rows = |first, envs, watchers, outcomes, observations, finals| Self {
            first,
            envs,
            watchers,
            outcomes,
            observations,
            finals,
        };
        (
            rows(self.first, envs.0, watchers.0, outcomes.0, observations.0, finals.0),
            rows(self.first + half, envs.1, watchers.1, outcomes.1, observations.1, finals.1),
        )
    }
}

/// Thousands of environments do not fit the cache, and waiting for one's state would take longer than
/// its turn. So each is fetched over the six rows before it: itself, then what it points to, hop by
/// hop, with a whole step for each hop to arrive. That is done in two bursts, as a CPU can wait for only
/// so many lines at once.
#[inline]
fn look_ahead_before<G: Game>(later: &[Env<G>]) {
    if let Some(fourth) = later.get(3) {
        fourth.game().prefetch(1);
    }
}

#[inline]
fn look_ahead_after<G: Game>(later: &[Env<G>]) {
    if let Some([next, second, .., sixth]) = later.first_chunk::<6>() {
        // The most urgent first.
        next.game().prefetch(3);
        second.game().prefetch(2);
        prefetch(sixth);
    }
}

pub(crate) fn floats<'a>(array: &'a mut ArrayViewMut2<'_, f32>) -> &'a mut [f32] {
    array.as_slice_mut().expect("observations are in standard layout")
}
