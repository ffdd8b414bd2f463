//! One way to aim, of any kind, and what it has learned.

use serde::{Deserialize, Serialize};

use super::bins::Bins;
use super::features::{AimInput, Features, Note};
use super::mlp::{Layers, Mlp};
use super::neighbours::Neighbours;
use super::profile::{Learning, Visit};
use super::rule::Rule;
use crate::duel::Setup;
use crate::duel::learning::Memory;
use crate::duel::learning::pattern::{Likeness, Pattern, PatternOptions};
use crate::duel::rules::VELOCITIES;
use crate::duel::shooters::habits::Habits;
use crate::duel::shooters::votes::Spread;
use crate::duel::shooters::{BuiltIn, Gun, Lesson};
use crate::random::Stream;
use crate::stored::{Checked, field};

/// The most that one way keeps on the heap.
pub(super) const MOST_BYTES: usize = 32 * 1024;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Way {
    Rule(Rule),
    Bins(Bins),
    Neighbours(Neighbours),
    Network(Mlp),
    Pattern { likeness: Likeness, matches: usize },
    Habits,
}

/// What the [`Way`] of the same name has learned. The names are part of the stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Learned {
    /// The target's mean lateral speed.
    Rule(f64),
    Bins(Vec<f32>),
    Neighbours(Memory<Visit>),
    Network(Box<Layers>),
    Pattern(Pattern),
    Habits(Habits),
}

impl Way {
    pub fn blank(&self) -> Learned {
        match self {
            Self::Rule(_) => Learned::Rule(0.0),
            Self::Bins(bins) => Learned::Bins(bins.blank()),
            Self::Neighbours(neighbours) => Learned::Neighbours(Memory::new(neighbours.memory)),
            Self::Network(network) => Learned::Network(network.blank()),
            &Self::Pattern { matches, .. } => Learned::Pattern(Pattern::new(PatternOptions { matches })),
            Self::Habits => Learned::Habits(Habits::default()),
        }
    }

    /// What it makes of visits, if it learns from those.
    pub fn learning(&self) -> Option<&Learning> {
        match self {
            Self::Bins(Bins { learning, .. })
            | Self::Neighbours(Neighbours { learning, .. })
            | Self::Network(Mlp { learning, .. }) => Some(learning),
            Self::Rule(_) | Self::Pattern { .. } | Self::Habits => None,
        }
    }

    /// Takes in the target's driving.
    pub fn watch(&self, learned: &mut Learned, setup: &Setup, lessons: &[Lesson]) {
        match (self, learned) {
            (Self::Rule(rule), Learned::Rule(mean)) => rule.watch(mean, lessons),
            (_, Learned::Pattern(pattern)) => pattern.learn(setup, lessons),
            (_, Learned::Habits(habits)) => lessons.iter().for_each(|lesson| habits.record(&lesson.target)),
            _ => {}
        }
    }

    /// Takes in where the target was on a wave that was aimed amid these `features`.
    pub fn learn(&self, learned: &mut Learned, features: &Features, visit: Visit) {
        let worth = self.learning().map_or(0.0, |learning| learning.worth(visit.outcome));
        match (self, learned) {
            _ if worth == 0.0 => {}
            (Self::Bins(bins), Learned::Bins(counts)) => bins.learn(counts, features, visit, worth),
            (Self::Neighbours(way), Learned::Neighbours(visits)) => way.learn(visits, features, visit),
            (Self::Network(way), Learned::Network(layers)) => way.learn(layers, features, visit, worth),
            _ => {}
        }
    }

    /// The clockwise offset to fire at.
    #[inline(always)]
    pub fn aim(&self, learned: &Learned, input: &AimInput<'_>, rng: &mut Stream) -> f64 {
        let AimInput { sight, note: Note { escape, .. }, .. } = input;
        match (self, learned) {
            (Self::Rule(rule), &Learned::Rule(mean)) => rule.aim(mean, input),
            (Self::Bins(bins), Learned::Bins(counts)) => escape.offset(bins.aim(counts, input)),
            (Self::Neighbours(way), Learned::Neighbours(visits)) => {
                escape.offset(way.aim(visits, input, rng))
            }
            (Self::Network(way), Learned::Network(layers)) => escape.offset(way.aim(layers, input)),
            (Self::Pattern { likeness, .. }, Learned::Pattern(pattern)) => pattern.aim_by(likeness, sight),
            (Self::Habits, Learned::Habits(habits)) => habits.aim(sight, &Spread::new(sight)),
            _ => unreachable!("a way is made with its memory, and a stored one is checked against it"),
        }
    }
}

impl Learned {
    pub(super) fn start_round(&mut self, setup: &Setup) {
        match self {
            Self::Pattern(pattern) => pattern.start_round(setup),
            Self::Habits(habits) => habits.start_round(),
            Self::Rule(_) | Self::Bins(_) | Self::Neighbours(_) | Self::Network(_) => {}
        }
    }

    /// Starts to bring into the cache what an aim reads first.
    #[inline]
    pub(super) fn prefetch_search(&self) {
        if let Self::Neighbours(visits) = self {
            visits.prefetch_search();
        }
    }

    /// Checks a stored one. Only a rule's mean goes into an aim as a number, and the rest chooses among bins.
    pub(super) fn check(&self) -> Checked {
        match self {
            Self::Rule(mean) => field("Rule", mean, VELOCITIES),
            _ => Ok(()),
        }
    }

    /// Its kind, and the size that its way gave it.
    pub(super) fn shape(&self) -> (std::mem::Discriminant<Self>, usize) {
        let size = match self {
            Self::Bins(counts) => counts.len(),
            Self::Neighbours(visits) => visits.capacity,
            Self::Pattern(pattern) => pattern.options.matches,
            Self::Rule(_) | Self::Network(_) | Self::Habits(_) => 0,
        };
        (std::mem::discriminant(self), size)
    }
}
