//! The search for the few past moments that are most like the present.
//!
//! A heap or a partial sort would branch on every distance, and the CPU could predict none of it. But to count the
//! distances within some bar takes two vector instructions for a whole run of them. So the search first finds the
//! bar that lets just enough entries through, by bisection, and only then lists those entries.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i16x32, i32x16};

/// The most neighbours that a search can find.
pub const MOST_NEIGHBOURS: usize = 128;
/// The most entries that it can search, since an age is kept in 16 bits.
pub(super) const MOST_ENTRIES: usize = 1 << 16;
/// The entries that are handled at once.
pub(crate) const RUN: usize = 32;
/// The greatest distance. They are compared as signed numbers, which is all that AVX2 can do.
pub(crate) const FARTHEST: u16 = ABSENT as u16 - 1;
/// The distance of a place that holds no entry.
const ABSENT: i16 = i16::MAX;
/// The keys that are ranked at once. The list of them has this many to spare.
const SPARE: usize = 16;
/// The runs of distances that each thread has room for.
const KEPT_RUNS: usize = 8192 / RUN + 8;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Run([i16; RUN]);

thread_local! {
    /// To clear a place on the stack for every search would take longer than a small search does. Every thread has
    /// this, whether it searches or not, so it is only as large as the built-in memories need.
    static DISTANCES: RefCell<[Run; KEPT_RUNS]> = const { RefCell::new([Run([0; RUN]); KEPT_RUNS]) };
}

/// One of the nearest entries of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    /// How unlike the present it is.
    pub distance: u32,
    /// How many entries have been made since.
    pub age: u32,
}

/// What a search found: oldest first, until it is [sorted](Self::sort).
#[derive(Clone, Debug)]
pub struct Nearest {
    /// Each is a distance and then an age, and so they sort as numbers.
    keys: [i32; MOST_NEIGHBOURS + SPARE],
    count: usize,
}

impl Default for Nearest {
    #[inline(always)]
    fn default() -> Self {
        Self { keys: [0; _], count: 0 }
    }
}

impl Nearest {
    /// The `wanted` nearest of the entries at `places`, which lie oldest first and end with one of `least_age`.
    /// Ties go to the newer.
    ///
    /// `measure` writes each entry's distance at its place. It may write anything in the run's worth to either side.
    #[inline(always)]
    pub(crate) fn search(
        places: Range<usize>,
        least_age: usize,
        wanted: usize,
        measure: impl FnOnce(&mut [u16]),
    ) -> Self {
        let count = wanted.clamp(1, MOST_NEIGHBOURS).min(places.len());
        let mut nearest = Self { count, ..Self::default() };
        if count > 0 {
            DISTANCES.with_borrow_mut(|kept| {
                let needed = places.end / RUN + 4;
                let runs =
                    if needed <= KEPT_RUNS { &mut kept[..] } else { &mut vec![Run([0; RUN]); needed][..] };
                measure(bytemuck::cast_slice_mut(&mut runs[..=places.end.div_ceil(RUN)]));
                nearest.pick(runs, places, least_age);
            });
        }
        nearest
    }

