//! Attention over the waves of the battle. Each head weighs the past waves, and draws where they ended.
//!
//! A head is a nearest-neighbour model whose metric was learned. The heads of a group lie side by side in the lanes
//! of a vector, so that no sum is split across lanes, and every CPU gives the same bits.

use std::array::from_fn;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::learning::Scale;
use sidestep_core::duel::learning::math::{at_least, at_most, bounded, exp};
use sidestep_core::stored::Length;
use sidestep_core::validate;

use super::lesson::{Horizon, WaveLesson};
use crate::dodgers::forecast::curve::{BINS, BINS_PER_FACTOR, Curve, factor_of, middle_of};

/// The heads of a group. The first group recalls guess factors, and the second shares of the dodger's room.
pub const HEADS: usize = 8;
/// The numbers by which a head tells waves apart.
pub const KEY: usize = 8;
/// The waves that are remembered, which are those of about 35 rounds.
pub const MEMORY: usize = 1280;
/// A wave is drawn as a triangle that reaches this many bins to either side.
pub const SPREAD: usize = 4;

const _: () = assert!(SPREAD as f32 == 0.125 * BINS_PER_FACTOR);

/// A number for each head of a group.
type Each = [f32; HEADS];

/// What the encoder asks of a group, for one wave.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Heads {
    key: [Each; KEY],
    /// What is added to the logarithm of a wave's weight if its bullet was found, and if it ended late.
    found: Each,
    late: Each,
    /// The logarithm of what is taken from that for each wave that has ended since.
    forgetting: Each,
    /// The logarithm of the weight of nothing, so that a head with no like wave draws little.
    doubt: Each,
}

/// A wave that has ended.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Entry {
    /// For each group, its key and its place.
    groups: [([Each; KEY], f32); 2],
    is_found: bool,
}

/// The waves that have ended, the newest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Past {
    entries: VecDeque<Entry>,
}

validate!(Past: entries in Length(0..=MEMORY));

impl Past {
    pub const FOOTPRINT: usize = MEMORY * size_of::<Entry>();

    pub fn remember(&mut self, [first, second]: &[Heads; 2], lesson: &WaveLesson) {
        let groups = [(first.key, lesson.place.of_escape), (second.key, lesson.place.of_room)];
        self.entries.truncate(MEMORY - 1);
        self.entries.reserve_exact(MEMORY - self.entries.len());
        self.entries.push_front(Entry { groups, is_found: lesson.is_found });
    }

    /// The curve of each head, over the guess factors of a wave with this `scale`.
    #[inline(always)]
    pub fn recall(&self, heads: &[Heads; 2], scale: &Scale, horizon: Horizon) -> [[Curve; HEADS]; 2] {
        let (by_factor, by_room) = (self.attend(0, &heads[0], horizon), self.attend(1, &heads[1], horizon));
        let stretched: [Each; BINS] = from_fn(|bin| between(&by_room, scale.of_room(factor_of(bin))));
        [by_factor, stretched].map(|bins| from_fn(|head| Curve(from_fn(|bin| bins[bin][head]))))
    }

    /// The weighted mean of the waves' triangles, for each head of a `group`.
    #[inline(always)]
    fn attend(&self, group: usize, heads: &Heads, horizon: Horizon) -> [Each; BINS] {
        /// Nothing that is less counts, and this keeps clear of slow subnormal numbers.
        const LEAST: f32 = -50.0;
        /// The bins past each end, from which a triangle still reaches in.
        const MARGIN: usize = SPREAD + 1;

        let forgetting = heads.forgetting.map(|logarithm| exp(at_most(logarithm, 0.0)));
        let mut totals = heads.doubt.map(exp);
        let mut weights = [[0.0; HEADS]; BINS + 2 * MARGIN + 1];
        for (age, entry) in self.entries.iter().skip(horizon.unseen as usize).enumerate() {
            let (key, place) = &entry.groups[group];
            let (found, late) = (f32::from(entry.is_found), f32::from(age < horizon.late as usize));
            let mut scores: Each = from_fn(|head| {
                found * heads.found[head] + late * heads.late[head] - age as f32 * forgetting[head]
            });
            for (query, key) in heads.key.iter().zip(key) {
                scores = from_fn(|head| scores[head] - (query[head] - key[head]) * (query[head] - key[head]));
            }
            let weight: Each = from_fn(|head| exp(at_least(scores[head], LEAST)));
            // Each weight is shared between the two nearest bins, and all are blurred at once below.
            let place = bounded(middle_of(*place) + MARGIN as f32, 0.0, (BINS + 2 * MARGIN - 1) as f32);
            let (bin, share) = (place as usize, place - (place as usize) as f32);
            weights[bin] = from_fn(|head| weights[bin][head] + weight[head] * (1.0 - share));
            weights[bin + 1] = from_fn(|head| weights[bin + 1][head] + weight[head] * share);
            totals = from_fn(|head| totals[head] + weight[head]);
        }
        let mut heights = [[0.0; HEADS]; BINS];
        for (bin, heights) in heights.iter_mut().enumerate() {
            for (index, weights) in weights[bin + MARGIN - SPREAD..][..2 * SPREAD].iter().enumerate() {
                let height = 1.0 - index.abs_diff(SPREAD) as f32 / SPREAD as f32;
                *heights = from_fn(|head| heights[head] + height * weights[head]);
            }
            *heights = from_fn(|head| heights[head] / totals[head]);
        }
        heights
    }
}

/// The heights at `place`, which are taken to fall to 0 one bin past either end.
#[inline(always)]
fn between(bins: &[Each; BINS], place: f32) -> Each {
    let place = bounded(middle_of(place) + 1.0, 0.0, (BINS + 1) as f32);
    let (above, share) = (place as usize, place - (place as usize) as f32);
    let [low, high] = [above.wrapping_sub(1), above].map(|bin| bins.get(bin).unwrap_or(&[0.0; HEADS]));
    from_fn(|head| low[head] * (1.0 - share) + high[head] * share)
}
