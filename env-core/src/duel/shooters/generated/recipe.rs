//! All that a seed decides about its gun, as a plain value.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::escape::Escape;
use super::way::{Learned, Way};
use crate::duel::{Setup, Sight, Target};
use crate::random::Stream;
use crate::stored::Checked;

/// The most ways to aim that one gun has.
pub(super) const MOST_WAYS: usize = 4;
/// The most of those that keep a memory.
pub(super) const MOST_LEARNERS: usize = 3;

crate::names! {
    /// The broad kinds of generated gun.
    pub enum GunKind {
        /// Follows a fixed rule.
        Simple = "simple",
        /// Counts visits in bins, by segment.
        Bins = "bins",
        /// Asks the nearest past situations.
        Neighbours = "neighbours",
        /// Plays pieces of the past forward.
        Pattern = "pattern",
        /// Trains a small network as it plays.
        Network = "network",
        /// Fires the best of several of the kinds above.
        Contest = "contest",
        /// A contest that is built as Robocode's strongest guns are.
        Expert = "expert",
    }
}

/// What the gun of one seed is made of. It is stored as that seed.
///
/// ```
/// use sidestep_core::duel::shooters::generated::Recipe;
///
/// let recipe = Recipe::of(7);
/// println!("{}: {}", recipe.kind(), recipe.description().join("\n"));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct Recipe {
    pub(super) seed: u64,
    pub(super) kind: GunKind,
    pub(super) ways: ArrayVec<Way, MOST_WAYS>,
    /// How much of each way's score is left after a shot.
    pub(super) score_decay: f32,
    /// The turns between waves that no bullet goes with, if any way learns from those.
    pub(super) wave_interval: Option<u32>,
    pub(super) precise_escape: bool,
    /// Whether a real shot's visit is every angle that would have hit, and not the target's centre.
    pub(super) exact_spans: bool,
    pub(super) viewpoint: Viewpoint,
    /// Added to every aim, in radians clockwise.
    pub(super) bias: f64,
    /// The deviation of every aim, in radians.
    pub(super) noise: f64,
}

/// The positions between which a gun takes the head-on line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Viewpoint {
    Present,
    /// From where the bullet will start, which is a turn on.
    Muzzle,
    /// To where the target was a turn ago.
    Stale,
}

impl Recipe {
    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Its kind.
    pub fn kind(&self) -> GunKind {
        self.kind
    }

    pub(super) fn escape(&self, setup: &Setup, target: &Target, speed: f64) -> Escape {
        if self.precise_escape { Escape::precise(setup, target, speed) } else { Escape::crude(target, speed) }
    }

    /// Checks that its ways could have `learned` this.
    pub(super) fn check_memory(&self, learned: &[Learned]) -> Checked {
        match self.ways.iter().map(|way| way.blank().shape()).eq(learned.iter().map(Learned::shape)) {
            true => Ok(()),
            false => Err(format!(" is not the memory of the gun whose seed is {}", self.seed)),
        }
    }

    /// How far one aim goes astray.
    pub(super) fn error(&self, rng: &mut Stream) -> f64 {
        if self.noise == 0.0 { self.bias } else { self.bias + self.noise * rng.normal() }
    }
}

impl From<u64> for Recipe {
    fn from(seed: u64) -> Self {
        Self::of(seed)
    }
}

impl From<Recipe> for u64 {
    fn from(recipe: Recipe) -> Self {
        recipe.seed
    }
}

impl Viewpoint {
    /// The offset of what the gun takes for head-on.
    pub fn head_on(self, sight: &Sight<'_>) -> f64 {
        let line = sight.target.motion.position - sight.target.gun;
        match self {
            Self::Present => 0.0,
            Self::Muzzle => line.angle_to(line - sight.percept.me.motion.step()),
            Self::Stale => line.angle_to(line - sight.target.motion.step()),
        }
    }
}
