//! What the gunsight `turns` adds: a [`Profile`] of the target, which learns from a wave on every turn.
//! Its guest is a pattern matcher.

use serde::{Deserialize, Serialize};

use super::log::{DECAYS, blend, merit, to_height};
use super::shot::Curve;
use super::{AIMS, factor};
use crate::duel::learning::math::to_byte;
use crate::duel::learning::pattern::{LIKENESS, Pattern};
use crate::duel::profile::{self, EnemyState, MODELS, Poll, Profile, Trail};
use crate::duel::{Setup, Target};

/// The profile's experts that learn from every turn. Each has a curve, and so has the whole profile.
const SHOWN_EXPERTS: [usize; SHOWN] = [0, 1, MODELS];
pub(super) const SHOWN: usize = 3;
pub(super) const CURVES: usize = SHOWN + 1;
/// A neighbour at this distance is half alike.
const HALF_ALIKE: f32 = 32.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Watch {
    trail: Trail,
    pattern: Pattern,
    pub profile: Profile,
    /// As the log's, but these are means from the first shot on.
    pub merits: [f32; CURVES],
    /// How often the highest aim of each curve would have hit.
    pub peak_rates: [f32; CURVES],
}

/// What the profile makes of one moment.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Forecast {
    /// The profile's bin at which each aim flies. Aims are about as far apart as a distant robot is wide, so each
    /// leans toward its likelier side.
    pub bins: [u8; AIMS],
    pub curves: [Curve; CURVES],
    /// From 0 to 255, of each shown expert's nearest neighbour and of its farthest.
    pub likeness: [[u8; 2]; SHOWN],
    /// How far the walls let the target go on and back, in guess factors.
    pub escape: [f32; 2],
}

impl Watch {
    pub fn footprint(setup: &Setup) -> usize {
        size_of::<Self>() + Trail::FOOTPRINT + Pattern::FOOTPRINT + Profile::footprint(setup)
    }

    pub fn start_round(&mut self, setup: &Setup) {
        self.trail = Trail::default();
        self.pattern.trail.start_round();
        self.profile.start_round(setup);
    }

    /// Takes in this `turn`'s sight of the target, for a bullet at `speed`.
    pub fn see(&mut self, setup: &Setup, target: &Target, speed: f64, turn: u32) -> EnemyState {
        let now = self.trail.observe(setup, target, speed, turn);
        self.pattern.record(target);
        self.profile.watch(target, speed, &now);
        now
    }

    /// The clockwise offset toward which the gun swings before it has an aim: the best of the most trusted model.
    pub fn swing(&self, setup: &Setup, target: &Target, speed: f64, now: &EnemyState) -> f64 {
        let trust = self.profile.trust();
        let model = (1..MODELS).fold(0, |best, model| if trust[model] > trust[best] { model } else { best });
        now.offset(profile::best(&self.profile.opinion(model, setup, target, speed, now).0))
    }

    /// The forecast for a shot that is aimed `now`.
    pub fn forecast(&mut self, setup: &Setup, target: &Target, speed: f64, now: &EnemyState) -> Forecast {
        let mut opinions = self.profile.opinions(setup, target, speed, now);
        let mut poll = Poll::new(target, now, 1.0);
        let vote = |offset, weight| poll.add(now.scale.place(offset).of_escape, weight);
        let matches = self.pattern.replay(&LIKENESS, setup, target, speed, vote);
        (opinions.curves[MODELS], opinions.distances[MODELS]) = poll.opinion(&matches);
        self.profile.note_shot(now, &opinions);
        let chances = self.profile.chances(&opinions);
        let bins: [usize; AIMS] = std::array::from_fn(|aim| {
            let middle = profile::nearest_bin(factor(aim) as f32);
            let higher = |best: usize, bin: usize| if chances[bin] > chances[best] { bin } else { best };
            higher(higher(middle, middle - 1), middle + 1)
        });
        let likeness = |distance: f32| to_byte(255.0 * HALF_ALIKE / (HALF_ALIKE + distance));
        let [by_angle, by_path, by_pattern] = SHOWN_EXPERTS.map(|expert| &opinions.curves[expert]);
        Forecast {
            bins: bins.map(|bin| bin as u8),
            curves: [by_angle, by_path, by_pattern, &chances]
                .map(|curve| bins.map(|bin| to_height(curve[bin]))),
            likeness: SHOWN_EXPERTS.map(|expert| opinions.distances[expert].map(likeness)),
            escape: [now.scale.room_ahead, now.scale.room_astern],
        }
    }

    /// Notes the aims that would have hit after `forecast`, whose shot is the battle's last of so many `shots`.
    pub fn note_ended(&mut self, forecast: &Forecast, hits: u32, shots: u32) {
        let decay = DECAYS[1].min(1.0 - 1.0 / (shots as f32 + 2.0));
        for (index, curve) in forecast.curves.iter().enumerate().filter(|_| hits != 0) {
            let peak = profile::best(curve);
            blend(&mut self.merits[index], decay, merit(curve, hits));
            blend(&mut self.peak_rates[index], decay, (hits >> peak & 1) as f32);
        }
    }
}
