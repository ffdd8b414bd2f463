//! Format 1 of what the handcrafted dodgers remember, which a snapshot holds of its teachers.
//!
//! It is declared as the games' is, for the same reasons: see `stored/mod.rs` in `sidestep-core`.

use std::ops::RangeInclusive;

use sidestep_core::arena::dodge::Belief;
use sidestep_core::duel::learning::{Memory, VirtualWaves};
use sidestep_core::duel::{Situation, Span, Tracker, Wave};
use sidestep_core::geometry::Point;
use sidestep_core::random::Stream;
use sidestep_core::stored::allowed::Length;
use sidestep_core::stored::sound::{self, BULLET_SPEED, IN_FLIGHT, TURN};

use crate::arena::dodging;
use crate::duel::surf::{self, SurfOptions, shadows};
use crate::duel::{goto_surfer, gun_prediction, oracle, random, surfer};

/// Counter-clockwise, stopped or clockwise.
const DIRECTION: RangeInclusive<i8> = -1..=1;

sidestep_core::stored! {
    struct Random for random::Random {
        direction: f64;
        speed: f64;
        dice: Stream;
    }

    struct GunPrediction for gun_prediction::GunPrediction {
        surf: surf::Surf;
        direction: i8, in DIRECTION;
    }

    struct Surfer for surfer::Surfer {
        surf: surf::Surf;
        models: surf::Models;
        direction: i8, in DIRECTION;
    }

    struct GotoSurfer for goto_surfer::GotoSurfer {
        surf: surf::Surf;
        models: surf::Models;
        plan: surf::Plan;
    }

    struct Oracle for oracle::Oracle {
        surf: surf::Surf;
        plan: surf::Plan;
    }

    struct Plan for surf::Plan {
        direction: i8, in DIRECTION;
        until: u32;
    }

    struct Surf for surf::Surf, without pace {
        options: SurfOptions;
        tracker: Tracker;
        threats: Vec<surf::Threat>, in IN_FLIGHT;
        bullets: shadows::OwnBullets;
    }

    struct Threat for surf::Threat {
        wave: Wave, in sound::wave;
        danger: surf::Danger;
        covered: Option<Span>;
        contact: Option<u32>;
        expected: bool;
    }

    struct Danger for surf::Danger {
        below: Vec<f32>, in Length::exactly(161);
        escape_angle: f64;
        shadows: Vec<Span>, in IN_FLIGHT;
    }

    struct OwnBullet for shadows::OwnBullet {
        id: u32;
        origin: Point;
        step: Point;
        fired: u32, in TURN;
        ended: Option<u32>;
    }

    struct Models for surf::Models {
        weighted: bool;
        flattener: bool;
        weights: [f32; 12];
        memories: Vec<Memory<f32>>, in Length::exactly(8);
        forecasts: Vec<(u32, Vec<surf::Danger>)>, in IN_FLIGHT;
        waves: VirtualWaves<(Situation, f32)>;
        speed: f64, in BULLET_SPEED;
        turn: u32;
    }

    struct Dodging for <const CHOICE> dodging::Dodging<CHOICE> {
        options: dodging::Options;
        dodge: Option<Belief>;
        turns_left: usize;
        dice: Stream;
    }
}
