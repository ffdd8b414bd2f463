//! `unaided`: a surfer whose every belief about a bullet comes from networks, which learn the gun during the battle.
//!
//! ```text
//! how a wave was aimed ─▶ encoder ─▶ queries ─▶ attention over past waves ─▶ curves ─▶ gate ─▶ chances
//!                                                                              │        ▲
//!                                                   how each wave ended ─▶ evidence ────┘
//! ```
//!
//! Nothing here says how a gun aims. What makes two waves alike, what is worth recalling, and which curve to
//! believe are all in the weights. `trainer/src/forecast/unaided.rs` is the same arithmetic in libtorch.

mod attention;
mod evidence;
mod lesson;
mod model;
mod networks;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::surf::{Danger, Forecaster};
use sidestep_core::duel::tracker::EndedWave;
use sidestep_core::duel::{Percept, Span, Tracker, Wave};
use sidestep_core::stored::IN_FLIGHT;
use sidestep_core::validate;

use self::attention::Past;
pub use self::attention::{HEADS, KEY, MEMORY, SPREAD};
pub use self::evidence::{DECAYS, SURPRISE};
pub use self::lesson::{AimedWave, FEATURES, Horizon, WaveLesson};
pub use self::model::GunModel;
pub(crate) use self::networks::SHIPPED_FILES;
pub use self::networks::{
    AIMS, CURVES, ENCODER_OUTPUTS, FAINT, GAIN, GATE_INPUTS, GATE_OUTPUTS, GUNS, LIMITS, Networks,
};
use super::neural_surfer::NeuralSurfer;

pub(crate) type Unaided = NeuralSurfer<Learned>;

/// The forecaster of `unaided`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Learned {
    pub(crate) model: GunModel,
    /// For each wave in flight, the turn of its shot and what its last forecast saw of the past.
    horizons: Vec<(u32, Horizon)>,
}

validate!(Learned: horizons in IN_FLIGHT);

impl Learned {
    pub(crate) const FOOTPRINT: usize = Past::FOOTPRINT;

    /// What there is to learn from a wave that has `ended`, if anything.
    pub(crate) fn lesson(
        &self,
        percept: &Percept,
        ended: &EndedWave,
        covered: Option<Span>,
    ) -> Option<WaveLesson> {
        let &(_, horizon) = self.horizons.iter().find(|(turn, _)| *turn == ended.wave.turn)?;
        WaveLesson::new(&percept.setup, ended, covered, horizon)
    }
}

impl Forecaster for Learned {
    fn forecast(&mut self, percept: &Percept, wave: &Wave) -> Danger {
        let horizon = match self.horizons.iter_mut().find(|(turn, _)| *turn == wave.turn) {
            Some((_, horizon)) => horizon.renew(),
            // A shot that is only expected may never come.
            None if wave.turn > percept.turn => Horizon::default(),
            None => self.horizons.push_mut((wave.turn, Horizon::default())).1,
        };
        let mut chances = self.model.chances(&AimedWave::new(&percept.setup, wave), horizon);
        if wave.target.direction < 0.0 {
            chances.reverse();
        }
        Danger::of_chances(wave, &chances, 0.0)
    }

    fn watch(&mut self, percept: &Percept, _: &Tracker) {
        // These are left from the last round.
        self.horizons.retain(|&(turn, _)| turn <= percept.turn);
    }

    fn learn(&mut self, percept: &Percept, ended: &EndedWave, covered: Option<Span>) {
        let lesson = self.lesson(percept, ended, covered);
        self.horizons.retain(|&(turn, _)| turn != ended.wave.turn);
        let Some(lesson) = lesson else { return };
        self.model.learn(&lesson);
        self.horizons.iter_mut().for_each(|(_, horizon)| horizon.unseen = horizon.unseen.saturating_add(1));
    }
}
