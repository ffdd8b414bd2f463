//! Plays a generated surfer. It searches as the built-in surfers do, but mostly over a cruder danger model.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::MAX_SPEED;
use sidestep_core::duel::surf::{Danger, Forecaster, Models, REACH, Surf};
use sidestep_core::duel::tracker::EndedWave;
use sidestep_core::duel::{Drive, Percept, Span, Wave};
use sidestep_core::stored::{Every, Length};
use sidestep_core::validate;

use super::recipe::{Bins, Surfing};
use crate::dodgers::search::{DIRECTION, Legs, Manoeuvre, true_surf};

pub(super) const BINS: usize = 32;
/// One row counts every wave, and each of at most 5 × 3 × 3 segments has another.
const ROWS: usize = 1 + 5 * 3 * 3;
/// What the row of all waves weighs beside a segment's own.
const GENERAL_WEIGHT: f32 = 0.2;
/// What it expects of a head-on shot before it has found any bullet, where a bullet counts 1.
const HEAD_ON_WEIGHT: f32 = 0.05;
/// Its slices of distance divide this range.
const FAR: f64 = 750.0;

/// A count for each guess factor from −[`REACH`] to [`REACH`].
type Row = [f32; BINS];

/// What a surfer remembers.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Surfer {
    pub surf: Surf,
    /// Its danger model, unless it counts in bins.
    models: Option<Box<Models>>,
    counts: Vec<Row>,
    plan: Manoeuvre,
    direction: i8,
}

validate!(Surfer: counts in Length::exactly(ROWS), counts in Every(Every(0.0..=1e12_f32)), direction in DIRECTION);

impl Surfer {
    pub fn new(surfing: &Surfing) -> Self {
        Self {
            surf: Surf::new(surfing.options.clone()),
            models: surfing.bins.is_none().then(|| Models::new(&surfing.options).into()),
            counts: vec![[0.0; BINS]; ROWS],
            plan: Manoeuvre::default(),
            direction: 0,
        }
    }

    pub fn decide(&mut self, surfing: &Surfing, percept: &Percept) -> Drive {
        let changed = match (surfing.bins, &mut self.models) {
            (Some(bins), _) => self.surf.update(percept, &mut Counter { bins, counts: &mut self.counts }),
            (None, Some(models)) => self.surf.update(percept, &mut **models),
            (None, None) => false,
        };
        if surfing.goes_to {
            self.plan.drive(&self.surf, percept, Legs::ToRest, changed)
        } else {
            true_surf(&self.surf, percept, &mut self.direction)
        }
    }
}

/// Forecasts by counts in bins.
struct Counter<'a> {
    bins: Bins,
    counts: &'a mut [Row],
}

impl Counter<'_> {
    /// The row of the segment that `wave` was aimed in.
    fn segment(&self, Wave { target, .. }: &Wave) -> usize {
        let speed_gain = target.motion.velocity.abs() - target.previous_velocity.abs();
        let shares =
            [target.lateral_speed().abs() / MAX_SPEED, target.distance / FAR, 0.5 + speed_gain / 2.0];
        let cut = |row, (share, slices): (f64, usize)| {
            row * slices + ((share * slices as f64) as usize).min(slices - 1)
        };
        1 + shares.into_iter().zip(self.bins.slices).fold(0, cut)
    }

    /// A count of 1 at the guess `factor`, spread over the bins around it.
    fn bump(&self, factor: f64) -> Row {
        let place = ((factor / REACH + 1.0) * BINS as f64 / 2.0 - 0.5) as f32;
        std::array::from_fn(|bin| {
            let gap = (bin as f32 - place) / self.bins.width;
            1.0 / (1.0 + gap * gap)
        })
    }

    fn count(&mut self, wave: &Wave, offset: f64, weight: f32) {
        let bump = self.bump(wave.guess_factor(offset));
        // A light count pushes out less of the past.
        let keep = 1.0 - weight * (1.0 - self.bins.keep);
        for row in [0, self.segment(wave)] {
            for (count, added) in self.counts[row].iter_mut().zip(bump) {
                *count = keep * *count + weight * added;
            }
        }
    }
}

impl Forecaster for Counter<'_> {
    fn forecast(&mut self, _: &Percept, wave: &Wave) -> Danger {
        let (own, general, head_on) = (&self.counts[self.segment(wave)], &self.counts[0], self.bump(0.0));
        let mut chances: Row = std::array::from_fn(|bin| {
            own[bin] + GENERAL_WEIGHT * general[bin] + HEAD_ON_WEIGHT * head_on[bin]
        });
        // Guess factors run the way that the dodger was going, and a danger runs clockwise.
        if wave.target.direction < 0.0 {
            chances.reverse();
        }
        Danger::of_chances(wave, &chances, 0.02)
    }

    fn learn(&mut self, _: &Percept, ended: &EndedWave, _: Option<Span>) {
        if let Some(offset) = ended.found {
            self.count(&ended.wave, offset, 1.0);
        } else if let Some(offset) = ended.wave.visit.filter(|_| self.bins.flattener > 0.0) {
            self.count(&ended.wave, offset, self.bins.flattener);
        }
    }
}
