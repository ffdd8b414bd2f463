//! The dodger as it was aimed at, and the nearest-neighbour models that the experts keep of such states.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::Situation;
use sidestep_core::duel::learning::Source::{Bullets, Turns, Visits};
use sidestep_core::duel::learning::{Falloff, KnnModel, Place, Query, Scale, Traits};

const ANY: &[u8] = &[0; 10];
const SPEED: &[u8] = &[0, 0, 60, 100, 0, 0, 0, 0, 0, 160];
const LATERAL: &[u8] = &[160, 0, 0, 100, 0, 0, 0, 0, 0, 0];
const MOTION: &[u8] = &[140, 80, 120, 60, 60, 0, 0, 0, 100, 0];
const WALLS: &[u8] = &[80, 0, 0, 60, 160, 100, 0, 0, 0, 0];
const TIMES: &[u8] = &[100, 0, 80, 40, 40, 0, 140, 140, 60, 0];
const ALL: &[u8] = &[110, 60, 60, 130, 120, 60, 60, 50, 80, 30];
/// Unlike the others, these weights are not for a situation, but for the lateral speeds of [`LAGS`] turns ago.
pub const PATTERN: &[u8] = &[90, 70, 60, 50, 50, 50, 45, 40, 40, 35, 30, 30, 25, 25, 20, 20];
pub const LAGS: [usize; 16] = [0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 28, 32, 36];

const AGELESS: f32 = 1e9;

/// The spreads are in guess factors. The shipped gate was trained on these models, so a change needs a new one.
#[rustfmt::skip]
pub const MODELS: [KnnModel; 16] = [
    KnnModel { source: Bullets, weights: ANY,     capacity: 16,   neighbours: 16,  near: 1.0,  recent: 1.5,     spread: 0.12 },
    KnnModel { source: Bullets, weights: SPEED,   capacity: 256,  neighbours: 6,   near: 4.0,  recent: 6.0,     spread: 0.08 },
    KnnModel { source: Bullets, weights: ALL,     capacity: 256,  neighbours: 6,   near: 10.0, recent: 30.0,    spread: 0.12 },
    KnnModel { source: Bullets, weights: LATERAL, capacity: 256,  neighbours: 20,  near: 20.0, recent: AGELESS, spread: 0.15 },
    KnnModel { source: Visits,  weights: ANY,     capacity: 12,   neighbours: 12,  near: 1.0,  recent: 1.5,     spread: 0.12 },
    KnnModel { source: Visits,  weights: ALL,     capacity: 2048, neighbours: 32,  near: 30.0, recent: AGELESS, spread: 0.12 },
    KnnModel { source: Visits,  weights: ALL,     capacity: 128,  neighbours: 12,  near: 40.0, recent: 30.0,    spread: 0.12 },
    KnnModel { source: Visits,  weights: LATERAL, capacity: 256,  neighbours: 32,  near: 30.0, recent: 20.0,    spread: 0.12 },
    KnnModel { source: Visits,  weights: WALLS,   capacity: 1024, neighbours: 48,  near: 60.0, recent: AGELESS, spread: 0.15 },
    KnnModel { source: Visits,  weights: MOTION,  capacity: 512,  neighbours: 8,   near: 20.0, recent: 200.0,   spread: 0.12 },
    KnnModel { source: Turns,   weights: ALL,     capacity: 8192, neighbours: 64,  near: 30.0, recent: AGELESS, spread: 0.12 },
    KnnModel { source: Turns,   weights: SPEED,   capacity: 8192, neighbours: 128, near: 30.0, recent: AGELESS, spread: 0.12 },
    KnnModel { source: Turns,   weights: MOTION,  capacity: 2048, neighbours: 32,  near: 30.0, recent: AGELESS, spread: 0.12 },
    KnnModel { source: Turns,   weights: TIMES,   capacity: 4096, neighbours: 32,  near: 30.0, recent: AGELESS, spread: 0.12 },
    KnnModel { source: Turns,   weights: LATERAL, capacity: 512,  neighbours: 64,  near: 40.0, recent: 150.0,   spread: 0.12 },
    KnnModel { source: Turns,   weights: PATTERN, capacity: 8192, neighbours: 8,   near: 10.0, recent: AGELESS, spread: 0.12 },
];

/// The dodger as it was aimed at.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DodgerState {
    pub situation: Situation,
    /// The lateral speeds that led up to it, weighted by [`PATTERN`].
    pub pattern: Traits,
    pub scale: Scale,
}

impl Query for DodgerState {
    type Outcome = Place;
    const MODELS: &[KnnModel] = &MODELS;
    const FALLOFF: Falloff = Falloff::Linear;

    #[inline]
    fn traits(&self, model: &KnnModel) -> Traits {
        if model.weights == PATTERN {
            self.pattern
        } else {
            Traits::new(self.situation, &model.weights[..ALL.len()])
        }
    }
}
