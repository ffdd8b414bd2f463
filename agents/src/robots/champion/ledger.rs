//! Whether the shield still pays.
//!
//! A round behind it brings 60 points and no more, so a few hits bring the share down to that of a fight. It gets no
//! second try: a gun that has learned of a moving robot no longer fires straight at a still one.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::rules::{START_ENERGY, bullet_damage};

/// The damage that it may take at first, and at most in a burst.
const FIRST: f64 = 20.0;
const MOST: f64 = 55.0;
/// And so much more for each round's worth of energy that the enemy fires.
const PER_ROUND: f64 = 10.0;
/// So many hits that a guess predicted are free, since they show which guess is right.
const LESSONS: u32 = 5;
/// What it costs to have stood still, if a whole round must be fought after all.
const FEE: f64 = 12.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ledger {
    /// The damage that the shield may still let through. Below 0 it is given up.
    credit: f64,
    lessons: u32,
}

impl Default for Ledger {
    fn default() -> Self {
        Self { credit: FIRST, lessons: 0 }
    }
}

impl Ledger {
    pub fn hear(&mut self, power: f64) {
        self.credit = (self.credit + PER_ROUND * power / START_ENERGY).min(MOST);
    }

    pub fn suffer(&mut self, power: f64, is_predicted: bool) {
        if is_predicted && self.lessons < LESSONS {
            self.lessons += 1;
        } else {
            self.credit -= bullet_damage(power);
        }
    }

    /// Gives up if it could not afford this bullet, while there is time to dodge.
    pub fn anticipate(&mut self, power: f64) {
        if bullet_damage(power) > self.credit {
            self.suffer(power, false);
        }
    }

    /// Books that an enemy with so much energy had to be fought.
    pub fn forfeit(&mut self, energy: f64) {
        self.credit -= FEE * energy / START_ENERGY;
    }

    pub fn pays(&self) -> bool {
        self.credit >= 0.0
    }
}
