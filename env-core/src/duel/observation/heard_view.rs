//! The `heard` observation: the waves in flight, and how one has just ended. docs/observations.md defines
//! each field.

use serde::{Deserialize, Serialize};

use super::stance::{Stance, StanceInputs};
use super::wave_view::WaveView;
use crate::duel::rules::MAX_SPEED;
use crate::duel::surf::Threat;
use crate::duel::tracker::EndedWave;
use crate::duel::{Percept, Span, Wave};
use crate::fields::{Maybe, Signed, Unit};
use crate::stored::NUMBER;

/// How many waves are shown. At the usual distance, that is all that fly.
pub(super) const WAVES: usize = 3;

pub(super) type HeardView = (Stance<f64>, Hearing);

crate::observation! {
    pub(super) struct Hearing {
        hit_wall: Unit,
        exposure: Unit,
        ended: Maybe<Ending>,
        waves: [Maybe<HeardWave>; WAVES],
    }

    /// All in guess factors, which mean the same on every wave.
    pub(super) struct Ending {
        present: Unit,
        hit: Unit,
        found: Unit,
        bullet: Signed,
        visit: Signed,
        aimed: Aimed,
    }

    pub(super) struct HeardWave {
        present: Unit<f64>,
        turns_to_impact: Unit<f64>,
        power: Unit<f64>,
        offset: Signed<f64>,
        direction: Signed<f64>,
        reach_back: Signed<f64>,
        reach_on: Signed<f64>,
        aims: [Signed<f64>; 3],
        aimed: Aimed,
    }

    /// The dodger as a wave was aimed at it.
    pub(super) struct Aimed {
        lateral_speed: Unit,
        acceleration: Signed,
    }
}

/// What has happened in this step.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct News {
    /// The last wave to end, and the offsets that the dodger covered on it.
    pub ended: Option<EndedWave>,
    pub covered: Option<Span>,
    /// The chances that the waves which ended had of hitting: by a shot at random, and by their danger.
    pub exposure: f64,
    pub risk: f64,
    pub hit_wall: bool,
}

crate::validate!(News: exposure in NUMBER, risk in NUMBER);

impl Hearing {
    pub fn of(percept: &Percept, threats: &[Threat], news: &News, stance: &StanceInputs) -> Self {
        let wave =
            |index: usize| threats.get(index).map(|threat| HeardWave::of(percept, &threat.wave, stance));
        Self {
            hit_wall: news.hit_wall.into(),
            exposure: news.exposure.into(),
            ended: news.ended.as_ref().map(|ended| Ending::of(ended, news.covered)).into(),
            waves: std::array::from_fn(|index| wave(index).into()),
        }
    }
}

impl Ending {
    fn of(ended: &EndedWave, covered: Option<Span>) -> Self {
        let factor =
            |offset: Option<f64>| offset.map_or(0.0, |offset| ended.wave.guess_factor(offset)).into();
        Self {
            present: true.into(),
            hit: ended.hit.into(),
            found: ended.found.is_some().into(),
            bullet: factor(ended.found),
            visit: factor(covered.map(Span::middle)),
            aimed: Aimed::of(&ended.wave),
        }
    }
}

impl HeardWave {
    fn of(percept: &Percept, wave: &Wave, stance: &StanceInputs) -> Self {
        let WaveView {
            present, turns_to_impact, power, offset, direction, reach_back, reach_on, aims, ..
        } = WaveView::of_bare(percept, wave, stance);
        let aimed = Aimed::of(wave);
        Self { present, turns_to_impact, power, offset, direction, reach_back, reach_on, aims, aimed }
    }
}

impl Aimed {
    fn of(Wave { target, .. }: &Wave) -> Self {
        Self {
            lateral_speed: (target.lateral_speed().abs() / MAX_SPEED).into(),
            acceleration: (target.motion.velocity.abs() - target.previous_velocity.abs()).into(),
        }
    }
}
