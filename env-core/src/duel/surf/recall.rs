//! The surfers' nearest-neighbour models. Each lays on a wave what came of the past situations that were most like it.

use super::danger::{BINS, REACH, Table, normalise};
use crate::duel::Situation;
use crate::duel::learning::Source::{Bullets, Turns, Visits};
use crate::duel::learning::bumps::{CURVES, Sketch, copy_by_curve};
use crate::duel::learning::math::at_least;
use crate::duel::learning::{Ensemble, Falloff, KnnModel, Neighbourhood, Query, Search, Traits};

const BINS_PER_FACTOR: f32 = BINS as f32 / (2.0 * REACH as f32);
/// Where a head-on shot lies, in bins from the middle of the first.
const HEAD_ON: f32 = (BINS - 1) as f32 / 2.0;
/// The share of each model's danger that is spread evenly, so that one surprise cannot sink it.
const DOUBT: f32 = 0.1;

const ANY: &[u8] = &[0; 10];
const SPEED: &[u8] = &[0, 0, 60, 100, 0, 0, 0, 0, 0, 160];
const WALLS: &[u8] = &[60, 0, 0, 60, 160, 160, 0, 0, 0, 0];
const ALL: &[u8] = &[110, 60, 60, 130, 120, 60, 60, 50, 80, 30];

/// The spreads are in guess factors. The models that do not learn from bullets make up the flattener.
#[rustfmt::skip]
pub(super) const KNN_MODELS: [KnnModel; CURVES] = [
    KnnModel { source: Bullets, weights: ANY,   capacity: 32,   neighbours: 32,  near: 1.0,  recent: 4.0,  spread: 0.12 },
    KnnModel { source: Bullets, weights: SPEED, capacity: 256,  neighbours: 8,   near: 8.0,  recent: 4.0,  spread: 0.04 },
    KnnModel { source: Bullets, weights: ALL,   capacity: 256,  neighbours: 8,   near: 20.0, recent: 30.0, spread: 0.12 },
    KnnModel { source: Visits,  weights: ALL,   capacity: 1536, neighbours: 32,  near: 20.0, recent: 1e6,  spread: 0.10 },
    KnnModel { source: Visits,  weights: ALL,   capacity: 256,  neighbours: 24,  near: 60.0, recent: 50.0, spread: 0.10 },
    KnnModel { source: Turns,   weights: ALL,   capacity: 3072, neighbours: 24,  near: 20.0, recent: 1e6,  spread: 0.10 },
    KnnModel { source: Turns,   weights: SPEED, capacity: 8192, neighbours: 128, near: 20.0, recent: 1e6,  spread: 0.10 },
    KnnModel { source: Visits,  weights: WALLS, capacity: 1024, neighbours: 64,  near: 60.0, recent: 1e6,  spread: 0.25 },
];
/// How often each model's curve is squared, up to twice, since a gun fires at its best guess and not in proportion.
const SQUARINGS: [u32; CURVES] = [0, 0, 0, 1, 1, 1, 2, 0];

/// The dodger's situation as it was aimed at.
#[derive(Clone, Copy, Debug)]
pub(super) struct AimedAt(pub Situation);

impl Query for AimedAt {
    /// A guess factor.
    type Outcome = f32;
    const MODELS: &[KnnModel] = &KNN_MODELS;
    const FALLOFF: Falloff = Falloff::Square;

    #[inline(always)]
    fn traits(&self, model: &KnnModel) -> Traits {
        // With the length known to the compiler, this runs on vectors.
        Traits::new(self.0, &model.weights[..self.0.len()])
    }
}

pub(super) type Memories = Ensemble<AimedAt, CURVES>;

