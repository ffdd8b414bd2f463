//! The tracker, which the dodgers share with the observations.

use super::allowed::{Each, fields};
use super::observations::ended_wave;
use super::sound::{self, IN_FLIGHT, NUMBER, POWER, TURN};
use crate::duel::tracker::{self, EndedWave, Looks};
use crate::duel::{Scan, Target, Wave};

crate::stored! {
    struct Tracker {
        detector: Detector, in |detector: &Detector| fields!(detector: turn in *turn..=*turn);
        seen: [Target; 4], in Each(sound::target);
        met: Option<u32>;
        started: bool;
        turn: u32;
        waves: Vec<Wave>, in IN_FLIGHT, in Each(sound::wave);
        ended: Vec<EndedWave>, in IN_FLIGHT, in Each(ended_wave);
        heard: bool;
    }

    struct Detector {
        last_scan: Option<Scan>, in Each(sound::scan);
        last_scan_turn: u32, in 0..=*turn;
        acceleration: f64, in NUMBER;
        booked: f64, in NUMBER;
        deferred: f64, in NUMBER;
        own_energy: Option<f64>, in Each(NUMBER);
        zapping: bool;
        turn: u32, in TURN;
        gun_heat: f64, in NUMBER;
        ready: Option<u32>, in Each(0..=*turn);
        last_power: f64, in POWER;
    }
}

crate::stored_as!(tracker::Tracker => Tracker);

impl From<tracker::Tracker> for Tracker {
    fn from(tracker::Tracker { detector, looks, heard, waves, ended }: tracker::Tracker) -> Self {
        let turn = detector.turn as u32;
        Self {
            detector: detector.into(),
            seen: looks.to_turns(turn),
            met: looks.met.any().then_some(*looks.first_turn),
            started: detector.started.into(),
            turn,
            waves: waves.into_inner(),
            ended: ended.of(0).to_vec(),
            heard: heard.into(),
        }
    }
}

impl From<Tracker> for tracker::Tracker {
    fn from(Tracker { detector, seen, met, started: _, turn, waves, ended, heard }: Tracker) -> Self {
        Self {
            detector: detector.into(),
            looks: Looks::by_turn(seen, met, turn),
            heard: heard.into(),
            waves: waves.into(),
            ended: ended.into(),
        }
    }
}

impl From<tracker::Detector> for Detector {
    fn from(detector: tracker::Detector) -> Self {
        let tracker::Detector { acceleration, booked, deferred, gun_heat, last_power, .. } = detector;
        Self {
            last_scan: detector.met.any().then_some(detector.last_scan),
            last_scan_turn: detector.last_scan_turn as u32,
            acceleration,
            booked,
            deferred,
            own_energy: detector.started.any().then_some(detector.own_energy),
            zapping: detector.zapping.into(),
            turn: detector.turn as u32,
            gun_heat,
            ready: detector.ready.any().then_some(detector.ready_since as u32),
            last_power,
        }
    }
}

impl From<Detector> for tracker::Detector {
    fn from(detector: Detector) -> Self {
        let Detector {
            last_scan,
            acceleration,
            booked,
            deferred,
            own_energy,
            gun_heat,
            ready,
            last_power,
            ..
        } = detector;
        Self {
            met: last_scan.is_some().into(),
            last_scan: last_scan.unwrap_or_default(),
            last_scan_turn: detector.last_scan_turn.into(),
            acceleration,
            booked,
            deferred,
            started: own_energy.is_some().into(),
            own_energy: own_energy.unwrap_or_default(),
            zapping: detector.zapping.into(),
            turn: detector.turn.into(),
            gun_heat,
            ready: ready.is_some().into(),
            ready_since: ready.unwrap_or_default().into(),
            last_power,
        }
    }
}
