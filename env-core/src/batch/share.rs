//! A run of a batch's neighbouring groups: how it is shared between threads, and kept in the cache.

use super::group::{Group, Members, Step};
use crate::{Game, Watcher};

/// It can be halved without allocating.
pub(super) struct Share<'a, G: Game, W> {
    pub groups: &'a mut [Group<G>],
    /// The rows of a group.
    pub lanes: usize,
    /// The floats in a row of `observations`.
    pub width: usize,
    pub rows: Members<'a, G, W>,
    pub observations: &'a mut [f32],
}

impl<G: Game, W: Watcher<G>> Share<'_, G, W> {
    /// Steps and observes each group, in runs of about `grain` rows or more.
    pub fn step(mut self, grain: usize, step: &Step<'_, G>) {
        if self.groups.len() > 1 && self.rows.envs.len() >= 2 * grain {
            let left = self.split_off(self.groups.len() / 2);
            rayon::join(|| left.step(grain, step), || self.step(grain, step));
            return;
        }
        // Thousands of environments do not fit the cache, and waiting for a block's state would take longer than its
        // turn. So each is fetched while those before it are stepped: itself, then what it points to, hop by hop.
        while !self.groups.is_empty() {
            let Share { groups, mut rows, observations, .. } = self.split_off(1);
            self.prefetch(1, 0);
            self.prefetch(0, 2);
            groups[0].step(step, &mut rows, self.rows.envs);
            self.prefetch(1, 1);
            self.prefetch(0, 3);
            groups[0].observe(rows.envs, observations, self.width);
        }
    }

    #[inline]
    fn prefetch(&self, index: usize, hops: usize) {
        if let Some(group) = self.groups.get(index) {
            let envs = &self.rows.envs[index * self.lanes..];
            group.prefetch(&envs[..self.lanes.min(envs.len())], hops);
        }
    }

    /// Takes away its first `groups`.
    #[inline]
    fn split_off(&mut self, groups: usize) -> Self {
        fn take<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            items.split_off_mut(..count).expect("a share has all its rows")
        }
        let (all, rows) = (self.rows.envs.len(), &mut self.rows);
        let count = (groups * self.lanes).min(all);
        let floats = count * self.width;
        let finals = floats.min(rows.finals.len());
        rows.first += count;
        Self {
            groups: take(&mut self.groups, groups),
            lanes: self.lanes,
            width: self.width,
            rows: Members {
                first: rows.first - count,
                envs: take(&mut rows.envs, count),
                watchers: take(&mut rows.watchers, count),
                outcomes: take(&mut rows.outcomes, count),
                finals: take(&mut rows.finals, finals),
            },
            observations: take(&mut self.observations, floats),
        }
    }
}
