//! Situations as bytes, and the table of them that a search runs along.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64, u16x32};
use serde::{Deserialize, Serialize};

use super::BURST;
use super::math::to_byte;
use super::nearest::RUN;
use crate::cpu::{prefetch_ahead, prefetch_end, prefetch_first};

const TRAITS: usize = 16;

/// A situation as sixteen bytes, each scaled by how much it matters. The distance between two is the sum of their
/// bytes' differences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traits(pub(super) [u8; TRAITS]);

impl Traits {
    /// `values` are from 0 to 1, and `weights` from 0 to 255. Any past the sixteenth are dropped.
    #[inline(always)]
    pub fn new(values: impl IntoIterator<Item = f32>, weights: &[u8]) -> Self {
        let mut scaled = [0.0; TRAITS];
        for ((scaled, value), &weight) in scaled.iter_mut().zip(values).zip(weights) {
            *scaled = value * f32::from(weight);
        }
        let mut bytes = [0; TRAITS];
        for (byte, scaled) in bytes.iter_mut().zip(scaled) {
            *byte = to_byte(scaled + 0.5);
        }
        Self(bytes)
    }
}

/// Two traits of each entry of a run. They fill a line of the cache.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([[u8; 2]; RUN]);

const BLANK: Line = Line([[0; 2]; RUN]);

/// The traits of many entries.
///
/// A search waits mostly for memory, and many models use only a few traits. So the table leaves out each trait
/// that has been 0 in all entries so far. The others lie in pairs, since one instruction adds neighbouring bytes into
/// 16 bits: a [`Line`] yields a part of the distance for a whole run of entries, with no shuffling.
#[derive(Clone, Debug)]
pub(super) struct TraitTable {
    /// For each run in turn, a line for each pair of the kept traits.
    lines: Vec<Line>,
    /// The numbers of the traits, starting with those that are kept.
    order: [u8; TRAITS],
    kept: usize,
    /// All ones in the byte of each trait that is left out.
    left_out: u128,
}

impl TraitTable {
    /// An empty table, with room for `capacity` entries.
    pub fn new(capacity: usize) -> Self {
        Self {
            lines: Vec::with_capacity(Self::footprint(capacity) / size_of::<Line>()),
            order: std::array::from_fn(|number| number as u8),
            kept: 0,
            left_out: u128::MAX,
        }
    }

    pub const fn footprint(capacity: usize) -> usize {
        capacity.next_multiple_of(RUN) * size_of::<Traits>()
    }

    /// The lines of each run.
    #[inline(always)]
    fn pairs(&self) -> usize {
        self.kept.div_ceil(2)
    }

    /// The two bytes of `traits` that belong in the line `pair`.
    #[inline(always)]
    fn pair_of(&self, traits: &Traits, pair: usize) -> [u8; 2] {
        let byte = |rank: usize| traits.0[usize::from(self.order[rank % TRAITS]) % TRAITS];
        [byte(2 * pair), byte(2 * pair + 1)]
    }

    /// The entry at `place`.
    pub fn get(&self, place: usize) -> Traits {
        let mut traits = Traits::default();
        for (rank, &number) in self.order[..self.kept].iter().enumerate() {
            let line = &self.lines[place / RUN * self.pairs() + rank / 2];
            traits.0[usize::from(number)] = line.0[place % RUN][rank % 2];
        }
        traits
    }

    /// Writes the entry at `place`. The table has `count` entries with it.
    #[inline]
    pub fn set(&mut self, place: usize, traits: Traits, count: usize) {
        if u128::from_le_bytes(traits.0) & self.left_out != 0 {
            self.keep_all_of(traits, count);
        }
        let (pairs, first) = (self.pairs(), place / RUN * self.pairs());
        if self.lines.len() < first + pairs {
            self.lines.resize(first + pairs, BLANK);
        }
        for pair in 0..pairs {
            self.lines[first + pair].0[place % RUN] = self.pair_of(&traits, pair);
        }
    }

    /// Starts to bring into the cache what [`set`](Self::set) writes for `place`.
    #[inline]
    pub fn prefetch_entry(&self, place: usize) {
        let first = place / RUN * self.pairs();
        for line in first..self.lines.len().min(first + self.pairs()) {
            prefetch_end(&self.lines[..line]);
        }
    }

