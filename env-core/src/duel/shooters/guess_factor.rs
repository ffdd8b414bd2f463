//! The `guess-factor` gun: counts where the target ends up, and fires at the commonest place.

use serde::{Deserialize, Serialize};

use super::{BuiltIn, Gun, Lesson, Sight};
use crate::config::Any;
use crate::duel::learning::VirtualWaves;
use crate::duel::rules::HALF_WIDTH;
use crate::duel::{Setup, Target};
use crate::random::Stream;
use crate::stored::{Checked, IN_FLIGHT, Length, field};
use crate::{check_fields, validate};

const BINS: usize = 25;
const MIDDLE: usize = BINS / 2;
const BIN_WIDTH: f64 = 0.7 / MIDDLE as f64;
/// Five classes each of distance, speed and previous speed.
const SEGMENTS: usize = 5 * 5 * 5;

crate::config! {
    /// What may follow its name.
    pub(crate) struct GuessFactorOptions {
        /// Keep the counts apart by the dodger's distance and speed.
        segments: bool = true, in Any;
        /// Learn from a wave on every turn, and not from real shots alone.
        virtual_waves: bool = true, in Any;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct GuessFactor {
    #[serde(default)]
    options: GuessFactorOptions,
    visits: Vec<[u16; BINS]>,
    /// Each wave carries its segment and the target's direction.
    pub waves: VirtualWaves<(u8, i8)>,
}

validate!(GuessFactor: visits in Length::exactly(SEGMENTS), waves in are_segmented);

/// Checks that the segment of each stored wave is an index into the counts.
fn are_segmented(waves: &VirtualWaves<(u8, i8)>) -> Checked {
    check_fields!(waves: waves in IN_FLIGHT)?;
    waves.waves.iter().try_for_each(|wave| field("segment", &usize::from(wave.note.0), 0..=SEGMENTS - 1))
}

impl GuessFactor {
    #[inline]
    fn segment(&self, target: &Target) -> u8 {
        let class = |value: f64, size: f64| ((value.abs() / size) as u8).min(4);
        let segment = 25 * class(target.distance, 180.0)
            + 5 * class(target.motion.velocity, 2.0)
            + class(target.previous_velocity, 2.0);
        if self.options.segments { segment } else { 0 }
    }
}

impl BuiltIn for GuessFactor {
    type Options = GuessFactorOptions;
    const LEARNS: bool = true;

    fn new(options: GuessFactorOptions) -> Self {
        Self { options, visits: vec![[0; BINS]; SEGMENTS], waves: VirtualWaves::default() }
    }

    fn footprint(setup: &Setup) -> usize {
        size_of::<[[u16; BINS]; SEGMENTS]>() + VirtualWaves::<(u8, i8)>::footprint(setup)
    }

    fn learn(&mut self, _: &Setup, lessons: &[Lesson]) {
        for Lesson { target, turn, speed, decisive, .. } in lessons {
            self.waves.break_on(target, *turn, HALF_WIDTH, |(segment, direction), offset| {
                count(&mut self.visits[usize::from(segment)], offset * f64::from(direction));
            });
            if self.options.virtual_waves || *decisive {
                let note = (self.segment(target), target.direction as i8);
                self.waves.send(target, *turn, *speed, note);
            }
        }
    }
}

/// Counts a visit at `offset`, which is positive the way that the target was going.
#[inline]
fn count(visits: &mut [u16; BINS], offset: f64) {
    let bin = ((offset / BIN_WIDTH + MIDDLE as f64 + 0.5) as usize).min(BINS - 1);
    // Only a battle many times the usual length fills a count.
    if visits[bin] == u16::MAX {
        *visits = visits.map(|count| count / 2);
    }
    visits[bin] += 1;
}

impl Gun for GuessFactor {
    fn start_round(&mut self, setup: &Setup) {
        self.waves.start_round(setup);
    }

    fn aim(&mut self, sight: &Sight<'_>, _: &mut Stream) -> f64 {
        let visits = &self.visits[usize::from(self.segment(sight.target))];
        // Ties go to the centre, then to the lowest.
        let ranked =
            |bin: usize| (u32::from(visits[bin]) << 6) + (u32::from(bin == MIDDLE) << 5) + (31 - bin as u32);
        let best = 31 - (0..BINS).map(ranked).fold(0, u32::max) % 32;
        (f64::from(best) - MIDDLE as f64) * BIN_WIDTH * sight.target.direction
    }
}
