//! Pattern matching: finds the target's recent moves in its past, and plays what followed forward.

use serde::{Deserialize, Serialize};

use super::trail::{Trail, log, speed_and_turn};
use super::{BLOCK, FARTHEST, Nearest, RUN, add_differences};
use crate::cpu::vectorised;
use crate::duel::{Setup, Target};
use crate::stored::{Every, Length};
use crate::validate;

/// The turns that it can hold.
const CAPACITY: usize = 4096;
/// Moves are compared over this many turns, each older block of them counting for less.
const LEAD_UP: usize = 4 * BLOCK;
/// The most that a stored speed may be, since the differences of speeds are summed in 16 bits.
const FASTEST: u8 = 40;

crate::config! {
    /// What may follow the name of the `pattern` gun.
    pub(crate) struct PatternOptions {
        /// How many past moments are played forward.
        matches: usize = 12, in 1..=64;
    }
}

/// How moves are compared. The differences must add up within 15 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Likeness {
    /// The turns that are searched.
    pub memory: usize,
    /// The weight of the speeds in each block of the lead-up, oldest first.
    pub speeds: [u16; LEAD_UP / BLOCK],
    /// The weight of the turn rates in the last block.
    pub turns: u16,
    /// The weight of the very last speed, which limits what can follow.
    pub last_speed: u16,
}

/// How the `pattern` gun compares moves.
pub(crate) const LIKENESS: Likeness =
    Likeness { memory: CAPACITY, speeds: [1, 2, 4, 16], turns: 8, last_speed: 64 };

/// The log, as a column for each thing that a search runs along.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Pattern {
    #[serde(default)]
    pub options: PatternOptions,
    pub speeds: Vec<u8>,
    pub turns: Vec<u8>,
    pub trail: Trail<CAPACITY>,
}

validate!(Pattern as gun:
    speeds in Length(0..=CAPACITY),
    speeds in Every(0..=FASTEST),
    turns in Length::exactly(gun.speeds.len()),
);

impl Default for Pattern {
    fn default() -> Self {
        Self::with(PatternOptions::default())
    }
}

impl Pattern {
    pub const FOOTPRINT: usize = 2 * CAPACITY + Trail::<CAPACITY>::FOOTPRINT;

    pub fn with(options: PatternOptions) -> Self {
        let [speeds, turns] = [(); 2].map(|()| Vec::with_capacity(CAPACITY));
        Self { options, speeds, turns, trail: Trail::default() }
    }

    /// Adds this turn's move.
    #[inline]
    pub fn record(&mut self, target: &Target) {
        let [speed, turn] = speed_and_turn(target);
        log::<CAPACITY, _>(&mut self.speeds, speed);
        log::<CAPACITY, _>(&mut self.turns, turn);
        self.trail.record(target);
    }

    /// Has each match `vote` as in [`Trail::replay`], and returns the matches.
    #[inline(always)]
    pub fn replay(
        &self,
        likeness: &Likeness,
        setup: &Setup,
        target: &Target,
        speed: f64,
        vote: impl FnMut(f64, f32),
    ) -> Nearest {
        let matches = self.matches(likeness, (target.distance / speed) as usize + 1);
        self.trail.replay(setup, target, speed, &matches, 100.0, vote);
        matches
    }

    /// The past turns, by age, whose lead-up was most like the present's and which lie at least
    /// `flight` turns back.
    fn matches(&self, likeness: &Likeness, flight: usize) -> Nearest {
        let length = self.speeds.len().min(likeness.memory);
        let first = self.speeds.len() - length;
        let (speeds, turns) = (&self.speeds[first..], &self.turns[first..]);
        // A place is where a lead-up starts, and the present's is the last.
        let now = length.saturating_sub(LEAD_UP);
        let places = (length + 1).saturating_sub(LEAD_UP + flight);
        let mut nearest = Nearest::search(0..places, flight, self.options.matches, |distances| {
            let runs = &mut distances.as_chunks_mut().0[..places.div_ceil(RUN)];
            runs.fill([0; RUN]);
            let blocks =
                likeness.speeds.into_iter().enumerate().map(|(block, weight)| (speeds, block, weight));
            let blocks = blocks.chain([(turns, LEAD_UP / BLOCK - 1, likeness.turns)]);
            for (log, block, weight) in blocks.filter(|&(.., weight)| weight > 0) {
                let log = &log[block * BLOCK..];
                add_differences(runs, log, &log[now..].as_chunks().0[0], weight);
            }
            vectorised(
                #[inline(always)]
                || add_last_speeds(&mut distances[..places], &speeds[LEAD_UP - 1..], likeness.last_speed),
            );
        });
        nearest.sort();
        nearest
    }
}

/// Adds how far each of `speeds` is from the last of them, times `weight`.
#[inline(always)]
fn add_last_speeds(distances: &mut [u16], speeds: &[u8], weight: u16) {
    let now = speeds[speeds.len() - 1];
    for (distance, then) in distances.iter_mut().zip(speeds) {
        *distance = (*distance + weight * u16::from(then.abs_diff(now))).min(FARTHEST);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::learning::Neighbour;
    use crate::random::Stream;

    #[test]
    fn the_matches_are_those_of_comparing_each_lead_up_in_turn() {
        let mut rng = Stream::default();
        for length in (0..100).chain([1000, CAPACITY]) {
            // With few values, many distances tie.
            let values = [2, 33][rng.below(2)];
            let [speeds, turns] = [(); 2].map(|()| (0..length).map(|_| rng.below(values) as u8).collect());
            let (gun, flight) = (Pattern { speeds, turns, ..Pattern::default() }, 1 + rng.below(9));

            let apart = |log: &[u8], age: usize, back: usize| {
                u32::from(log[length - 1 - back].abs_diff(log[length - 1 - back - age]))
            };
            let distance = |age| {
                let speeds =
                    (0..LEAD_UP).map(|back| [16, 4, 2, 1][back / BLOCK] * apart(&gun.speeds, age, back));
                let turns = (0..BLOCK).map(|back| 8 * apart(&gun.turns, age, back));
                speeds.chain(turns).sum::<u32>() + 64 * apart(&gun.speeds, age, 0)
            };
            let ages = (flight..length).filter(|age| age + LEAD_UP <= length);
            let mut expected: Vec<_> =
                ages.map(|age| Neighbour { distance: distance(age), age: age as u32 }).collect();
            expected.sort_by_key(|found| found.distance);
            expected.truncate(gun.options.matches);
            assert_eq!(gun.matches(&LIKENESS, flight).iter().collect::<Vec<_>>(), expected);
        }
    }
}
