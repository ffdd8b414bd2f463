//! All that the networks are told of a wave. The observation `unaided` has the same.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::learning::{Place, Scale};
use sidestep_core::duel::tracker::EndedWave;
use sidestep_core::duel::{AimedView, Setup, Span, Wave};
use sidestep_core::fields::Fields;

/// The numbers that describe how a wave was aimed.
pub const FEATURES: usize = AimedView::LEN;
/// Half the width that a found bullet is given, in guess factors.
const BLUR: f64 = 0.04;

/// A wave as it was aimed.
#[derive(Clone, Copy, Debug)]
pub struct AimedWave {
    /// The dodger then.
    pub features: [f32; FEATURES],
    /// Where it could get to.
    pub scale: Scale,
}

impl AimedWave {
    pub(super) fn new(setup: &Setup, wave: &Wave) -> Self {
        let mut features = [0.0; FEATURES];
        AimedView::of(setup, wave).write(&mut features);
        Self {
            features: features.map(|feature| 2.0 * feature - 1.0),
            scale: Scale::new(setup, &wave.target, wave.speed),
        }
    }
}

/// Which of the past waves a forecast saw.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Horizon {
    /// The newest, which ended after the forecast was made.
    pub unseen: u32,
    /// Those before them that it saw, but that ended too late for the gun to know of.
    pub late: u32,
}

impl Horizon {
    /// Makes this the horizon of a forecast that is made now.
    pub(super) fn renew(&mut self) -> Self {
        *self = Self { unseen: 0, late: self.late.saturating_add(self.unseen) };
        *self
    }
}

/// A wave that has ended.
#[derive(Clone, Copy, Debug)]
pub struct WaveLesson {
    /// How it began.
    pub aimed: AimedWave,
    /// That of its last forecast.
    pub horizon: Horizon,
    /// Whether its bullet was found.
    pub is_found: bool,
    /// The guess factors between which the bullet was, if so. If not, the dodger covered them, and it was not.
    pub tested: [f32; 2],
    /// The middle of those.
    pub place: Place,
}

impl WaveLesson {
    pub(super) fn new(
        setup: &Setup,
        ended: &EndedWave,
        covered: Option<Span>,
        horizon: Horizon,
    ) -> Option<Self> {
        let (wave, aimed) = (&ended.wave, AimedWave::new(setup, &ended.wave));
        let span = ended.found.map(|offset| Span::around(offset, BLUR * wave.escape_angle)).or(covered)?;
        Some(Self {
            aimed,
            horizon,
            is_found: ended.found.is_some(),
            tested: wave.guess_factors(span).map(|factor| factor as f32),
            place: aimed.scale.place(span.middle()),
        })
    }
}
