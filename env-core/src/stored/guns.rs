//! The guns, what they have learned, and the scripts that fire and carry them.

use std::collections::VecDeque;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::allowed::{Checked, Each, Length, field, fields};
use super::sound::{self, IN_FLIGHT};
use crate::config::Spec;
use crate::duel::learning::{self, Traits, virtual_waves};
use crate::duel::rules::{MAX_POWER, MIN_POWER};
use crate::duel::shooters::armament::Armament;
use crate::duel::shooters::votes::{Factor, Scale};
use crate::duel::shooters::{
    AnyGun, anti_surfer, contest, guess_factor, gunner, habits, knn, movement, pattern, simple, trail,
    virtual_guns,
};
use crate::duel::{Movement, Power, Target};
use crate::geometry::Point;
use crate::random::Stream;

/// The segments of `guess-factor`.
const SEGMENTS: u8 = 125;
/// The turns that `pattern` holds.
const LONGEST_LOG: usize = 4096;
/// It logs speeds in quarters of a unit, and sums their differences in 16 bits.
const FASTEST_LOGGED: u8 = 40;

crate::stored! {
    /// With nothing left to learn.
    struct Gunner {
        gun: AnyGun;
        #[serde(default)]
        spelling: Option<Box<Spec>>;
        target: Option<Target>, in Each(sound::target);
        powers: Power, in power_range;
        power: f64, in sound::POWER;
        offset: f64;
        #[serde(default)]
        tremor: f64;
        aim: Option<f64>;
        dice: Box<Stream>;
    }

    struct Mover for movement::Mover {
        movement: Movement;
        whim: Box<movement::Whim>;
    }

    struct Whim for movement::Whim {
        until: u32;
        direction: f64;
        way: Point;
        speed: f64;
        dice: Stream;
    }

    struct Random for simple::Random {
        share: Option<f64>;
    }

    struct GuessFactor for guess_factor::GuessFactor {
        #[serde(default)]
        options: guess_factor::GuessFactorOptions;
        visits: Vec<[u16; 25]>, in Length::exactly(SEGMENTS.into());
        waves: learning::VirtualWaves<(u8, i8)>, in segmented;
    }

    struct Pattern for pattern::Pattern {
        #[serde(default)]
        options: pattern::PatternOptions;
        speeds: Vec<u8>, in Length(0..=LONGEST_LOG), in Each(0..=FASTEST_LOGGED);
        turns: Vec<u8>, in Length::exactly(speeds.len());
        trail: trail::Trail<LONGEST_LOG>;
    }

    struct Knn for knn::Knn {
        #[serde(default)]
        options: knn::KnnOptions;
        shots: learning::Memory<Factor>;
        turns: learning::Memory<Factor>;
        waves: learning::VirtualWaves<knn::Note>;
        habits: habits::Habits;
        contest: contest::Contest<[f32; 3]>;
    }

    struct Note for knn::Note {
        traits: Traits;
        scale: Scale;
        real: bool;
    }

    struct Habits for habits::Habits {
        moments: Vec<[u8; 8]>, in Length(0..=512);
        trail: trail::Trail<512>;
    }

    struct AntiSurfer for anti_surfer::AntiSurfer {
        #[serde(default)]
        options: anti_surfer::AntiSurferOptions;
        visits: learning::Memory<(Factor, bool)>;
        waves: learning::VirtualWaves<(Traits, Scale)>;
        has_hit: bool;
        contest: contest::Contest<[f32; 2]>;
    }

    struct VirtualGuns for virtual_guns::VirtualGuns {
        #[serde(default)]
        options: virtual_guns::VirtualGunsOptions;
        guns: [AnyGun; 8];
        contest: contest::Contest<[f32; 8]>;
    }

    struct Contest<Aims> for contest::Contest<Aims> {
        scores: Aims;
        waves: learning::VirtualWaves<Aims>;
    }

    struct Trail for <const CAPACITY> trail::Trail<CAPACITY> {
        poses: Vec<trail::Pose>, in Length(0..=LONGEST_LOG);
        astern: bool;
        new_round: bool;
    }

    struct Pose for trail::Pose {
        x: u16;
        y: u16;
        travel: trail::Travel;
    }

    /// A ring, in which `next` follows the last entry until it is full.
    struct Memory<T> {
        traits: Vec<Traits>, in Length(0..=*capacity);
        notes: Vec<T>, in Length::exactly(traits.len());
        capacity: usize, in 1..=1 << 16;
        next: usize, in if traits.len() < *capacity { traits.len()..=traits.len() } else { 0..=capacity - 1 };
    }

    struct VirtualWaves<T> for learning::VirtualWaves<T> {
        waves: VecDeque<virtual_waves::VirtualWave<T>>;
        overtaking: u32;
    }

    struct VirtualWave<T> for virtual_waves::VirtualWave<T> {
        origin: [f32; 2];
        axis: [f32; 2];
        speed: f32;
        turn: u32;
        note: T;
    }
}

crate::stored_as!(gunner::Gunner => Gunner);

impl From<gunner::Gunner> for Gunner {
    fn from(mut gunner: gunner::Gunner) -> Self {
        gunner.armament.catch_up();
        let (powers, gunner::Gunner { armament, met, target, power, offset, tremor, aimed, aim, .. }) =
            (gunner.powers(0), gunner);
        let Armament { gun, spelling, rng: dice, .. } = armament.into_inner();
        let (target, aim) = (met.any().then_some(target), aimed.any().then_some(aim));
        Self { gun, spelling, target, powers, power, offset, tremor, aim, dice }
    }
}

impl From<Gunner> for gunner::Gunner {
    fn from(Gunner { gun, spelling, target, powers, power, offset, tremor, aim, dice }: Gunner) -> Self {
        let mut gunner = Self {
            armament: Armament { gun, backlog: Default::default(), spelling, rng: dice }.into(),
            met: target.is_some().into(),
            target: target.unwrap_or_default(),
            least_power: powers.low,
            most_power: powers.high,
            power,
            offset,
            tremor,
            aimed: aim.is_some().into(),
            aim: aim.unwrap_or_default(),
            ..Self::default()
        };
        gunner.classify();
        gunner
    }
}

impl<T: Serialize> Serialize for learning::Memory<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let traits = (0..self.notes.len()).map(|place| self.traits.get(place)).collect();
        let notes = self.notes.iter().collect();
        Serialize::serialize(&Memory { traits, notes, capacity: self.capacity, next: self.next }, serializer)
    }
}

impl<'de, T: Copy + Deserialize<'de>> Deserialize<'de> for learning::Memory<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Memory { traits, notes, capacity, next } = Deserialize::deserialize(deserializer)?;
        // The capacity is the file's word, so room is made only for the entries that it really holds.
        let mut memory = Self::new(notes.len());
        traits.into_iter().zip(notes).for_each(|(traits, note)| memory.remember(traits, note));
        Ok(Self { capacity, next, ..memory })
    }
}

pub(super) fn power_range(powers: &Power) -> Checked {
    fields!(powers: low in MIN_POWER..=MAX_POWER, high in powers.low..=MAX_POWER)
}

/// The note on each of `guess-factor`'s waves starts with an index into its counts.
fn segmented(waves: &learning::VirtualWaves<(u8, i8)>) -> Checked {
    let segment =
        |wave: &virtual_waves::VirtualWave<(u8, i8)>| field("segment", &wave.note.0, 0..=SEGMENTS - 1);
    fields!(waves: waves in IN_FLIGHT, waves in Each(segment))
}
