//! The models of a gun that remember: each lays on a wave what came of the past situations that were most like it.

use super::danger::{BINS, REACH, Table, normalise};
use crate::duel::Situation;
use crate::duel::learning::bumps::{Bumps, CURVES, Sketch, copy_by_curve};
use crate::duel::learning::math::at_least;
use crate::duel::learning::{Memory, Nearest, Search, Traits};

const BINS_PER_FACTOR: f32 = BINS as f32 / (2.0 * REACH as f32);
/// Where a head-on shot lies, in bins from the middle of the first.
const HEAD_ON: f32 = (BINS - 1) as f32 / 2.0;
/// The share of each model's danger that is spread evenly, so that one surprise cannot sink it.
const DOUBT: f32 = 0.1;

/// What a nearest-neighbour model learns from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// Where bullets were found.
    Bullets,
    /// Where the dodger was as real waves broke. This and the next make up the flattener.
    Visits,
    /// Where it would have been on a wave from any turn, which is what most guns learn from.
    Turns,
}

/// One nearest-neighbour model.
pub(super) struct Recipe {
    pub source: Source,
    /// For the traits of a `Situation`.
    pub weights: [u8; 10],
    pub capacity: usize,
    neighbours: usize,
    /// The difference in situation, and the age, at which a neighbour begins to count for less.
    near: f32,
    recent: f32,
    /// How far a neighbour's danger spreads, in guess factors.
    spread: f32,
    /// How often its curve is squared, up to twice, since a gun fires at its best guess and not in proportion.
    squarings: u32,
}

const ANY: [u8; 10] = [0; 10];
const SPEED: [u8; 10] = [0, 0, 60, 100, 0, 0, 0, 0, 0, 160];
const ALL: [u8; 10] = [110, 60, 60, 130, 120, 60, 60, 50, 80, 30];

#[rustfmt::skip]
pub(super) const RECIPES: [Recipe; CURVES] = [
    Recipe { source: Source::Bullets, weights: ANY,   capacity: 32,   neighbours: 32,  near: 1.0,  recent: 4.0,   spread: 0.12, squarings: 0 },
    Recipe { source: Source::Bullets, weights: SPEED, capacity: 256,  neighbours: 8,   near: 8.0,  recent: 4.0,   spread: 0.04, squarings: 0 },
    Recipe { source: Source::Bullets, weights: ALL,   capacity: 256,  neighbours: 8,   near: 20.0, recent: 30.0,  spread: 0.12, squarings: 0 },
    Recipe { source: Source::Visits,  weights: ALL,   capacity: 1536, neighbours: 32,  near: 20.0, recent: 1e6,   spread: 0.10, squarings: 1 },
    Recipe { source: Source::Visits,  weights: ALL,   capacity: 256,  neighbours: 24,  near: 60.0, recent: 50.0,  spread: 0.10, squarings: 1 },
    Recipe { source: Source::Turns,   weights: ALL,   capacity: 3072, neighbours: 24,  near: 20.0, recent: 1e6,   spread: 0.10, squarings: 1 },
    Recipe { source: Source::Turns,   weights: SPEED, capacity: 8192, neighbours: 128, near: 20.0, recent: 1e6,   spread: 0.10, squarings: 2 },
    Recipe { source: Source::Visits,  weights: [60, 0, 0, 60, 160, 160, 0, 0, 0, 0], capacity: 1024, neighbours: 64, near: 60.0, recent: 1e6, spread: 0.25, squarings: 0 },
];

