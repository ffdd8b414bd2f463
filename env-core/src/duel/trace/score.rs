//! Scores the shot detector against the shots that were really fired.

use std::ops::AddAssign;

use serde::Serialize;

use crate::duel::tracker::Detector;
use crate::duel::{Event, Percept};
use crate::lanes::{Lanes, One};

/// A power is heard rightly if it is this near.
const POWER_TOLERANCE: f64 = 1e-6;

/// The detector's errors, over the turns that lie between two consecutive scans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct DetectorScore {
    /// The shots fired in those turns.
    pub shots: u64,
    /// Those that were not heard.
    pub missed: u64,
    /// Shots that were heard but never fired.
    pub phantom: u64,
    /// Shots that were heard with another power.
    pub wrong_power: u64,
}

impl AddAssign for DetectorScore {
    fn add_assign(&mut self, other: Self) {
        self.shots += other.shots;
        self.missed += other.missed;
        self.phantom += other.phantom;
        self.wrong_power += other.wrong_power;
    }
}

/// Has each robot listen to the other through one round.
#[derive(Default)]
pub(super) struct Scorer {
    pub score: DetectorScore,
    detectors: [Detector; 2],
    scanned: [bool; 2],
}

impl Scorer {
    pub fn hear(&mut self, percepts: &[Percept; 2]) {
        for (robot, percept) in percepts.iter().enumerate() {
            let mut heard = None;
            self.detectors[robot].hear(&percept.into(), One::ALL, |_, shot| heard = Some(shot.power));
            let scanned_before = std::mem::replace(&mut self.scanned[robot], percept.scan.is_some());
            if !(scanned_before && self.scanned[robot]) {
                continue;
            }
            let fired = percepts[1 - robot].events.iter().find_map(|event| match event {
                Event::Fired { bullet } => Some(bullet.power),
                _ => None,
            });
            self.score.shots += u64::from(fired.is_some());
            match (fired, heard) {
                (Some(_), None) => self.score.missed += 1,
                (None, Some(_)) => self.score.phantom += 1,
                (Some(fired), Some(heard)) if (fired - heard).abs() > POWER_TOLERANCE => {
                    self.score.wrong_power += 1
                }
                _ => {}
            }
        }
    }
}
