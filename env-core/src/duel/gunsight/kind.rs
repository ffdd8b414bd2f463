//! The gunsights that a config can choose from.

use super::Gunsight;
use super::log::Log;
use super::shot::{Outlook, Shot, ShotPlan};
use super::view::{GunView, WatchView};
use super::watch::Watch;
use crate::Hindsight;
use crate::duel::Setup;
use crate::fields::{Field, Fields};
use crate::random::Stream;

crate::names! {
    /// The values of `gunsight`.
    pub enum GunsightKind {
        /// It learns from the shots that were fired.
        Shots = "shots",
        /// It also learns from a wave on every turn, and aims later and more finely.
        Turns = "turns",
    }
}

impl GunsightKind {
    /// The floats of its observation.
    #[inline]
    pub const fn width(self) -> usize {
        match self {
            Self::Shots => GunView::LEN,
            Self::Turns => GunView::LEN + WatchView::LEN,
        }
    }

    /// Their names and bounds.
    pub fn fields(self) -> Vec<Field> {
        GunView::fields().into_iter().chain(WatchView::fields()).take(self.width()).collect()
    }

    /// The most by which a shot strays to either side, at the target's distance. That is too little to
    /// matter to a hit, and too much for an enemy that would shoot the bullet down.
    pub const fn tremor(self) -> f64 {
        match self {
            Self::Shots => 5.0,
            Self::Turns => 2.0,
        }
    }

    /// An upper bound on the bytes that it keeps.
    pub fn footprint(self, setup: &Setup) -> usize {
        let shots = setup.most_bullets().next_power_of_two() * 2 * size_of::<(Shot, ShotPlan, Hindsight)>();
        let watch = if self == Self::Turns { Watch::footprint(setup) } else { 0 };
        size_of::<(Gunsight, Outlook, ShotPlan, Stream)>() + Log::FOOTPRINT + shots + watch
    }
}
