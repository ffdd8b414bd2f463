//! The gun's observation. docs/gun.md defines each field.
//!
//! Sides are the target's: *on* is the way that it last moved around the gun.

use super::shot::{CURVES, Outlook, Shot};
use super::watch::{self, Forecast, Watch};
use super::{AIMS, Gunsight};
use crate::duel::profile::EXPERTS;
use crate::duel::rules::{MAX_POWER, MAX_SPEED, MAX_TURN, START_ENERGY, bullet_speed};
use crate::duel::{Percept, Target};
use crate::fields::{Maybe, Signed, Unit};

/// The shots in flight that are shown. At the usual distance, that is all of them.
const SHOTS: usize = 3;

crate::observation! {
    pub(super) struct GunView {
        aiming: Unit,
        energy: Unit,
        target_energy: Unit,
        power: Unit,
        distance: Unit,
        situation: [Unit; 10],
        facing: Signed,
        turn_rate: Signed,
        room: [Unit; 5],
        experience: Unit,
        hit_rates: [Unit; 2],
        merits: [Signed; CURVES],
        shots: [Maybe<ShotView>; SHOTS],
        on_course: [Unit; AIMS],
        alike: [Unit; AIMS],
        recent: [Unit; AIMS],
        found: [Unit; AIMS],
    }

    pub(super) struct WatchView {
        escape: [Unit; 2],
        likeness: [Unit; 2 * watch::SHOWN],
        trust: [Unit; EXPERTS],
        model_merits: [Signed; watch::CURVES],
        peak_rates: [Unit; watch::CURVES],
        by_angle: [Unit; AIMS],
        by_path: [Unit; AIMS],
        by_pattern: [Unit; AIMS],
        blend: [Unit; AIMS],
    }

    pub(super) struct ShotView {
        present: Unit,
        turns_to_impact: Unit,
        target: Signed,
        bullet: Signed,
    }
}

impl GunView {
    pub fn of(sight: &Gunsight, outlook: &Outlook, target: &Target, percept: &Percept) -> Self {
        let (setup, log, speed) = (&percept.setup, &sight.log, bullet_speed(sight.power));
        let (outward, on) = (target.axis(), target.axis().right() * target.direction);
        let reach = MAX_SPEED * (target.distance / speed).max(1.0);
        let ways = [on - outward, on + outward, outward, outward - on, -on - outward];
        let energy = |energy: f64| Unit::from((energy / (1.5 * START_ENERGY)).sqrt());
        let shot =
            |index: usize| sight.shots.iter().nth_back(index).map(|shot| ShotView::of(shot, target, percept));
        let [on_course, alike, recent, found] = outlook.curves.map(|curve| curve.map(from_byte));
        Self {
            aiming: sight.is_aiming().into(),
            energy: energy(percept.me.energy),
            target_energy: energy(percept.scan.map_or(0.0, |scan| scan.energy)),
            power: (sight.power / MAX_POWER).into(),
            distance: (target.distance / 1000.0).into(),
            situation: target.situation(setup, speed).map(Unit::from),
            facing: target.forward().dot(outward).into(),
            turn_rate: (target.turn_rate * target.direction / MAX_TURN).into(),
            room: ways.map(|way| (setup.room(target.motion.position, way.unit()) / reach).into()),
            experience: (log.shots as f32 / (log.shots as f32 + 100.0)).into(),
            hit_rates: log.hit_rates.map(|rate| rate.sqrt().into()),
            merits: log.merits.map(signed_root),
            shots: std::array::from_fn(|index| shot(index).into()),
            on_course,
            alike,
            recent,
            found,
        }
    }
}

impl WatchView {
    pub fn of(watch: &Watch, forecast: &Forecast) -> Self {
        let [by_angle, by_path, by_pattern, blend] = forecast.curves.map(|curve| curve.map(from_byte));
        Self {
            escape: forecast.escape.map(Unit::from),
            likeness: std::array::from_fn(|index| from_byte(forecast.likeness.as_flattened()[index])),
            trust: watch.profile.trust().map(Unit::from),
            model_merits: watch.merits.map(signed_root),
            peak_rates: watch.peak_rates.map(|rate| rate.sqrt().into()),
            by_angle,
            by_path,
            by_pattern,
            blend,
        }
    }
}

#[inline(always)]
fn from_byte(byte: u8) -> Unit {
    (f32::from(byte) / 255.0).into()
}

#[inline(always)]
fn signed_root(merit: f32) -> Signed {
    merit.abs().sqrt().copysign(merit).into()
}

impl ShotView {
    fn of(shot: &Shot, target: &Target, percept: &Percept) -> Self {
        let way = target.motion.position - shot.origin;
        let factor = |offset: f64| Signed::from(offset * target.direction / shot.plan.scale.abs());
        Self {
            present: true.into(),
            turns_to_impact: ((way.length() - shot.radius(percept.turn)) / shot.speed / 60.0).into(),
            target: factor(shot.axis.angle_to(way)),
            bullet: factor(shot.plan.offset()),
        }
    }
}
