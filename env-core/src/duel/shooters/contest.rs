//! Keeps the score between several ways to aim, by which would have hit on each real shot.

use serde::{Deserialize, Serialize};

use super::votes::HALF_PROFILE;
use super::{Lesson, Sight};
use crate::duel::Setup;
use crate::duel::learning::VirtualWaves;

/// How much of a score is usually left after each shot.
pub(super) const DECAY: f32 = 0.995;

/// `Aims` is an array with a float for each way to aim.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Contest<Aims> {
    scores: Aims,
    pub waves: VirtualWaves<Aims>,
}

impl<const N: usize> Contest<[f32; N]> {
    pub fn footprint(setup: &Setup) -> usize {
        VirtualWaves::<[f32; N]>::footprint(setup)
    }

    pub fn start_round(&mut self, setup: &Setup) {
        self.waves.start_round_of_shots(setup);
    }

    pub fn learn(&mut self, lessons: &[Lesson], decay: f32) {
        for Lesson { target, turn, .. } in lessons {
            self.waves.break_on(target, *turn, 0.0, |aims, offset| {
                for (score, aim) in self.scores.iter_mut().zip(aims) {
                    // Near misses count a little, which tells the aims apart in fewer shots.
                    let miss = (f64::from(aim) - offset) * target.distance / (1.5 * HALF_PROFILE);
                    *score = decay * *score + (1.0 - miss * miss).max(1e-9) as f32;
                }
            });
        }
    }

    /// The way that is doing best. Ties go to the first.
    pub fn leader(&self) -> usize {
        (0..N).fold(0, |best, way| if self.scores[way] > self.scores[best] { way } else { best })
    }

    /// Whether the aim of `way` matters now. Until a shot puts the ways to the test, the leader aims alone.
    pub fn asks(&self, sight: &Sight<'_>, way: usize) -> bool {
        sight.decisive || way == self.leader()
    }

    /// The leader's among these offsets. All are put to the test if a shot is to follow.
    pub fn enter(&mut self, sight: &Sight<'_>, aims: [f64; N]) -> f64 {
        if sight.decisive {
            self.waves.send(sight.target, sight.percept.turn, sight.speed, aims.map(|aim| aim as f32));
        }
        aims[self.leader()]
    }
}
