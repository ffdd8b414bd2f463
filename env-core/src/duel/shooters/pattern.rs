//! The `pattern` gun: aims where most of the futures of its matches end.

use super::votes::{Spread, Votes};
use super::{BuiltIn, Gun, Lesson, Sight};
use crate::duel::Setup;
use crate::duel::learning::pattern::{LIKENESS, Likeness, Pattern, PatternOptions};
use crate::random::Stream;

impl Pattern {
    /// The clockwise offset to aim at, if moves are compared by `likeness`.
    #[inline(always)]
    pub(super) fn aim_by(&self, likeness: &Likeness, sight: &Sight<'_>) -> f64 {
        let spread = Spread::new(sight);
        let mut votes = Votes::new(&spread);
        self.replay(likeness, &sight.percept.setup, sight.target, sight.speed, |offset, weight| {
            votes.add_offset(offset, weight)
        });
        votes.winner()
    }
}

impl BuiltIn for Pattern {
    type Options = PatternOptions;
    const SEARCHES: bool = true;
    const LEARNS: bool = true;

    fn new(options: PatternOptions) -> Self {
        Self::with(options)
    }

    fn footprint(_: &Setup) -> usize {
        Self::FOOTPRINT
    }

    fn learn(&mut self, _: &Setup, lessons: &[Lesson]) {
        lessons.iter().for_each(|lesson| self.record(&lesson.target));
    }
}

impl Gun for Pattern {
    fn start_round(&mut self, _: &Setup) {
        self.trail.start_round();
    }

    #[inline(always)]
    fn aim(&mut self, sight: &Sight<'_>, _: &mut Stream) -> f64 {
        self.aim_by(&LIKENESS, sight)
    }
}
