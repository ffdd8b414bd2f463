//! The `heard` observation: the waves in flight, and how one has just ended. docs/observations.md defines
//! each field.

use super::listener::{Listener, WAVES};
use super::note::Note;
use super::stance::{Stance, StanceGlance};
use super::wave_view::WaveView;
use crate::duel::rules::MAX_SPEED;
use crate::duel::tracker::EndedWave;
use crate::duel::{Percept, Span, Wave};
use crate::fields::{Maybe, Signed, Unit};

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

impl Listener {
    /// What it shows from `stance`.
    pub(super) fn heard_view(&self, percept: &Percept, stance: &StanceGlance) -> HeardView {
        let wave = |index: usize| {
            self.surf.threats.get(index).map(|threat| HeardWave::of(percept, &threat.wave, stance))
        };
        let hearing = Hearing {
            hit_wall: self.news.hit_wall.into(),
            exposure: self.news.exposure.into(),
            ended: self.news.ended.as_ref().map(|ended| Ending::of(ended, self.news.covered)).into(),
            waves: std::array::from_fn(|index| wave(index).into()),
        };
        (Stance::of(stance), hearing)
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
    fn of(percept: &Percept, wave: &Wave, stance: &StanceGlance) -> Self {
        let note = Note { front: wave.into(), ..Note::default() };
        let WaveView {
            present, turns_to_impact, power, offset, direction, reach_back, reach_on, aims, ..
        } = WaveView::of(percept.setup.rules, stance, &note, percept.turn.into(), true);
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
