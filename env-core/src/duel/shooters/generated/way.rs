//! One way to aim, of any kind, and what it has learned.

use serde::{Deserialize, Serialize};

use super::Recipe;
use super::bins::Bins;
use super::features::{Features, History};
use super::neighbours::Neighbours;
use super::network::{Layers, Network};
use super::profile::{Learning, Visit};
use super::rule::Rule;
use super::shots::Note;
use crate::duel::Setup;
use crate::duel::learning::Memory;
use crate::duel::shooters::habits::Habits;
use crate::duel::shooters::pattern::{Likeness, Pattern, PatternOptions};
use crate::duel::shooters::votes::Spread;
use crate::duel::shooters::{BuiltIn, Gun, Lesson, Sight};
use crate::random::Stream;

/// The most that one way keeps on the heap.
pub(super) const MOST_BYTES: usize = 32 * 1024;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Way {
    Rule(Rule),
    Bins(Bins),
    Neighbours(Neighbours),
    Network(Network),
    Pattern { likeness: Likeness, matches: usize },
    Habits,
}

/// Each variant goes with its namesake among the ways. The names are part of the stored format.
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

/// All that a way is shown as it aims.
pub(super) struct Moment<'a> {
    pub sight: &'a Sight<'a>,
    pub note: Note,
    pub history: &'a History,
    /// From −1 to 1, and the same until the shot is fired.
    pub luck: f64,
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
            | Self::Network(Network { learning, .. }) => Some(learning),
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
    pub fn aim(&self, learned: &Learned, moment: &Moment<'_>, dice: &mut Stream) -> f64 {
        let Moment { sight, note: Note { escape, .. }, .. } = moment;
        match (self, learned) {
            (Self::Rule(rule), &Learned::Rule(mean)) => rule.aim(mean, moment),
            (Self::Bins(bins), Learned::Bins(counts)) => escape.offset(bins.aim(counts, moment)),
            (Self::Neighbours(way), Learned::Neighbours(visits)) => {
                escape.offset(way.aim(visits, moment, dice))
            }
            (Self::Network(way), Learned::Network(layers)) => escape.offset(way.aim(layers, moment)),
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

    /// Its kind, and the size that its way gave it.
    fn shape(&self) -> (std::mem::Discriminant<Self>, usize) {
        let size = match self {
            Self::Bins(counts) => counts.len(),
            Self::Neighbours(visits) => visits.capacity,
            Self::Pattern(pattern) => pattern.options.matches,
            Self::Rule(_) | Self::Network(_) | Self::Habits(_) => 0,
        };
        (std::mem::discriminant(self), size)
    }
}

impl Recipe {
    /// Whether its ways could have `learned` this.
    pub(crate) fn fits(&self, learned: &[Learned]) -> bool {
        self.ways.iter().map(|way| way.blank().shape()).eq(learned.iter().map(Learned::shape))
    }
}
