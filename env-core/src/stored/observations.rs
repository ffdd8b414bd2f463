//! What the observations remember, and the tracker that the dodgers share with them.

use std::collections::VecDeque;

use arrayvec::ArrayVec;

use super::allowed::{Checked, Each, Length, fields};
use super::sound::{self, COUNT, IN_FLIGHT, NUMBER, POWER, TURN};
use crate::duel::observation::{evidence, listener, percept, scan, visits, wave_view, waves};
use crate::duel::surf::{Models, Surf};
use crate::duel::tracker::{self, EndedWave, InFlight};
use crate::duel::{Scan, Span, Target, Wave};
use crate::random::Stream;

/// The segments of [`Visits`].
const SEGMENTS: u8 = 45;

crate::stored! {
    struct Recent for scan::Recent {
        frame_skip: u32;
        turns_left: u32;
        enemy_energy: Option<f64>;
        enemy_energy_change: f64;
        hit_by_power: f64;
        bullet_hit_power: f64;
        hit_wall: bool;
        hit_robot: bool;
    }

    struct PerceptWatcher for percept::PerceptWatcher {
        frame_skip: u32;
        happenings: percept::Happenings;
    }

    struct WaveWatcher for waves::WaveWatcher {
        tracker: tracker::Tracker;
        notes: InFlight<wave_view::Note>, in IN_FLIGHT;
        orbits: bool;
        frame_skip: u32;
        exposure: f32;
        exposed_until: u32;
        evidence: evidence::Evidence;
        visits: visits::Visits;
        dice: Box<Stream>;
    }

    struct Listener for listener::Listener {
        surf: Surf;
        models: Option<Models>;
        orbits: bool;
        frame_skip: u32, in 1..=sound::MOST_TURNS;
        news: listener::News;
    }

    struct News for listener::News {
        ended: Option<EndedWave>, in Each(ended_wave);
        covered: Option<Span>;
        exposure: f64, in NUMBER;
        risk: f64, in NUMBER;
        hit_wall: bool;
    }

    struct Note for wave_view::Note {
        turn: u32;
        dice: f32;
        suspects: [evidence::Suspect; 4];
        habits: [evidence::Suspect; 4];
        covered: Option<Span>;
    }

    struct Evidence for evidence::Evidence {
        matches: [f32; 4];
        hits: u32, in COUNT;
        waves: u32, in COUNT;
        recent_hit_rate: f32;
        finds: Box<ArrayVec<evidence::Find, 32>>;
    }

    struct Find for evidence::Find {
        traits as posture: evidence::Posture;
        guess_factor: f32;
        trust: f32;
    }

    struct Suspect for evidence::Suspect {
        guess_factor: f32;
        weight: f32;
    }

    struct Visits for visits::Visits {
        moments: VecDeque<visits::Moment>, in IN_FLIGHT;
        driven: f32;
        speed: f32, in 0.0..=*sound::BULLET_SPEED.end() as f32;
        bins_per_radian: f32;
        counts: Vec<[u8; 31]>, in Length::exactly(SEGMENTS.into());
    }

    struct Moment for visits::Moment {
        driven: f32;
        direction: i8;
        segment: u8, in 0..=SEGMENTS - 1;
    }

    struct Tracker for tracker::Tracker {
        detector: tracker::Detector, in |detector: &tracker::Detector| fields!(detector: turn in *turn..=*turn);
        seen: [Target; 4], in Each(sound::target);
        met: Option<u32>;
        started: bool;
        turn: u32;
        waves: InFlight<Wave>, in IN_FLIGHT, in Each(sound::wave);
        ended: Vec<EndedWave>, in IN_FLIGHT, in Each(ended_wave);
        heard: bool;
    }

    struct Detector for tracker::Detector {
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

fn ended_wave(ended: &EndedWave) -> Checked {
    fields!(ended: wave in sound::wave)
}
