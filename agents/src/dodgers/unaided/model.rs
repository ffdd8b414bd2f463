//! What `unaided` has learned of one gun.

use serde::{Deserialize, Serialize};
use sidestep_core::vectorised;

use super::attention::Past;
use super::evidence::Evidence;
use super::lesson::{AimedWave, Horizon, WaveLesson};
use super::networks::Networks;
use crate::dodgers::forecast::curve::BINS;

/// The networks, with what the waves of a battle have shown them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GunModel {
    #[serde(skip)]
    networks: Networks,
    past: Past,
    evidence: Evidence,
}

impl GunModel {
    /// One that has seen no wave.
    pub fn new(networks: Networks) -> Self {
        Self { networks, past: Past::default(), evidence: Evidence::default() }
    }

    /// The chance that the bullet of a wave is in each bin. `horizon` must have left no wave unseen.
    pub fn chances(&self, aimed: &AimedWave, horizon: Horizon) -> [f32; BINS] {
        let queries = self.networks.encode(aimed);
        vectorised(
            #[inline(always)]
            || self.networks.chances(aimed, &queries.curves(aimed, &self.past, horizon), &self.evidence),
        )
    }

    /// Takes in a wave that has ended. Its curves are drawn again as they were, which saves keeping them.
    pub fn learn(&mut self, lesson: &WaveLesson) {
        let queries = self.networks.encode(&lesson.aimed);
        vectorised(
            #[inline(always)]
            || {
                let curves = queries.curves(&lesson.aimed, &self.past, lesson.horizon);
                self.evidence.add(&queries.likelihoods(&curves), lesson);
            },
        );
        self.past.remember(&queries.heads, lesson);
    }
}
