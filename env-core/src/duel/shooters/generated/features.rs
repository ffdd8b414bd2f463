//! What a generated gun can tell situations apart by.

use serde::{Deserialize, Serialize};

use super::escape::Escape;
use crate::duel::learning::math::to_byte;
use crate::duel::rules::MAX_SPEED;
use crate::duel::shooters::Sight;
use crate::duel::{Setup, Target};
use crate::geometry::Point;
use crate::stored::{Every, near_field};
use crate::validate;

pub(crate) const COUNT: usize = 16;
/// The turns that count as lately.
const LATELY: f64 = 16.0;

/// A byte for each of [`FEATURES`].
pub(crate) type Features = [u8; COUNT];

pub(super) struct Feature {
    pub name: &'static str,
    /// The weight that a well-tuned gun gives it, which is also how likely any other is to use it.
    pub worth: f64,
}

/// The first ten are those of a `Situation`.
pub(super) const FEATURES: [Feature; COUNT] = [
    Feature { name: "lateral speed", worth: 130.0 },
    Feature { name: "advancing speed", worth: 55.0 },
    Feature { name: "acceleration", worth: 65.0 },
    Feature { name: "flight time", worth: 120.0 },
    Feature { name: "room ahead", worth: 120.0 },
    Feature { name: "room astern", worth: 65.0 },
    Feature { name: "time since reversing", worth: 55.0 },
    Feature { name: "time since braking", worth: 45.0 },
    Feature { name: "recent lateral speed", worth: 60.0 },
    Feature { name: "speed", worth: 40.0 },
    Feature { name: "distance", worth: 50.0 },
    Feature { name: "distance covered lately", worth: 40.0 },
    Feature { name: "time since a change of speed", worth: 30.0 },
    Feature { name: "offset on the last wave", worth: 20.0 },
    Feature { name: "offset on the next wave", worth: 30.0 },
    Feature { name: "the gun's heat", worth: 15.0 },
];

/// What a gun notes of the turn in which a wave was aimed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Note {
    pub features: Features,
    pub escape: Escape,
}

/// All that a way is shown as it aims.
pub(super) struct AimInput<'a> {
    pub sight: &'a Sight<'a>,
    pub note: Note,
    pub history: &'a History,
    /// From −1 to 1, and the same until the shot is fired.
    pub luck: f64,
}

/// What a gun knows of the past, beyond what a [`Target`] holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(crate) struct History {
    /// The target's mean position of late.
    haunt: Option<Point>,
    /// The turns for which it has kept its speed.
    steady_turns: u16,
    /// Its guess factor on the last real shot.
    pub last_factor: f32,
    /// The real shots of the battle that have passed it.
    pub shots: u16,
}

validate!(History: haunt in Every(near_field), last_factor in -2.0..=2.0);

impl History {
    pub(super) fn start_round(&mut self) {
        self.haunt = None;
        self.steady_turns = 0;
    }

    pub(super) fn record(&mut self, target: &Target) {
        let position = target.motion.position;
        let haunt = self.haunt.unwrap_or(position);
        self.haunt = Some(haunt + (position - haunt) * (1.0 / LATELY));
        let is_steady = (target.motion.velocity - target.previous_velocity).abs() < 0.5;
        self.steady_turns = self.steady_turns.saturating_add(1) * u16::from(is_steady);
    }

    /// Notes a real shot that has passed the target at the guess `factor`.
    pub(super) fn note_shot(&mut self, factor: f32) {
        self.last_factor = factor;
        self.shots = self.shots.saturating_add(1);
    }

    /// `on_next_shot` is the target's guess factor on the shot that will reach it next.
    pub(super) fn features(
        &self,
        setup: &Setup,
        target: &Target,
        speed: f64,
        cooling: f64,
        on_next_shot: f32,
    ) -> Features {
        let covered = self.haunt.map_or(0.0, |haunt| haunt.distance(target.motion.position));
        let steady_turns = f32::from(self.steady_turns);
        let further = [
            (target.distance / 1000.0) as f32,
            (covered / (MAX_SPEED * LATELY)) as f32,
            steady_turns / (steady_turns + LATELY as f32),
            0.5 + 0.5 * self.last_factor,
            0.5 + 0.5 * on_next_shot,
            (cooling / 8.0) as f32,
        ];
        let situation = target.situation(setup, speed);
        let mut values = [0.0; COUNT];
        values[..situation.len()].copy_from_slice(&situation);
        values[situation.len()..].copy_from_slice(&further);
        let mut features = [0; COUNT];
        for (byte, value) in features.iter_mut().zip(values) {
            *byte = to_byte(255.0 * value + 0.5);
        }
        features
    }
}

/// Each of `features` from 0 to 1.
#[inline(always)]
pub(super) fn shares(features: &Features) -> [f32; COUNT] {
    features.map(|byte| f32::from(byte) * (1.0 / 255.0))
}