    /// The neighbours.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Neighbour> {
        self.keys[..self.count].iter().map(|&key| neighbour(key))
    }

    /// The same, for a caller that cannot keep it borrowed.
    #[inline(always)]
    pub(super) fn into_neighbours(self) -> impl Iterator<Item = Neighbour> {
        (0..self.count).map(
            #[inline(always)]
            move |rank| neighbour(self.keys[rank]),
        )
    }

    /// Puts the nearest first, and of equals the newer.
    ///
    /// No two keys are equal, so each one's rank is the number of keys below it. Counting those compares every pair,
    /// but on vectors and without a branch, which for so few is faster than any sort.
    pub fn sort(&mut self) {
        let (keys, count) = (self.keys, self.count);
        dispatch!(super::level(), simd => {
            for (group, first) in keys.as_chunks::<SPARE>().0.iter().zip((0..count).step_by(SPARE)) {
                let own = i32x16::load_array_ref(simd, group);
                let mut ranks = i32x16::splat(simd, 0);
                for &other in &keys[..count] {
                    // A comparison that holds is −1.
                    ranks -= own.simd_gt(other).to_vector();
                }
                for (&key, rank) in group.iter().zip(ranks.to_array()).take(count - first) {
                    self.keys[rank as usize] = key;
                }
            }
        });
    }

    /// Takes in newer entries at these `distances`, oldest first. It must not have been sorted.
    #[inline]
    pub(super) fn admit(&mut self, distances: impl ExactSizeIterator<Item = u16>, wanted: usize) {
        let added = distances.len() as i32;
        self.keys[..self.count].iter_mut().for_each(|key| *key += added);
        let farthest = |keys: &[i32]| match keys.len() < wanted.clamp(1, MOST_NEIGHBOURS) {
            true => i32::MAX,
            false => keys.iter().copied().fold(0, i32::max),
        };
        let mut bar = farthest(&self.keys[..self.count]);
        for (distance, age) in distances.zip((0..added).rev()) {
            let key = i32::from(distance) << 16 | age;
            if key < bar {
                if let Some(ousted) = self.keys[..self.count].iter().position(|&key| key == bar) {
                    self.keys.copy_within(ousted + 1..self.count, ousted);
                    self.count -= 1;
                }
                self.keys[self.count] = key;
                self.count += 1;
                bar = farthest(&self.keys[..self.count]);
            }
        }
    }

    /// Fills in the keys, from the distances that lie in `runs` at `places`.
    fn pick(&mut self, runs: &mut [Run], places: Range<usize>, least_age: usize) {
        let runs = &mut runs[..places.end.div_ceil(2 * RUN) * 2];
        let distances: &mut [i16] = bytemuck::cast_slice_mut(runs);
        distances[..places.start].fill(ABSENT);
        distances[places.end..].fill(ABSENT);

        dispatch!(super::level(), simd => {
            let bar = Bar::lowest(simd, runs, places.len(), self.count);
            list_places(simd, runs, bar.distance, bar.within - self.count, &mut self.keys);
        });
        let distances: &[i16] = bytemuck::cast_slice(runs);
        let age_at_zero = (least_age + places.end - 1) as i32;
        for key in &mut self.keys[..self.count] {
            *key = i32::from(distances[*key as usize]) << 16 | (age_at_zero - *key);
        }
    }
}

#[inline(always)]
fn neighbour(key: i32) -> Neighbour {
    Neighbour { distance: key as u32 >> 16, age: key as u32 & 0xffff }
}

/// A distance, and how many entries lie within it.
#[derive(Clone, Copy)]
struct Bar {
    distance: i16,
    within: usize,
}

impl Bar {
    /// A bar that lets exactly `wanted` of the `entries` through, or else the lowest that lets more through.
    #[inline(always)]
    fn lowest<S: Simd>(simd: S, runs: &[Run], entries: usize, wanted: usize) -> Self {
        /// A long list is seen as a table of this width, in runs.
        const WIDTH: usize = 2 * MOST_NEIGHBOURS / RUN;

        if runs.len() <= 2 * WIDTH {
            let (least, most) = extremes(simd, runs);
            return Self { distance: most, within: entries }.lowered(simd, runs, wanted, least, ABSENT);
        }
        // If ten columns have a distance within some bar, then at least ten entries do, and seldom many more.
        // So most of the bisection is done on the least of each column, and only its last steps on the whole list.
        let mut minima = [Run([0; RUN]); WIDTH];
        for (column, minima) in minima.iter_mut().enumerate() {
            let mut least = i16x32::splat(simd, ABSENT);
            for run in runs[column..].iter().step_by(WIDTH) {
                least = least.min(i16x32::load_array_ref(simd, &run.0));
            }
            least.store_array(&mut minima.0);
        }
        let (least, most) = extremes(simd, &minima);
        let rough =
            Self { distance: most, within: WIDTH * RUN }.lowered(simd, &minima, wanted, least, ABSENT);
        let first_step = 1 + (rough.distance - least) / 8;
        Self::at(simd, runs, rough.distance).lowered(simd, runs, wanted, least, first_step)
    }

    #[inline(always)]
    fn at<S: Simd>(simd: S, runs: &[Run], distance: i16) -> Self {
        let mut counts = i16x32::splat(simd, 0);
        for run in runs {
            // A comparison that holds is −1.
            counts -= i16x32::load_array_ref(simd, &run.0).simd_lt(distance + 1).to_vector();
        }
        let (low, high) = counts.split();
        Self { distance, within: (low + high).pairwise_widening_add().reduce_sum() as usize }
    }