/// Writes each model's table, for a dodger in `situation` that goes round in `direction`.
#[inline(always)]
pub(super) fn recall(
    memories: &Memories,
    situation: AimedAt,
    direction: f32,
    searches: &mut [Search; CURVES],
    tables: &mut [Table; CURVES],
) {
    memories.search_all(&situation, searches);
    let (mut sketch, mut neighbours) = (Sketch::<BINS>::default(), Neighbourhood::default());
    let bin = |factor: f32| factor * (direction * BINS_PER_FACTOR) + HEAD_ON;
    for (index, model) in KNN_MODELS.iter().enumerate() {
        memories.weigh(index, &searches[index].nearest, &mut neighbours);
        sketch.add(index, &neighbours, model.spread * BINS_PER_FACTOR, bin);
    }
    let bins = sketch.draw();
    sum_sharpened(bins);
    copy_by_curve(bins, tables.each_mut().map(|[_, sums @ ..]| sums));
    for table in tables {
        table[0] = 0.0;
        normalise(table, DOUBT);
    }
}

/// Squares each curve as often as [`SQUARINGS`] says, and replaces it with its running sum.
#[inline(always)]
fn sum_sharpened(bins: &mut [[f32; CURVES]; BINS]) {
    // Every lane must do the same. So each height is multiplied by the greater of itself and a floor, which is 0
    // to square it and 1 to leave it.
    let first_floors = SQUARINGS.map(|squarings| f32::from(squarings < 1));
    let second_floors = SQUARINGS.map(|squarings| f32::from(squarings < 2));
    let mut sums = [0.0; CURVES];
    for heights in bins {
        for curve in 0..CURVES {
            let height = heights[curve] * at_least(heights[curve], first_floors[curve]);
            sums[curve] += height * at_least(height, second_floors[curve]);
        }
        *heights = sums;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::learning::Memory;
    use crate::duel::surf::danger::EVEN;
    use crate::random::Stream;

    /// One model's table, bin by bin and in double precision.
    fn plain_table(index: usize, memory: &Memory<f32>, situation: AimedAt, direction: f32) -> Table {
        let (model, mut bins) = (&KNN_MODELS[index], [0.0; BINS]);
        for (neighbour, factor) in memory.nearest(situation.traits(model), model.neighbours) {
            let unlike = 1.0 + f64::from(neighbour.distance) / f64::from(model.near);
            let old = 1.0 + f64::from(neighbour.age) / f64::from(model.recent);
            for (bin, height) in bins.iter_mut().enumerate() {
                let own_factor = ((bin as f64 + 0.5) / BINS as f64 * 2.0 - 1.0) * REACH;
                let apart = (own_factor - f64::from(factor * direction)).abs() / f64::from(model.spread);
                *height += (1.0 - apart).max(0.0) / (unlike * unlike * old);
            }
        }
        let bins = bins.map(|height| height.powi(1 << SQUARINGS[index]));
        let total: f64 = bins.iter().sum();
        std::array::from_fn(|edge| {
            let below =
                if total > 0.0 { (bins[..edge].iter().sum::<f64>() / total) as f32 } else { EVEN[edge] };
            (1.0 - DOUBT) * below + DOUBT * EVEN[edge]
        })
    }

    #[test]
    fn the_tables_are_those_of_drawing_each_model_alone() {
        let mut rng = Stream::default();
        let mut memories = Memories::default();
        let mut plain_memories = KNN_MODELS.map(|model| Memory::new(model.capacity));
        for entries in 0..400 {
            let situation = AimedAt([(); 10].map(|()| rng.uniform() as f32));
            let (direction, mut tables) = ([-1.0, 1.0][entries % 2], [EVEN; CURVES]);
            recall(&memories, situation, direction, &mut Default::default(), &mut tables);
            for (index, memory) in plain_memories.iter().enumerate() {
                for (ours, plain) in
                    tables[index].iter().zip(plain_table(index, memory, situation, direction))
                {
                    assert!(
                        (ours - plain).abs() < 5e-4,
                        "{ours} against {plain}, of {entries} in model {index}"
                    );
                }
            }
            for source in [Bullets, Visits, Turns] {
                let factor = rng.between(-1.2, 1.2) as f32;
                memories.remember(source, &situation, factor);
                for (memory, model) in plain_memories.iter_mut().zip(&KNN_MODELS) {
                    if model.source == source {
                        memory.remember(situation.traits(model), factor);
                    }
                }
            }
        }
    }
}
