//! The games `gun` and `versus`, and who sits in their seats.

use std::sync::Arc;

use sidestep_core::duel::rules::classic::Points;
use sidestep_core::duel::shooters::Gunner;
use sidestep_core::duel::{ActionKind, Duel, Gunsight, Observer, Tracker};
use sidestep_core::lanes::{Each, LaneSet};
use sidestep_core::random::{Key, Stream};
use sidestep_core::stored::allowed::{Allowed, Length};
use sidestep_core::weights::Weights;
use sidestep_core::{Action, Schedule};

use crate::seat::{Body, harness, learner, shielder, tactician};
use crate::versus::side::Scripts;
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

    struct Versus for versus::Versus, without ending {
        duel: Duel;
        key: Each<Key>;
        first: versus::side::Side;
        second: versus::game::Second;
        points: Points;
        reward: Each<versus::VersusReward>;
        actions: u32, in 1..=1 << 16;
        is_scripted: LaneSet;
    }

    struct Side for versus::side::Side {
        harness: harness::Harness;
        body: Scripts<Body>;
        gun: Scripts<tactician::Tactician>;
    }

    struct Harness for harness::Harness {
        observer: Option<Observer>;
        sight: Option<Each<Gunsight>>;
        action: ActionKind;
        frame_skip: Each<u32>, in |skip: &Each<u32>| Schedule::FRAME_SKIPS.check(&**skip);
    }

    struct Learner for learner::Learner {
        weights: Weights;
        harness: harness::Harness;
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
