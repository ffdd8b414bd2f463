//! A dodger's profile: where on the waves it was, and where it was hit.
//!
//! It is counted from the dodger's percepts, which the simulation and the real engine both yield.

use std::collections::BTreeMap;
use std::mem;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::{Percept, Setup, Target, Tracker};
use sidestep_core::{Env, Watcher};

use super::Record;

sidestep_core::names! {
    /// Some of the waves, chosen by how the dodger stood as each shot was aimed.
    #[derive(PartialOrd, Ord)]
    pub enum Segment {
        /// Every wave.
        All = "all",
        /// It was nearer to the gun than [`CLOSE`](Self::CLOSE).
        Close = "close",
        /// It was neither close nor far.
        Middle = "middle",
        /// It was at least [`FAR`](Self::FAR) from the gun.
        Far = "far",
        /// Its centre was within [`WALL`](Self::WALL) of a wall.
        Wall = "wall",
        /// It had changed its way around the gun in the last [`REVERSAL`](Self::REVERSAL) turns.
        Reversal = "reversal",
    }
}

impl Segment {
    /// A distance.
    pub const CLOSE: f64 = 300.0;
    /// A distance.
    pub const FAR: f64 = 500.0;
    /// About as much as a robot needs to turn along a wall at top speed.
    pub const WALL: f64 = 100.0;
    /// About the turns from one shot to the next.
    pub const REVERSAL: f64 = 15.0;

    fn holds(self, setup: &Setup, target: &Target) -> bool {
        let (place, field) = (target.motion.position, setup.field);
        match self {
            Self::All => true,
            Self::Close => target.distance < Self::CLOSE,
            Self::Middle => (Self::CLOSE..Self::FAR).contains(&target.distance),
            Self::Far => target.distance >= Self::FAR,
            Self::Wall => place.x.min(field.x - place.x).min(place.y).min(field.y - place.y) < Self::WALL,
            Self::Reversal => target.since_reversal < Self::REVERSAL,
        }
    }
}

/// The waves that reached a dodger in some rounds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// How many rounds it counts.
    pub rounds: u64,
    /// The segments that have any wave.
    pub segments: BTreeMap<Segment, Histogram>,
}

/// Counts by the dodger's guess factor as each wave reached it, in even steps from −1 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// All the waves.
    pub waves: [u64; Histogram::BINS],
    /// Those of them whose bullets hit.
    pub hits: [u64; Histogram::BINS],
}

impl Histogram {
    /// A bin is then a tenth wide, which is about the width of a robot at a middle distance.
    pub const BINS: usize = 21;
    const HEAD_ON: f64 = (Self::BINS / 2) as f64;

    /// The guess factor in the middle of `bin`.
    pub fn guess_factor(bin: usize) -> f64 {
        bin as f64 / Self::HEAD_ON - 1.0
    }

    fn count(&mut self, guess_factor: f64, hit: bool) {
        let bin = ((guess_factor.clamp(-1.0, 1.0) + 1.0) * Self::HEAD_ON).round() as usize;
        self.waves[bin] += 1;
        self.hits[bin] += u64::from(hit);
    }
}

impl Profile {
    /// Adds the counts of `other`.
    pub fn add(&mut self, other: &Self) {
        self.rounds = self.rounds.saturating_add(other.rounds);
        for (&segment, theirs) in &other.segments {
            let ours = self.segments.entry(segment).or_default();
            for bin in 0..Histogram::BINS {
                ours.waves[bin] = ours.waves[bin].saturating_add(theirs.waves[bin]);
                ours.hits[bin] = ours.hits[bin].saturating_add(theirs.hits[bin]);
            }
        }
    }
}

/// The turn of a round's first hit in each segment.
pub type FirstHits = BTreeMap<Segment, u32>;

/// Counts the profile of one round after another.
#[derive(Default)]
pub struct Profiler {
    tracker: Tracker,
    profile: Profile,
    first_hits: FirstHits,
}

impl Profiler {
    /// Takes in the dodger's next percept.
    pub fn hear(&mut self, percept: &Percept) {
        self.tracker.update(percept);
        self.profile.rounds = 1;
        for ended in self.tracker.ended() {
            let wave = &ended.wave;
            // A bullet can hit the dodger's edge before its wave reaches the centre. One that is shot down does neither.
            let Some(offset) = wave.visit.or(ended.hit.then(|| wave.offset(percept.me.motion.position)))
            else {
                continue;
            };
            for &segment in Segment::ALL.iter().filter(|segment| segment.holds(&percept.setup, &wave.target))
            {
                self.profile.segments.entry(segment).or_default().count(wave.guess_factor(offset), ended.hit);
                if ended.hit {
                    self.first_hits.entry(segment).or_insert(percept.turn);
                }
            }
        }
    }

    /// What it has counted in the round that has just ended. A game without waves has no profile.
    pub(super) fn end_round(&mut self) -> (Option<Profile>, FirstHits) {
        let profile = mem::take(&mut self.profile);
        ((profile.rounds > 0).then_some(profile), mem::take(&mut self.first_hits))
    }
}

impl<G: Record> Watcher<G> for Profiler {
    fn see(&mut self, env: &Env<G>) {
        if let Some(percept) = env.game().dodger_percept() {
            self.hear(&percept);
        }
    }
}
