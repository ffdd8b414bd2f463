//! A run of a batch's neighbouring groups: how it is shared between threads, and kept in the cache.

use super::group::{Group, Members, Step};
use crate::{Game, Outcome, Watcher};

/// So many blocks play their turns before the first is observed. The code of either half of a step fits the CPU's
/// quickest cache, as that of both does not.
const SWEEP: usize = 16;

/// It can be halved without allocating.
pub(super) struct Share<'a, G: Game, W> {
    pub groups: &'a mut [Group<G>],
    pub members: Members<'a, G, W>,
}

impl<G: Game, W: Watcher<G>> Share<'_, G, W> {
    /// Steps and observes each group, in runs of about `grain` environments or more.
    pub fn step(mut self, grain: usize, step: &Step<'_, G>) {
        if self.groups.len() > 1 && self.members.envs.len() >= 2 * grain {
            let left = self.split_off(self.groups.len() / 2, step);
            rayon::join(|| left.step(grain, step), || self.step(grain, step));
            return;
        }
        self.members.outcomes.fill(Outcome::default());
        let sweep = if self.groups.first().is_some_and(Group::has_block) { SWEEP } else { 1 };
        for first in (0..self.groups.len()).step_by(sweep) {
            let indices = first..(first + sweep).min(self.groups.len());
            // Thousands of environments do not fit the cache, and waiting for a block's state would take longer than
            // its turn. So each is fetched while those before it are played: itself, then what it points to, hop by hop.
            for index in indices.clone() {
                self.prefetch(index + 3, 0, step);
                self.prefetch(index + 2, 1, step);
                self.prefetch(index + 1, 2, step);
                self.prefetch(index, 3, step);
                self.groups[index].play(step, &mut self.members, index * step.lanes);
            }
            for index in indices {
                if let Some(next) = self.groups.get(index + 1) {
                    next.prefetch_ended(self.members.envs, (index + 1) * step.lanes);
                }
                self.groups[index].finish(step, &mut self.members, index * step.lanes);
            }
        }
    }

    #[inline(always)]
    fn prefetch(&self, index: usize, hops: usize, step: &Step<'_, G>) {
        if let Some(group) = self.groups.get(index) {
            group.prefetch(self.members.envs, index * step.lanes, hops);
        }
    }

    /// Takes away its first `groups`.
    fn split_off(&mut self, groups: usize, step: &Step<'_, G>) -> Self {
        fn take<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            items.split_off_mut(..count.min(items.len())).expect("that many are there")
        }
        let (members, count) = (&mut self.members, groups * step.lanes);
        members.first += count;
        Self {
            groups: take(&mut self.groups, groups),
            members: Members {
                first: members.first - count,
                envs: take(&mut members.envs, count),
                watchers: take(&mut members.watchers, count),
                outcomes: take(&mut members.outcomes, count),
                observations: take(&mut members.observations, count * step.width),
                finals: take(&mut members.finals, count * step.width),
            },
        }
    }
}
