//! One of the `knn` gun's ways to aim: by the nearest past moments of the target's own driving,
//! played forward. A guess factor holds only at the distance and angle that it was seen from, but
//! a habit holds from anywhere.

use serde::{Deserialize, Serialize};

use super::Sight;
use super::votes::{Spread, Votes};
use crate::duel::Target;
use crate::duel::learning::trail::{Trail, log, speed_and_turn};
use crate::duel::learning::{Nearest, differences};
use crate::stored::Length;
use crate::validate;

const CAPACITY: usize = 512;
const NEIGHBOURS: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct Habits {
    /// The driving of each turn of `trail`.
    pub moments: Vec<Driving>,
    pub trail: Trail<CAPACITY>,
}

validate!(Habits: moments in Length(0..=CAPACITY));

/// Speed, turn rate and gear; the last speed and turn rate; the speed before that; for how long the
/// first three have held, and for how long they did the last time.
type Driving = [u8; 8];

impl Default for Habits {
    fn default() -> Self {
        Self { moments: Vec::with_capacity(CAPACITY), trail: Trail::default() }
    }
}

impl Habits {
    pub const FOOTPRINT: usize = size_of::<[Driving; CAPACITY]>() + Trail::<CAPACITY>::FOOTPRINT;

    pub fn start_round(&mut self) {
        self.trail.start_round();
    }

    #[inline]
    pub fn record(&mut self, target: &Target) {
        self.trail.record(target);
        let [speed, turn] = speed_and_turn(target);
        let gear = 6 * u8::from(self.trail.astern);
        let [last_speed, last_turn, last_gear, earlier_speed, _, _, held, held_before] =
            self.moments.last().copied().unwrap_or_default();
        // Passing the gun mirrors the turn rate, which is no change in the driving.
        let steady = (speed, turn.abs_diff(128), gear) == (last_speed, last_turn.abs_diff(128), last_gear);
        let (held, held_before) = match (steady, held) {
            (true, _) => (held.saturating_add(2), held_before),
            (false, 0) => (0, held_before),
            (false, _) => (0, held / 8),
        };
        let moment = [speed, turn, gear, last_speed, last_turn, earlier_speed, held, held_before];
        log::<CAPACITY, _>(&mut self.moments, moment);
    }

    /// The clockwise offset at which most of the nearest moments' futures end.
    #[inline(always)]
    pub fn aim(&self, sight: &Sight<'_>, spread: &Spread) -> f64 {
        let Some(now) = self.moments.last() else { return 0.0 };
        // What followed a later moment is not yet known for a whole flight.
        let flight = (sight.target.distance / sight.speed) as usize + 1;
        let known = self.moments.len().saturating_sub(flight);
        let mut nearest = Nearest::search(0..known, flight, NEIGHBOURS, |distances| {
            differences(&self.moments[..known], now, &mut distances[..known]);
        });
        nearest.sort();
        let mut votes = Votes::new(spread);
        self.trail.replay(
            &sight.percept.setup,
            sight.target,
            sight.speed,
            &nearest,
            1.0,
            |offset, weight| votes.add_offset(offset, weight),
        );
        votes.winner()
    }
}
