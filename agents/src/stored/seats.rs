//! The games `gun` and `versus`, and who sits in their seats.

use std::sync::Arc;

use sidestep_core::duel::rules::classic::Points;
use sidestep_core::duel::shooters::Gunner;
use sidestep_core::duel::{ActionKind, Duel, Gunsight, Observer, Tracker};
use sidestep_core::random::{Key, Stream};
use sidestep_core::stored::allowed::Length;
use sidestep_core::weights::Weights;
use sidestep_core::{Action, Schedule};

use crate::seat::{Body, learner, shielder, tactician};
use crate::{gun, versus};

sidestep_core::stored! {
    struct GunGame for gun::GunGame {
        duel: Duel;
        key: Key;
        dodger: (Arc<str>, Body);
        sight: Gunsight;
        reward: gun::GunReward;
        is_scripted: bool;
    }

    struct Versus for versus::Versus {
        duel: Duel;
        key: Key;
        first: versus::side::Side;
        second: versus::game::Second;
        points: Points;
        reward: versus::VersusReward;
        actions: u32, in 1..=1 << 16;
        is_scripted: bool;
    }

    struct Side for versus::side::Side {
        harness: learner::Harness;
        body: Option<Box<(Arc<str>, Body)>>;
        gun: Option<Box<(Arc<str>, tactician::Tactician)>>;
    }

    struct Harness for learner::Harness {
        observer: Option<Observer>;
        sight: Option<Gunsight>;
        action: ActionKind;
        frame_skip: u32, in Schedule::FRAME_SKIPS;
    }

    struct Learner for learner::Learner {
        weights: Weights;
        harness: learner::Harness;
        memory: Vec<f32>, in Length::exactly(weights.network().memory());
        dice: Stream;
        action: Action;
    }

    struct Tactician for tactician::Tactician {
        gun: String;
        gunner: Gunner;
        shots: u32;
        hits: u32;
        power: f64;
        dice: Stream;
    }

    struct Shield for shielder::Shield {
        tracker: Tracker;
        offset: f64;
        failures: i32, in -1000..=i32::MAX;
        is_laid: bool;
    }
}
