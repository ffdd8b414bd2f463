//! Where the enemy will be when a bullet comes, by where it went from similar states.
//!
//! Four experts each give a curve of the chance of a hit. Three are nearest-neighbour models, and the last is a guest
//! whose curve the caller fills in. They are mixed by how well each has predicted this battle's shots.

mod enemy_state;
mod poll;

use serde::{Deserialize, Serialize};

use self::enemy_state::{Displacement, TRAITS};
pub use self::enemy_state::{EnemyState, Trail};
pub(crate) use self::poll::Poll;
use crate::duel::learning::Source::{Turns, Visits};
use crate::duel::learning::{Ensemble, Falloff, KnnModel, Neighbourhood, Query, Traits, VirtualWaves};
use crate::duel::rules::HALF_WIDTH;
use crate::duel::{Setup, Target};
use crate::stored::{Allowed, Every, IN_FLIGHT, Length};
use crate::validate;

/// A curve has a height at each of these guess factors, which reach a tenth past ±1.
pub const BINS: usize = 121;
const MIDDLE: f32 = (BINS / 2) as f32;
const BINS_PER_FACTOR: f32 = 55.0;
/// The experts that are nearest-neighbour models. The guest follows them.
pub const MODELS: usize = 3;
pub const EXPERTS: usize = MODELS + 1;

/// How far a neighbour's vote spreads to either side. So wide, a curve's height is about the chance of a hit.
const SPREAD: f64 = 2.2 * HALF_WIDTH;
/// How far one shot moves the trust, and the least that any expert keeps.
const RATE: f32 = 0.015;
const FLOOR: f32 = 0.02;
/// The chance of a hit that no expert predicted, which keeps one surprise from counting for much.
const FLUKE: f32 = 0.03;

pub type Curve = [f32; BINS];

const AGELESS: f32 = f32::INFINITY;

/// A spread is a multiple of [`SPREAD`]. The last model learns from real shots, which are all that a surfer reacts to.
#[rustfmt::skip]
const SETTINGS: [KnnModel; MODELS] = [
    KnnModel { source: Turns,  weights: &weights(0), capacity: 16384, neighbours: 100, near: 2.9, recent: AGELESS, spread: 1.0 },
    KnnModel { source: Turns,  weights: &weights(1), capacity: 16384, neighbours: 64,  near: 1.3, recent: AGELESS, spread: 1.0 },
    KnnModel { source: Visits, weights: &weights(2), capacity: 256,   neighbours: 32,  near: 4.5, recent: AGELESS, spread: 1.0 },
];
/// The model that plays a neighbour's velocity forward, where the others take its angle.
const REPLAYS: usize = 1;

/// How much each trait matters to each model, which can use up to sixteen.
#[rustfmt::skip]
const WEIGHTS: [[u8; 3]; TRAITS] = [
    [101,   0,  54], // lateral speed
    [  0,   0,   0], // advancing speed
    [ 48,   0,  14], // acceleration
    [ 90, 255, 255], // flight time
    [ 55,  11,   3], // room ahead
    [ 66,   0,  13], // room astern
    [  0,   0,   0], // time since reversing
    [ 36,   0,  19], // time since braking
    [  0,   0,   0], // drift
    [  0, 110,   0], // speed
    [112,  17,  67], // the angle that the walls leave ahead
    [ 78,   0,  41], // and astern
    [253,  22,  26], // room along its heading
    [ 75,  16,  13], // how far outward it faces
    [164,  44,   0], // turn rate
    [  0, 133,   0], // time at this velocity
    [ 47,  49,  42], // way made of late
    [ 21,  40,  44], // time in the round
    [ 60,  90,   0], // velocity, 2 turns ago
    [  0,  68,  14], // 7
    [ 16,  36,  18], // 11
    [  0,  43,   0], // 16
    [  0,  87,  14], // 22
    [  0,  33,   0], // 30
];

/// One column of [`WEIGHTS`].
const fn weights(model: usize) -> [u8; TRAITS] {
    let (mut column, mut row) = ([0; TRAITS], 0);
    while row < TRAITS {
        column[row] = WEIGHTS[row][model];
        row += 1;
    }
    column
}

impl Query for EnemyState {
    type Outcome = Displacement;
    const MODELS: &[KnnModel] = &SETTINGS;
    const FALLOFF: Falloff = Falloff::Fourth;

    fn traits(&self, model: &KnnModel) -> Traits {
        let used = self.traits.iter().zip(model.weights).filter(|&(_, &weight)| weight > 0);
        // The weight is applied here, since the traits that are left out would shift the others.
        Traits::new(used.map(|(value, &weight)| value * f32::from(weight)), &[1; 16])
    }
}

type Memories = Ensemble<EnemyState, MODELS>;

/// What the experts make of one moment.
pub struct Opinions {
    /// The guest's is the last, and starts out flat at 0.
    pub curves: [Curve; EXPERTS],
    /// For each expert, how far its nearest neighbour and its farthest are.
    pub distances: [[f32; 2]; EXPERTS],
}

/// What a battle has shown of the enemy's movement.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Profile {
    memories: Memories,
    waves: VirtualWaves<EnemyState>,
    trust: [f32; EXPERTS],
    /// For each shot in flight, the turn of its aim and the experts' curves, one after another.
    verdicts: Vec<(u32, Vec<f32>)>,
}