/// Writes what each recipe makes of its memory, for a dodger in `situation` that goes round in `direction`.
#[inline(always)]
pub(super) fn recall(
    memories: &[Memory<f32>; CURVES],
    situation: Situation,
    direction: f32,
    searches: &mut [Search; CURVES],
    tables: &mut [Table; CURVES],
) {
    // With many environments, no memory is in the cache. So each step sends for what the next one reads.
    for (model, (recipe, memory)) in RECIPES.iter().zip(memories).enumerate() {
        if let Some(next) = memories.get(model + 1) {
            next.prefetch_search();
        }
        searches[model].run(memory, Traits::new(situation, &recipe.weights), recipe.neighbours);
        memory.prefetch_notes(&searches[model].nearest);
    }
    let (mut sketch, mut bumps) = (Sketch::<BINS>::default(), Bumps::default());
    for (model, (recipe, memory)) in RECIPES.iter().zip(memories).enumerate() {
        recipe.lay(memory, &searches[model].nearest, direction, &mut bumps);
        sketch.add(model, &bumps, recipe.spread * BINS_PER_FACTOR);
    }
    let bins = sketch.draw();
    sum_sharpened(bins);
    copy_by_curve(bins, tables.each_mut().map(|[_, sums @ ..]| sums));
    for table in tables {
        table[0] = 0.0;
        normalise(table, DOUBT);
    }
}

impl Recipe {
    /// Makes a bump of each of the `nearest` entries of `memory`.
    #[inline(always)]
    fn lay(&self, memory: &Memory<f32>, nearest: &Nearest, direction: f32, bumps: &mut Bumps) {
        bumps.count = nearest.iter().len();
        memory.copy_notes(nearest, &mut bumps.middles);
        for middle in &mut bumps.middles[..bumps.count] {
            *middle = *middle * (direction * BINS_PER_FACTOR) + HEAD_ON;
        }
        for (weight, neighbour) in bumps.weights.iter_mut().zip(nearest.iter()) {
            let unlike = 1.0 + neighbour.distance as f32 * (1.0 / self.near);
            let old = 1.0 + neighbour.age as f32 * (1.0 / self.recent);
            *weight = 1.0 / (unlike * unlike * old);
        }
    }
}

/// Squares each curve as often as its recipe says, and replaces it with its running sum.
#[inline(always)]
fn sum_sharpened(bins: &mut [[f32; CURVES]; BINS]) {
    // Every lane must do the same. So each height is multiplied by the greater of itself and a floor, which is 0
    // to square it and 1 to leave it.
    let (mut first_floors, mut second_floors) = ([0.0; CURVES], [0.0; CURVES]);
    for (curve, recipe) in RECIPES.iter().enumerate() {
        first_floors[curve] = f32::from(recipe.squarings < 1);
        second_floors[curve] = f32::from(recipe.squarings < 2);
    }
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
    use crate::duel::surf::danger::EVEN;
    use crate::random::Stream;

    /// One recipe's table, bin by bin and in double precision.
    fn plain_table(recipe: &Recipe, memory: &Memory<f32>, situation: Situation, direction: f32) -> Table {
        let mut bins = [0.0; BINS];
        for (neighbour, factor) in memory.nearest(Traits::new(situation, &recipe.weights), recipe.neighbours)
        {
            let unlike = 1.0 + f64::from(neighbour.distance) / f64::from(recipe.near);
            let old = 1.0 + f64::from(neighbour.age) / f64::from(recipe.recent);
            for (bin, height) in bins.iter_mut().enumerate() {
                let own_factor = ((bin as f64 + 0.5) / BINS as f64 * 2.0 - 1.0) * REACH;
                let apart = (own_factor - f64::from(factor * direction)).abs() / f64::from(recipe.spread);
                *height += (1.0 - apart).max(0.0) / (unlike * unlike * old);
            }
        }
        let bins = bins.map(|height| height.powi(1 << recipe.squarings));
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
        let mut memories = RECIPES.map(|recipe| Memory::new(recipe.capacity));
        for entries in 0..400 {
            let (situation, direction) = ([(); 10].map(|()| rng.uniform() as f32), [-1.0, 1.0][entries % 2]);
            let mut tables = [EVEN; CURVES];
            recall(&memories, situation, direction, &mut Default::default(), &mut tables);
            for (model, (recipe, memory)) in RECIPES.iter().zip(&mut memories).enumerate() {
                for (ours, plain) in
                    tables[model].iter().zip(plain_table(recipe, memory, situation, direction))
                {
                    assert!(
                        (ours - plain).abs() < 5e-4,
                        "{ours} against {plain}, of {entries} in model {model}"
                    );
                }
                memory.remember(Traits::new(situation, &recipe.weights), rng.between(-1.2, 1.2) as f32);
            }
        }
    }
}
