//! The ways to aim that follow a fixed rule.

use std::f64::consts::TAU;

use super::features::AimInput;
use crate::duel::aiming;
use crate::duel::shooters::Lesson;
use crate::trig;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rule {
    HeadOn,
    /// Each of these three leads by a share of what it works out.
    Linear {
        lead: f64,
    },
    Circular {
        lead: f64,
    },
    WallBlind {
        lead: f64,
    },
    /// Leads by the mean lateral speed of about so many turns.
    Averaged {
        turns: f64,
    },
    /// Sweeps to and fro, out to a guess factor.
    Oscillating {
        reach: f32,
        period: f64,
    },
    /// Anywhere out to a guess factor.
    Random {
        reach: f32,
    },
    Fixed {
        factor: f32,
    },
    /// At the guess factor of the last shot's visit, or at its opposite for a `sign` of −1.
    Echo {
        sign: f32,
    },
}

impl Rule {
    /// Keeps up the `mean` lateral speed, if this rule needs it.
    pub fn watch(self, mean: &mut f64, lessons: &[Lesson]) {
        if let Self::Averaged { turns } = self {
            for lesson in lessons {
                // The tiny term keeps a long rest from decaying into slow subnormal numbers.
                *mean += (lesson.target.lateral_speed() - *mean) / turns + 1e-20;
            }
        }
    }

    pub fn aim(self, mean: f64, input: &AimInput<'_>) -> f64 {
        let AimInput { sight, note, history, luck } = input;
        let setup = &sight.percept.setup;
        match self {
            Self::HeadOn => 0.0,
            Self::Linear { lead } => lead * aiming::linear(setup, sight.target, sight.speed),
            Self::Circular { lead } => lead * aiming::circular(setup, sight.target, sight.speed),
            Self::WallBlind { lead } => lead * trig::asin(sight.target.lateral_speed() / sight.speed),
            Self::Averaged { .. } => trig::asin(mean / sight.speed),
            Self::Oscillating { reach, period } => {
                let (swing, _) = trig::sin_cos(TAU * (f64::from(sight.percept.turn) / period).fract());
                note.escape.offset(reach * swing as f32)
            }
            Self::Random { reach } => note.escape.offset(reach * *luck as f32),
            Self::Fixed { factor } => note.escape.offset(factor),
            Self::Echo { sign } => note.escape.offset(sign * history.last_factor),
        }
    }
}