    /// Lowers it as far as `wanted` allows, which is not below `least`. It first tries one `step` down, and doubles
    /// that until halving what is left is the shorter step.
    #[inline(always)]
    fn lowered<S: Simd>(
        mut self,
        simd: S,
        runs: &[Run],
        wanted: usize,
        mut least: i16,
        mut step: i16,
    ) -> Self {
        while least < self.distance && self.within > wanted {
            let halfway = least + (self.distance - least) / 2;
            let trial = Self::at(simd, runs, halfway.max(self.distance - step));
            let is_enough = trial.within >= wanted;
            least = std::hint::select_unpredictable(is_enough, least, trial.distance + 1);
            self = std::hint::select_unpredictable(is_enough, trial, self);
            step = step.saturating_add(step);
        }
        self
    }
}

/// The least and the greatest distance of an entry.
#[inline(always)]
fn extremes<S: Simd>(simd: S, runs: &[Run]) -> (i16, i16) {
    let (mut least, mut past_most) = (i16x32::splat(simd, ABSENT), i16x32::splat(simd, 0));
    for run in runs {
        let distances = i16x32::load_array_ref(simd, &run.0);
        least = least.min(distances);
        // Adding 1 wraps `ABSENT` round to the least number of all.
        past_most = past_most.max(distances + 1);
    }
    (least.reduce_min(), past_most.reduce_max() - 1)
}

/// Lists the places within `bar`, but for the first `surplus` of those that lie right on it.
#[inline(always)]
fn list_places<S: Simd>(simd: S, runs: &[Run], bar: i16, mut surplus: usize, places: &mut [i32]) {
    let mut count = 0;
    for (pair, first) in runs.as_chunks::<2>().0.iter().zip((0..).step_by(2 * RUN)) {
        let mut taken = nearer_than(simd, pair, bar + 1);
        if surplus > 0 {
            let mut tied = taken & !nearer_than(simd, pair, bar);
            taken ^= tied;
            if let Some(rest) = surplus.checked_sub(tied.count_ones() as usize) {
                surplus = rest;
            } else {
                for _ in 0..std::mem::take(&mut surplus) {
                    tied &= tied - 1;
                }
                taken |= tied;
            }
        }
        // Places are written four at a time, whether so many are left or not, since their number cannot be predicted.
        let end = count + taken.count_ones() as usize;
        loop {
            for place in &mut places[count..count + 4] {
                *place = first + taken.trailing_zeros() as i32;
                taken &= taken.wrapping_sub(1);
            }
            count += 4;
            if taken == 0 {
                break;
            }
        }
        count = end;
    }
}

/// A bit for each place of two runs, which is set if its distance is less than `limit`.
#[inline(always)]
fn nearer_than<S: Simd>(simd: S, [low, high]: &[Run; 2], limit: i16) -> u64 {
    let (low, high) = (i16x32::load_array_ref(simd, &low.0), i16x32::load_array_ref(simd, &high.0));
    low.simd_lt(limit).narrow(high.simd_lt(limit)).to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn a_search_equals_sorting() {
        let mut rng = Stream::default();
        for case in 0..1000 {
            // With few values, many distances tie.
            let values = [1, 3, 200, usize::from(FARTHEST) + 1][rng.below(4)];
            let count =
                if case < 12 { MOST_ENTRIES } else { [rng.below(140), rng.below(3000)][rng.below(2)] };
            let distances: Vec<u16> = (0..count).map(|_| rng.below(values) as u16).collect();
            let (first, wanted) = (rng.below(RUN), 1 + rng.below(MOST_NEIGHBOURS));
            let mut nearest = Nearest::search(first..first + count, 0, wanted, |out| {
                out.fill(0);
                out[first..first + count].copy_from_slice(&distances);
            });

            let entries = distances.iter().rev().zip(0..);
            let mut sorted: Vec<_> =
                entries.map(|(&distance, age)| Neighbour { distance: distance.into(), age }).collect();
            sorted.sort_by_key(|entry| entry.distance);
            sorted.truncate(wanted);
            assert!(nearest.iter().is_sorted_by(|older, newer| older.age > newer.age));
            nearest.sort();
            assert_eq!(nearest.iter().collect::<Vec<_>>(), sorted);
        }
    }
}
