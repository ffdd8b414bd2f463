//! What the handcrafted dodgers remember.

use std::ops::RangeInclusive;

use sidestep_core::arena::dodge::Belief;
use sidestep_core::duel::learning::{Memory, Traits, VirtualWaves};
use sidestep_core::duel::surf;
use sidestep_core::random::Stream;
use sidestep_core::stored::allowed::Length;
use sidestep_core::stored::sound::{BULLET_SPEED, IN_FLIGHT};

use crate::arena::dodging;
use crate::dodgers::forecast::{crowd, curve, experts, merits, place};
use crate::dodgers::{goto_surfer, gun_prediction, neural_surfer, oracle, random, search, surfer};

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
        plan: search::Plan;
    }

    struct Oracle for oracle::Oracle {
        surf: surf::Surf;
        plan: search::Plan;
    }

    struct Plan for search::Plan {
        direction: i8, in DIRECTION;
        until: u32;
        #[serde(default)]
        then: i8, in DIRECTION;
    }

    struct NeuralSurfer for neural_surfer::NeuralSurfer {
        surf: surf::Surf;
        crowd: crowd::Crowd;
        plan: search::Plan;
        turns_back: bool;
    }

    struct Crowd for crowd::Crowd, without gate is_deaf {
        experts: experts::Experts;
        merits: merits::Merits;
        verdicts: Vec<(u32, experts::Opinions)>, in IN_FLIGHT;
    }

    struct Experts for experts::Experts {
        memories: Vec<Memory<place::Place>>, in Length::exactly(experts::MEMORIES);
        waves: VirtualWaves<experts::Moment>;
        velocities: Vec<f32>, in Length::exactly(experts::HISTORY);
        speed: f64, in BULLET_SPEED;
        turn: u32;
    }

    struct Place for place::Place {
        of_escape: f32;
        of_room: f32;
    }

    struct Moment for experts::Moment {
        situation: [f32; 10];
        pattern: Traits;
        scale: place::Scale;
    }

    struct Scale for place::Scale {
        direction: f32;
        escape_angle: f32;
        room_ahead: f32;
        room_astern: f32;
    }

    struct Opinions for experts::Opinions {
        heights: Vec<u8>, in Length::exactly(experts::EXPERTS * curve::BINS);
    }

    struct Merits for merits::Merits {
        each: Vec<[f32; 4]>, in Length::exactly(experts::EXPERTS);
        waves: f32;
        finds: f32;
        recent_finds: f32;
        drought: f32;
    }

    struct Dodging for <const CHOICE> dodging::Dodging<CHOICE> {
        options: dodging::Options;
        dodge: Option<Belief>;
        turns_left: usize;
        dice: Stream;
    }
}
