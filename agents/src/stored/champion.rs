//! What `champion` remembers.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use sidestep_core::duel::learning::{Memory, VirtualWaves};
use sidestep_core::duel::rules::{MAX_POWER, MIN_POWER};
use sidestep_core::duel::{Gunsight, Motion, Target, Wave};
use sidestep_core::geometry::Point;
use sidestep_core::random::Stream;
use sidestep_core::stored::allowed::{Allowed, Each, Length};
use sidestep_core::stored::sound::{self, IN_FLIGHT, TURN};

use crate::dodgers::forecast::place::Scale;
use crate::dodgers::neural_surfer::NeuralSurfer;
use crate::robots::champion::{self, habit, ledger, marksman, moment, profile, race, shield};

const ANGLE: RangeInclusive<f64> = -10.0..=10.0;
const COUNT: RangeInclusive<f64> = 0.0..=1e9;

sidestep_core::stored! {
    struct Champion for champion::Champion {
        surfer: NeuralSurfer;
        marksman: marksman::Marksman;
        race: race::Race;
        shield: shield::Shield;
    }

    struct Shield for shield::Shield {
        is_up: bool;
        habit: habit::Habit;
        ledger: ledger::Ledger;
        incoming: Vec<shield::Incoming>, in IN_FLIGHT;
        seen: [Option<Motion>; 2];
        drained: u32, in TURN;
        laid: Option<shield::Parry>;
    }

    struct Incoming for shield::Incoming {
        wave: Wave, in sound::wave;
        aims: [f64; habit::AIMS], in Each(ANGLE);
        parry: Option<shield::Parry>;
    }

    struct Parry for shield::Parry {
        turn: u32;
        offset: f64;
        radius: f64;
    }

    struct Habit for habit::Habit {
        merits: [f64; habit::AIMS + 1];
        bias: f64, in ANGLE;
    }

    struct Ledger for ledger::Ledger {
        credit: f64;
        lessons: u32;
    }

    struct Marksman for marksman::Marksman {
        power: f64, in MIN_POWER..=MAX_POWER;
        holds_fire: bool;
        target: Option<Target>;
        trail: moment::Trail;
        profile: profile::Profile;
        sight: Gunsight;
        offset: Option<f64>, in Each(ANGLE);
        is_settled: bool;
        heading: Option<f64>;
        dice: Stream;
    }

    struct Trail for moment::Trail {
        motions: VecDeque<Motion>, in Length(0..=moment::MEMORY + 1);
        steady: u32;
    }

    struct Moment for moment::Moment {
        traits: [f32; moment::TRAITS];
        scale: Scale;
        position: Point;
        forward: Point;
        turn: u32;
    }

    struct Sequel for moment::Sequel {
        of_room: f32;
        inward: f32;
        onward: f32;
    }

    struct Profile for profile::Profile {
        memories: Vec<Memory<moment::Sequel>>, in Length::exactly(profile::ADVISERS - 1);
        waves: VirtualWaves<moment::Moment>;
        trust: [f32; profile::ADVISERS];
        verdicts: Vec<(u32, Vec<f32>)>, in IN_FLIGHT, in Each(|(_, curves): &(u32, Vec<f32>)| {
            Length::exactly(profile::ADVISERS * profile::BINS).check(curves)
        });
    }

    struct Race for race::Race {
        own: race::Record;
        enemy: race::Record;
        enemy_power: f64, in 0.0..=MAX_POWER;
        silence: u32, in 0..=race::SILENCE;
    }

    struct Record for race::Record {
        shots: f64, in COUNT;
        hits: f64, in COUNT;
        flukes: f64, in COUNT;
    }
}
