//! The `pattern` gun: finds the target's recent moves in its past, and plays what followed forward.

use serde::{Deserialize, Serialize};

use super::trail::{Trail, log};
use super::votes::Votes;
use super::{Gun, Sight};
use crate::cpu::{difference, prefetch_end};
use crate::duel::Setup;
use crate::duel::learning::{Neighbour, nearest};
use crate::random::Stream;

/// The turns that it can hold.
const CAPACITY: usize = 4096;
/// Moves are compared in blocks of this many turns, each older block counting for half.
const BLOCK: usize = 16;
const LEAD_UP: usize = 4 * BLOCK;
const MATCHES: usize = 12;

/// The log, as a column for each thing that a search runs along.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pattern {
    speeds: Vec<u8>,
    /// Toward the gun or away from it, so that a move matches its mirror image.
    turns: Vec<u8>,
    trail: Trail<CAPACITY>,
}

impl Default for Pattern {
    fn default() -> Self {
        let (speeds, turns) = (Vec::with_capacity(CAPACITY), Vec::with_capacity(CAPACITY));
        Self { speeds, turns, trail: Trail::default() }
    }
}

impl Pattern {
    /// The past turns, by age, whose lead-up was most like the present's and which lie at least
    /// `flight` turns back.
    fn matches(&self, flight: usize) -> impl Iterator<Item = Neighbour> {
        let speeds = self.speeds.array_windows::<LEAD_UP>().rev();
        let lead_ups = speeds.zip(self.turns.array_windows::<BLOCK>().rev());
        let (now, turning) =
            lead_ups.clone().next().map_or(([0; LEAD_UP], [0; BLOCK]), |(now, turning)| (*now, *turning));
        let entries = lead_ups.enumerate().skip(flight).map(move |(age, (speeds, turns))| {
            let (then, blocks) = (speeds.as_chunks().0, now.as_chunks().0);
            let pair = |block: usize| (&then[block], &blocks[block]);
            let moves = difference([pair(0), pair(1), pair(2), (turns, &turning), pair(3)], [0, 1, 2, 3, 4]);
            // The very last speed matters most of all: it limits what can follow.
            let last = u32::from(speeds[LEAD_UP - 1].abs_diff(now[LEAD_UP - 1])) << 6;
            Neighbour { distance: moves + last, age: age as u32 }
        });
        nearest(entries, MATCHES)
    }
}

impl Gun for Pattern {
    const SEARCHES: bool = true;

    fn footprint(_: &Setup) -> usize {
        2 * CAPACITY + Trail::<CAPACITY>::FOOTPRINT
    }

    fn start_round(&mut self, _: &Setup) {
        self.trail.start_round();
    }

    #[inline]
    fn prefetch(&self, hops: usize) {
        if hops == 1 {
            prefetch_end(&self.speeds);
            prefetch_end(&self.turns);
            self.trail.prefetch();
        }
    }

    fn watch(&mut self, sight: &Sight<'_>) {
        let target = sight.target;
        log::<CAPACITY, _>(&mut self.speeds, (target.motion.velocity.abs() * 4.0 + 0.5) as u8);
        log::<CAPACITY, _>(&mut self.turns, (target.turn_rate * target.direction * 120.0 + 128.5) as u8);
        self.trail.record(sight);
    }

    fn aim(&mut self, sight: &Sight<'_>, _: &mut Stream) -> f64 {
        let (target, mut votes) = (sight.target, Votes::new(sight));
        for found in self.matches((target.distance / sight.speed) as usize + 1) {
            if let Some(offset) = self.trail.replay(sight, found.age as usize) {
                let distance = found.distance as f32 + 100.0;
                votes.add_offset(offset, 1.0 / (distance * distance));
            }
        }
        votes.winner()
    }
}
