//! What a learner aims by, a policy as a gun, and the points of a round.

use super::allowed::{Each, Length};
use super::sound::{self, BULLET_SPEED, IN_FLIGHT, NUMBER, POWER, TURN};
use crate::duel::gunsight::{self, log, shot};
use crate::duel::learning::{Memory, Traits};
use crate::duel::rules::classic;
use crate::duel::shooters::policy;
use crate::duel::{Power, Span, Target};
use crate::geometry::Point;
use crate::random::Stream;
use crate::weights::Weights;
use crate::{Hindsight, Schedule};

crate::stored! {
    struct Gunsight for gunsight::Gunsight {
        target: Option<Target>, in Each(sound::target);
        powers: Power, in Power::check;
        frame_skip: u32, in Schedule::FRAME_SKIPS;
        power: f64, in POWER;
        affordable: f64;
        steps: u32, in TURN;
        outlook: Option<Box<log::Outlook>>;
        plan: Option<Box<shot::Plan>>;
        heading: Option<f64>;
        shots: Vec<shot::Shot>, in IN_FLIGHT;
        hindsight: Vec<Hindsight>, in IN_FLIGHT;
        log: Box<log::Log>;
        dice: Box<Stream>;
    }

    struct Outlook for log::Outlook {
        traits: Traits;
        curves: [[u8; 31]; 4];
    }

    struct Plan for shot::Plan {
        aim: u8, in 0..=30;
        scale: f64, in -1.0..=1.0;
        tremor: f64, in -1.0..=1.0;
        power: f64, in POWER;
        step: u32;
        outlook: log::Outlook;
    }

    struct Shot for shot::Shot {
        id: u32;
        turn: u32, in TURN;
        origin: Point, in sound::place;
        axis: Point;
        speed: f64, in BULLET_SPEED;
        covered: Option<Span>;
        plan: Box<shot::Plan>;
    }

    struct Log for log::Log {
        visits: Memory<u32>;
        finds: Memory<u32>;
        recent: [f32; 31];
        merits: [f32; 4];
        hit_rates: [f32; 2];
        shots: u32;
    }

    struct PolicyGun for policy::PolicyGun {
        weights: Weights, in |weights: &Weights| weights.network().check_gun().map_err(|fault| format!(": {fault}"));
        memory: Vec<f32>, in Length::exactly(weights.network().memory());
        sight: gunsight::Gunsight;
    }

    struct Points for classic::Points {
        points: [f64; 2], in Each(NUMBER);
        dealt: [f64; 2], in Each(NUMBER);
        energy: [f64; 2], in Each(NUMBER);
    }
}
