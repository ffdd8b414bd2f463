//! A tracker as it is stored, which is not in columns.

use serde::{Deserialize, Serialize};

use super::{Detector, EndedWave, Looks, Tracker, Wave};
use crate::duel::rules::POWERS;
use crate::duel::{Scan, Target};
use crate::lanes::LaneSet;
use crate::stored::{Every, IN_FLIGHT, NUMBER, TURN};
use crate::{stored_as, validate};

stored_as!(Tracker => StoredTracker);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredTracker {
    detector: StoredDetector,
    seen: [Target; 4],
    met: Option<u32>,
    started: LaneSet,
    turn: u32,
    waves: Vec<Wave>,
    ended: Vec<EndedWave>,
    heard: LaneSet,
}

validate!(StoredTracker as tracker:
    turn in tracker.detector.turn..=tracker.detector.turn,
    waves in IN_FLIGHT,
    ended in IN_FLIGHT,
);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
struct StoredDetector {
    last_scan: Option<Scan>,
    last_scan_turn: u32,
    acceleration: f64,
    booked: f64,
    deferred: f64,
    own_energy: Option<f64>,
    zapping: LaneSet,
    turn: u32,
    gun_heat: f64,
    ready: Option<u32>,
    last_power: f64,
}

validate!(StoredDetector as detector:
    last_scan in Every(Scan::check),
    last_scan_turn in 0..=detector.turn,
    acceleration in NUMBER,
    booked in NUMBER,
    deferred in NUMBER,
    own_energy in Every(NUMBER),
    turn in TURN,
    gun_heat in NUMBER,
    ready in Every(0..=detector.turn),
    last_power in POWERS,
);

impl From<Tracker> for StoredTracker {
    fn from(Tracker { detector, looks, heard, waves, ended }: Tracker) -> Self {
        let turn = detector.turn as u32;
        Self {
            detector: detector.into(),
            seen: looks.to_turns(turn),
            met: looks.met.any().then_some(*looks.first_turn),
            started: detector.started,
            turn,
            waves: waves.into_inner(),
            ended: ended.of(0).to_vec(),
            heard,
        }
    }
}

impl From<StoredTracker> for Tracker {
    fn from(stored: StoredTracker) -> Self {
        Self {
            detector: stored.detector.into(),
            looks: Looks::by_turn(stored.seen, stored.met, stored.turn),
            heard: stored.heard,
            waves: stored.waves.into(),
            ended: stored.ended.into(),
        }
    }
}

impl From<Detector> for StoredDetector {
    fn from(detector: Detector) -> Self {
        Self {
            last_scan: detector.met.any().then_some(detector.last_scan),
            last_scan_turn: detector.last_scan_turn as u32,
            acceleration: detector.acceleration,
            booked: detector.booked,
            deferred: detector.deferred,
            own_energy: detector.started.any().then_some(detector.own_energy),
            zapping: detector.zapping,
            turn: detector.turn as u32,
            gun_heat: detector.gun_heat,
            ready: detector.ready.any().then_some(detector.ready_since as u32),
            last_power: detector.last_power,
        }
    }
}

impl From<StoredDetector> for Detector {
    fn from(stored: StoredDetector) -> Self {
        Self {
            met: stored.last_scan.is_some().into(),
            last_scan: stored.last_scan.unwrap_or_default(),
            last_scan_turn: stored.last_scan_turn.into(),
            acceleration: stored.acceleration,
            booked: stored.booked,
            deferred: stored.deferred,
            started: stored.own_energy.is_some().into(),
            own_energy: stored.own_energy.unwrap_or_default(),
            zapping: stored.zapping,
            turn: stored.turn.into(),
            gun_heat: stored.gun_heat,
            ready: stored.ready.is_some().into(),
            ready_since: stored.ready.unwrap_or_default().into(),
            last_power: stored.last_power,
        }
    }
}