validate!(Profile:
    verdicts in IN_FLIGHT,
    verdicts in Every(|(_, curves): &(u32, Vec<f32>)| Length::exactly(EXPERTS * BINS).check(curves)),
);

impl Default for Profile {
    fn default() -> Self {
        Self {
            memories: Memories::default(),
            waves: VirtualWaves::default(),
            trust: [1.0 / EXPERTS as f32; EXPERTS],
            verdicts: Vec::new(),
        }
    }
}

impl Profile {
    pub fn footprint(setup: &Setup) -> usize {
        Memories::footprint()
            + VirtualWaves::<EnemyState>::footprint(setup)
            + 2 * setup.most_bullets() * size_of::<[Curve; EXPERTS]>()
    }

    pub fn start_round(&mut self, setup: &Setup) {
        self.waves.start_round(setup);
        self.verdicts.clear();
    }

    /// Learns from the waves that have reached the target, and sends one for `now`.
    pub fn watch(&mut self, target: &Target, speed: f64, now: &EnemyState) {
        self.waves.break_on(target, now.turn, 0.0, |then, offset| {
            let displacement = then.displacement(target.motion.position, now.turn, offset);
            self.memories.remember(Turns, &then, displacement);
            if let Some((_, curves)) = self.verdicts.extract_if(.., |(turn, _)| *turn == then.turn).next() {
                self.memories.remember(Visits, &then, displacement);
                let bin = nearest_bin(then.scale.place(offset).of_escape);
                judge(&mut self.trust, std::array::from_fn(|expert| curves[expert * BINS + bin]));
            }
        });
        self.waves.send(target, now.turn, speed, *now);
    }

    /// Each expert's share in the mix.
    pub fn trust(&self) -> [f32; EXPERTS] {
        self.trust
    }

    /// One model's part of the [`Opinions`].
    pub fn opinion(
        &self,
        model: usize,
        setup: &Setup,
        target: &Target,
        speed: f64,
        now: &EnemyState,
    ) -> (Curve, [f32; 2]) {
        let mut poll = Poll::new(target, now, SETTINGS[model].spread);
        let mut neighbours = Neighbourhood::default();
        let mut nearest = self.memories.search(model, now);
        nearest.sort();
        self.memories.weigh(model, &nearest, &mut neighbours);
        for (displacement, weight) in neighbours.iter() {
            let factor = match model {
                REPLAYS => now.replay(setup, target.gun, speed, displacement),
                _ => now.scale.guess_factor(displacement.of_room),
            };
            poll.add(factor, weight);
        }
        poll.opinion(&nearest)
    }

    /// What the models make of `now`, for a bullet at `speed`.
    pub fn opinions(&self, setup: &Setup, target: &Target, speed: f64, now: &EnemyState) -> Opinions {
        let mut opinions = Opinions { curves: [[0.0; BINS]; EXPERTS], distances: [[0.0; 2]; EXPERTS] };
        for model in 0..MODELS {
            (opinions.curves[model], opinions.distances[model]) =
                self.opinion(model, setup, target, speed, now);
        }
        opinions
    }

    /// Takes the aim of `now` for a shot, by whose wave these `opinions` will be judged.
    pub fn note_shot(&mut self, now: &EnemyState, opinions: &Opinions) {
        self.verdicts.push((now.turn, opinions.curves.concat()));
    }

    /// The chance of a hit at each guess factor.
    pub fn chances(&self, opinions: &Opinions) -> Curve {
        std::array::from_fn(|bin| {
            opinions.curves.iter().zip(self.trust).map(|(curve, trust)| trust * curve[bin]).sum()
        })
    }
}

/// [`SPREAD`] in guess factors. Times this, a density over them is a chance of a hit.
pub fn spread(target: &Target, now: &EnemyState) -> f32 {
    ((SPREAD / target.distance.max(1.0)) as f32 / now.scale.escape_angle).min(1.0)
}

/// The highest bin, and of equals the one that is head-on or else the first.
pub fn best<T: PartialOrd, const N: usize>(curve: &[T; N]) -> usize {
    (0..N).fold(N / 2, |best, bin| if curve[bin] > curve[best] { bin } else { best })
}

/// The guess factor of `bin`.
pub fn factor(bin: usize) -> f32 {
    (bin as f32 - MIDDLE) / BINS_PER_FACTOR
}

/// The inverse of [`factor`].
pub fn nearest_bin(factor: f32) -> usize {
    ((factor * BINS_PER_FACTOR + MIDDLE + 0.5) as usize).min(BINS - 1)
}

/// Moves `trust` toward each expert's share in the chance that they gave together to what happened.
fn judge(trust: &mut [f32; EXPERTS], chances: [f32; EXPERTS]) {
    let together = trust.iter().zip(chances).map(|(trust, chance)| trust * chance).sum::<f32>() + FLUKE;
    trust.iter_mut().zip(chances).for_each(|(trust, chance)| *trust *= 1.0 + RATE * chance / together);
    let total: f32 = trust.iter().sum();
    *trust = trust.map(|trust| (trust / total).max(FLOOR));
}
