//! The `guess-factor` gun: counts where the target ends up, and fires at the commonest place.

use serde::{Deserialize, Serialize};

use super::{Gun, Sight};
use crate::duel::learning::VirtualWaves;
use crate::duel::rules::HALF_WIDTH;
use crate::duel::{Setup, Target};
use crate::random::Stream;

const BINS: usize = 25;
const MIDDLE: usize = BINS / 2;
const BIN_WIDTH: f64 = 0.7 / MIDDLE as f64;
/// Five classes each of distance, speed and previous speed.
const SEGMENTS: usize = 5 * 5 * 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct GuessFactor {
    visits: Vec<[u16; BINS]>,
    /// Each with its segment and the target's direction.
    waves: VirtualWaves<(u8, i8)>,
}

impl Default for GuessFactor {
    fn default() -> Self {
        Self { visits: vec![[0; BINS]; SEGMENTS], waves: VirtualWaves::default() }
    }
}

#[inline]
fn segment(target: &Target) -> u8 {
    let class = |value: f64, size: f64| ((value.abs() / size) as u8).min(4);
    25 * class(target.distance, 180.0)
        + 5 * class(target.motion.velocity, 2.0)
        + class(target.previous_velocity, 2.0)
}

impl Gun for GuessFactor {
    fn footprint(setup: &Setup) -> usize {
        size_of::<[[u16; BINS]; SEGMENTS]>() + VirtualWaves::<(u8, i8)>::footprint(setup)
    }

    fn start_round(&mut self, setup: &Setup) {
        self.waves.start_round(setup);
    }

    #[inline]
    fn prefetch(&self, hops: usize) {
        if hops == 1 {
            self.waves.prefetch();
        }
    }

    fn watch(&mut self, sight: &Sight<'_>) {
        self.waves.break_on(sight.target, sight.turn, HALF_WIDTH, |(segment, direction), offset| {
            let bin = (offset * f64::from(direction) / BIN_WIDTH + MIDDLE as f64 + 0.5) as usize;
            let (visits, bin) = (&mut self.visits[usize::from(segment)], bin.min(BINS - 1));
            // Only a battle many times the usual length fills a count.
            if visits[bin] == u16::MAX {
                *visits = visits.map(|count| count / 2);
            }
            visits[bin] += 1;
        });
        self.waves.send(
            sight.target,
            sight.turn,
            sight.speed,
            (segment(sight.target), sight.target.direction as i8),
        );
    }

    fn aim(&mut self, sight: &Sight<'_>, _: &mut Stream) -> f64 {
        let visits = &self.visits[usize::from(segment(sight.target))];
        // Ties go to the centre, then to the lowest.
        let ranked =
            |bin: usize| (u32::from(visits[bin]) << 6) + (u32::from(bin == MIDDLE) << 5) + (31 - bin as u32);
        let best = 31 - (0..BINS).map(ranked).fold(0, u32::max) % 32;
        (f64::from(best) - MIDDLE as f64) * BIN_WIDTH * sight.target.direction
    }
}
