//! The `unaided` observation: all that the dodger of that name knows, with no guess at the gun.
//! docs/observations.md defines each field.

use super::heard_view::{News, WAVES};
use super::stance::{Stance, StanceInputs};
use super::wave_view::WaveView;
use crate::duel::learning::Scale;
use crate::duel::rules::{MAX_POWER, MAX_SPEED, MAX_TURN};
use crate::duel::surf::{REACH, Threat};
use crate::duel::tracker::EndedWave;
use crate::duel::{Percept, Setup, Span, Wave};
use crate::fields::{Maybe, Signed, Unit};

pub(super) type UnaidedView = (Stance<f64>, Facts);

crate::observation! {
    pub(super) struct Facts {
        hit_wall: Unit,
        exposure: Unit,
        ended: Maybe<Outcome>,
        waves: [Maybe<ComingWave>; WAVES],
    }

    /// Places are guess factors over [`REACH`], which no place on a wave exceeds by much.
    pub(super) struct Outcome {
        present: Unit,
        hit: Unit,
        found: Unit,
        bullet: Signed,
        covered: [Signed; 2],
        aimed: AimedView,
    }

    pub(super) struct ComingWave {
        present: Unit<f64>,
        turns_to_impact: Unit<f64>,
        offset: Signed<f64>,
        direction: Signed<f64>,
        reach_back: Signed<f64>,
        reach_on: Signed<f64>,
        aimed: AimedView,
    }

    /// The dodger as a wave was aimed at it. *On* is the way that it had last moved around the gun.
    pub struct AimedView {
        /// As [`Target::situation`](crate::duel::Target::situation).
        situation: [Unit; 10],
        /// From the gun.
        distance: Unit,
        /// The bullet's.
        power: Unit,
        /// How far outward it faced.
        facing: Signed,
        /// Its last turn, toward the gun.
        turn_rate: Signed,
        /// To the walls, straight ahead and outward.
        room: [Unit; 2],
        /// The guess factors that the walls left it, on and back.
        reach: [Unit; 2],
        /// How far on the gun moved between aiming and firing.
        muzzle: Signed,
        /// The time in the round.
        time: Unit,
    }
}

impl Facts {
    pub fn of(percept: &Percept, threats: &[Threat], news: &News, stance: &StanceInputs) -> Self {
        let wave =
            |index: usize| threats.get(index).map(|threat| ComingWave::of(percept, &threat.wave, stance));
        Self {
            hit_wall: news.hit_wall.into(),
            exposure: news.exposure.into(),
            ended: news.ended.as_ref().map(|ended| Outcome::of(&percept.setup, ended, news.covered)).into(),
            waves: std::array::from_fn(|index| wave(index).into()),
        }
    }
}

impl Outcome {
    fn of(setup: &Setup, ended: &EndedWave, covered: Option<Span>) -> Self {
        let covered = covered.map_or([0.0; 2], |span| ended.wave.guess_factors(span));
        Self {
            present: true.into(),
            hit: ended.hit.into(),
            found: ended.found.is_some().into(),
            bullet: ended.found.map_or(0.0, |offset| ended.wave.guess_factor(offset) / REACH).into(),
            covered: covered.map(|factor| (factor / REACH).into()),
            aimed: AimedView::of(setup, &ended.wave),
        }
    }
}

impl ComingWave {
    fn of(percept: &Percept, wave: &Wave, stance: &StanceInputs) -> Self {
        let WaveView { present, turns_to_impact, offset, direction, reach_back, reach_on, .. } =
            WaveView::of_bare(percept, wave, stance);
        let aimed = AimedView::of(&percept.setup, wave);
        Self { present, turns_to_impact, offset, direction, reach_back, reach_on, aimed }
    }
}

impl AimedView {
    /// That of `wave`.
    pub fn of(setup: &Setup, wave: &Wave) -> Self {
        let target = &wave.target;
        let (outward, on) = (wave.axis, wave.axis.right() * target.direction);
        let ahead = target.forward();
        let range = MAX_SPEED * (target.distance / wave.speed).max(1.0);
        let Scale { room_ahead, room_astern, .. } = Scale::new(setup, target, wave.speed);
        Self {
            situation: target.situation(setup, wave.speed).map(Unit::from),
            distance: (target.distance / 1000.0).into(),
            power: (wave.power / MAX_POWER).into(),
            facing: ahead.dot(outward).into(),
            turn_rate: (target.turn_rate * target.direction / MAX_TURN).into(),
            room: [ahead, outward].map(|way| (setup.room(target.motion.position, way) / range).into()),
            reach: [room_ahead, room_astern].map(Unit::from),
            muzzle: ((wave.origin - target.gun).dot(on) / (2.0 * MAX_SPEED)).into(),
            time: (f64::from(wave.turn) / (f64::from(wave.turn) + 200.0)).into(),
        }
    }
}
