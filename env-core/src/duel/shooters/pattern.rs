//! The `pattern` gun: finds the target's recent moves in its past, and plays what followed forward.

use serde::{Deserialize, Serialize};

use super::trail::{Trail, log};
use super::votes::Votes;
use super::{Gun, Sight};
use crate::cpu::prefetch_end;
use crate::duel::Setup;
use crate::duel::learning::{Nearest, Neighbour, difference};
use crate::random::Stream;

/// The turns that it can hold.
const CAPACITY: usize = 4096;
/// Moves are compared in blocks of this many turns, each older block counting for half.
const BLOCK: usize = 16;
const BLOCKS: usize = 4;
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
    fn matches(&self, flight: usize) -> Nearest<MATCHES> {
        let (mut nearest, count) = (Nearest::new(MATCHES), self.speeds.len());
        if count <= BLOCK * BLOCKS + flight {
            return nearest;
        }
        let block = |column: &[u8], end: usize| *column[..end].last_chunk().expect("a whole block");
        let speeds: [_; BLOCKS] = std::array::from_fn(|back| block(&self.speeds, count - back * BLOCK));
        let turns = block(&self.turns, count);
        let latest = self.speeds[BLOCK * (BLOCKS - 1)..count - flight].array_windows::<BLOCK>();
        for (moves, age) in latest.rev().zip(flight..) {
            let mut distance = difference(moves, &speeds[0]) << BLOCKS;
            if distance < nearest.bar() {
                let end = count - age;
                distance += difference(&block(&self.turns, end), &turns) << (BLOCKS - 1);
                // The very last speed matters most of all: it limits what can follow.
                distance += u32::from(moves[BLOCK - 1].abs_diff(speeds[0][BLOCK - 1])) << (BLOCKS + 2);
                for (back, older) in speeds.iter().enumerate().skip(1) {
                    distance +=
                        difference(&block(&self.speeds, end - back * BLOCK), older) << (BLOCKS - 1 - back);
                }
                nearest.offer(Neighbour { distance, age: age as u32 });
            }
        }
        nearest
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
        for found in self.matches((target.distance / sight.speed) as usize + 1).found() {
            if let Some(offset) = self.trail.replay(sight, found.age as usize) {
                let distance = found.distance as f32 + 100.0;
                votes.add_offset(offset, 1.0 / (distance * distance));
            }
        }
        votes.winner()
    }
}
