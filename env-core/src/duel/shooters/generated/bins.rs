//! The way to aim that counts visits in bins, with a profile for each segment of the situations.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::features::{AimInput, Features};
use super::profile::{Learning, Visit};

/// The most bins of all tables together.
pub(super) const MOST_COUNTS: usize = 8192;
/// The most of one profile.
pub(super) const MOST_BINS: usize = 47;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Bins {
    /// Each divides the situations in its own way. Their profiles are added.
    pub tables: ArrayVec<Table, 3>,
    /// The bins of one profile.
    pub bins: usize,
    /// The share of a profile that is left after each visit to it.
    pub decay: f32,
    pub learning: Learning,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Table {
    pub cuts: ArrayVec<Cut, 5>,
}

/// A feature, cut into classes of equal width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cut {
    pub feature: u8,
    pub classes: u8,
}

impl Table {
    pub fn segments(&self) -> usize {
        self.cuts.iter().map(|cut| usize::from(cut.classes)).product()
    }

    fn segment(&self, features: &Features) -> usize {
        self.cuts.iter().fold(0, |segment, cut| {
            let classes = usize::from(cut.classes);
            segment * classes + usize::from(features[usize::from(cut.feature)]) * classes / 256
        })
    }
}

impl Bins {
    pub fn blank(&self) -> Vec<f32> {
        vec![0.0; self.bins * self.tables.iter().map(Table::segments).sum::<usize>()]
    }

    /// Where each table's profile for `features` lies among the counts.
    fn profiles(&self, features: &Features) -> impl Iterator<Item = Range<usize>> {
        let mut first_segment = 0;
        self.tables.iter().map(move |table| {
            let start = (first_segment + table.segment(features)) * self.bins;
            first_segment += table.segments();
            start..start + self.bins
        })
    }

    pub fn learn(&self, counts: &mut [f32], features: &Features, visit: Visit, worth: f32) {
        // A visit that counts for little also displaces little.
        let decay = 1.0 - (1.0 - self.decay) * worth.abs().min(1.0);
        for place in self.profiles(features) {
            let profile = &mut counts[place];
            // The tiny term keeps an unvisited bin from decaying into slow subnormal numbers.
            profile.iter_mut().for_each(|count| *count = decay * *count - 1e-20);
            self.learning.add(profile, visit, worth);
        }
    }

    /// The guess factor to fire at.
    pub fn aim(&self, counts: &[f32], input: &AimInput<'_>) -> f32 {
        let sum = &mut [0.0; MOST_BINS][..self.bins];
        for place in self.profiles(&input.note.features) {
            // Or a coarse table, whose profiles have had many more visits, would drown a fine one.
            let peak = counts[place.clone()].iter().fold(1.0, |peak: f32, &count| peak.max(count));
            for (sum, count) in sum.iter_mut().zip(&counts[place]) {
                *sum += 2.0 * count / peak;
            }
        }
        self.learning.best_factor(sum, input.history)
    }
}