    /// Starts to bring into the cache the first lines that [`measure`](Self::measure) reads. That prefetches the rest.
    #[inline]
    pub fn prefetch_run(&self, run: usize) {
        prefetch_first::<BURST, _>(&self.lines[run * self.pairs()..]);
    }

    /// Makes room in `count` entries for each of `traits` that is not 0.
    #[cold]
    fn keep_all_of(&mut self, traits: Traits, count: usize) {
        let old_pairs = self.pairs();
        for rank in self.kept..TRAITS {
            let number = self.order[rank];
            if traits.0[usize::from(number)] != 0 {
                self.order.swap(self.kept, rank);
                self.kept += 1;
                self.left_out &= !(0xff << (8 * number));
            }
        }
        let (pairs, runs) = (self.pairs(), count.div_ceil(RUN));
        self.lines.resize(runs * pairs, BLANK);
        for run in (0..runs).rev() {
            self.lines.copy_within(run * old_pairs..(run + 1) * old_pairs, run * pairs);
            self.lines[run * pairs + old_pairs..(run + 1) * pairs].fill(BLANK);
        }
    }

    /// Writes the distances from `query` to the entries at `places`, from the start of one run to the end of another.
    #[inline]
    pub fn measure(&self, query: &Traits, places: Range<usize>, distances: &mut [u16]) {
        if !places.is_empty() {
            self.measure_runs(
                query,
                places.start / RUN,
                &mut distances.as_chunks_mut().0[..places.len().div_ceil(RUN)],
            );
        }
    }

    fn measure_runs(&self, query: &Traits, first_run: usize, distances: &mut [[u16; RUN]]) {
        let pairs = self.pairs();
        // A trait that is left out is 0 in every entry, and so adds the same to every distance.
        let left_out = (u128::from_le_bytes(query.0) & self.left_out).to_le_bytes();
        let common = left_out.into_iter().map(u16::from).sum();
        let kept = &Traits((u128::from_le_bytes(query.0) & !self.left_out).to_le_bytes());
        let mut wanted = [0; TRAITS / 2];
        for (pair, wanted) in wanted[..pairs].iter_mut().enumerate() {
            *wanted = u16::from_ne_bytes(self.pair_of(kept, pair));
        }

        // With the number of pairs known to the compiler, the query stays in registers.
        let lines = &self.lines[first_run * pairs..];
        dispatch!(super::level(), simd => match pairs {
            0 => distances.fill([common; RUN]),
            1 => measure::<_, 1>(simd, lines, &wanted, common, distances),
            2 => measure::<_, 2>(simd, lines, &wanted, common, distances),
            3 => measure::<_, 3>(simd, lines, &wanted, common, distances),
            4 => measure::<_, 4>(simd, lines, &wanted, common, distances),
            5 => measure::<_, 5>(simd, lines, &wanted, common, distances),
            6 => measure::<_, 6>(simd, lines, &wanted, common, distances),
            7 => measure::<_, 7>(simd, lines, &wanted, common, distances),
            _ => measure::<_, 8>(simd, lines, &wanted, common, distances),
        });
    }
}

/// Writes `common` plus the differences from the pairs that are `wanted`.
#[inline(always)]
fn measure<S: Simd, const PAIRS: usize>(
    simd: S,
    lines: &[Line],
    wanted: &[u16; TRAITS / 2],
    common: u16,
    distances: &mut [[u16; RUN]],
) {
    let mut queries = [u8x64::splat(simd, 0); PAIRS];
    for (query, &wanted) in queries.iter_mut().zip(wanted) {
        *query = u16x32::splat(simd, wanted).bitcast();
    }
    for (run, distances) in lines.as_chunks::<PAIRS>().0.iter().zip(distances) {
        let mut sums = u16x32::splat(simd, common);
        for (line, &query) in run.iter().zip(&queries) {
            prefetch_ahead::<BURST, _>(line);
            let bytes = u8x64::load_array_ref(simd, bytemuck::cast_ref(line));
            sums += (bytes.max(query) - bytes.min(query)).pairwise_widening_add();
        }
        sums.store_array(distances);
    }
}
