//! Where the enemy will be when a bullet comes, by where it went in like moments.
//!
//! Four advisers each give a curve of the chance of a hit. Three remember, and the last is the gun `learned`,
//! which knows how surfers dodge. They are mixed by how well each has foretold this battle's shots.

use sidestep_core::duel::learning::{Memory, Traits, VirtualWaves};
use sidestep_core::duel::rules::HALF_WIDTH;
use sidestep_core::duel::{Setup, Target};

use super::moment::{Moment, Sequel, TRAITS};
use crate::dodgers::forecast::curve::add_triangle;

/// A curve has a height at each of these guess factors, which reach a tenth past ±1.
pub const BINS: usize = 121;
const MIDDLE: f32 = (BINS / 2) as f32;
const BINS_PER_FACTOR: f32 = 55.0;
pub const ADVISERS: usize = RECIPES.len() + 1;

/// How far a neighbour's vote spreads to either side. So wide, a curve's height is about the chance of a hit.
const SPREAD: f64 = 2.2 * HALF_WIDTH;
/// How far one shot moves the trust, and the least that any adviser keeps.
const RATE: f32 = 0.015;
const FLOOR: f32 = 0.02;
/// The chance of a hit that nobody foresaw, which keeps one surprise from counting for much.
const FLUKE: f32 = 0.03;

pub type Curve = [f32; BINS];

/// One adviser that remembers.
struct Recipe {
    /// Whether it remembers real shots alone, which are all that a surfer reacts to.
    only_shots: bool,
    /// Whether it plays a neighbour's velocity forward, in place of taking its angle.
    replays: bool,
    capacity: usize,
    neighbours: usize,
    /// The difference at which a neighbour counts for a sixteenth.
    near: f32,
}

const RECIPES: [Recipe; 3] = [
    Recipe { only_shots: false, replays: false, capacity: 16384, neighbours: 100, near: 2.9 },
    Recipe { only_shots: false, replays: true, capacity: 16384, neighbours: 64, near: 1.3 },
    Recipe { only_shots: true, replays: false, capacity: 256, neighbours: 32, near: 4.5 },
];

/// How much each trait matters to each recipe, which heeds up to sixteen.
#[rustfmt::skip]
const WEIGHTS: [[u8; RECIPES.len()]; TRAITS] = [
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

/// What a battle has shown of the enemy's movement.
#[derive(Clone, Debug)]
pub struct Profile {
    /// One for each recipe.
    pub memories: Vec<Memory<Sequel>>,
    pub waves: VirtualWaves<Moment>,
    pub trust: [f32; ADVISERS],
    /// The advisers' curves for the shots in flight, one after another, by the turn of their moments.
    pub verdicts: Vec<(u32, Vec<f32>)>,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            memories: RECIPES.iter().map(|recipe| Memory::new(recipe.capacity)).collect(),
            waves: VirtualWaves::default(),
            trust: [1.0 / ADVISERS as f32; ADVISERS],
            verdicts: Vec::new(),
        }
    }
}

impl Profile {
    pub fn footprint(setup: &Setup) -> usize {
        let memories: usize = RECIPES.iter().map(|recipe| Memory::<Sequel>::footprint(recipe.capacity)).sum();
        memories
            + VirtualWaves::<Moment>::footprint(setup)
            + 2 * setup.most_bullets() * size_of::<[Curve; ADVISERS]>()
    }

    pub fn start_round(&mut self, setup: &Setup) {
        self.waves.start_round(setup);
        self.verdicts.clear();
    }

    /// Learns from the waves that have reached the target, and sends one for `now`.
    pub fn watch(&mut self, target: &Target, speed: f64, now: &Moment) {
        self.waves.break_on(target, now.turn, 0.0, |then, offset| {
            let shot = self.verdicts.iter().position(|(turn, _)| *turn == then.turn);
            let sequel = then.sequel(target.motion.position, now.turn, offset);
            for (index, (memory, recipe)) in self.memories.iter_mut().zip(&RECIPES).enumerate() {
                if shot.is_some() || !recipe.only_shots {
                    memory.remember(traits(&then, index), sequel);
                }
            }
            if let Some(shot) = shot {
                let bin = nearest_bin(then.scale.place(offset).of_escape);
                let (_, curves) = self.verdicts.remove(shot);
                judge(&mut self.trust, std::array::from_fn(|adviser| curves[adviser * BINS + bin]));
            }
        });
        self.waves.send(target, now.turn, speed, *now);
    }

    /// The chance of a hit at each guess factor. `learned` is the network's density over them, which it has only
    /// for the aim that counts. That aim is then taken for a shot.
    pub fn chances(
        &mut self,
        setup: &Setup,
        target: &Target,
        speed: f64,
        now: &Moment,
        learned: Option<Curve>,
    ) -> Curve {
        let spread = ((SPREAD / target.distance.max(1.0)) as f32 / now.scale.escape_angle).min(1.0);
        let mut curves = [[0.0; BINS]; ADVISERS];
        for (index, (memory, recipe)) in self.memories.iter().zip(&RECIPES).enumerate() {
            let mut total = f32::MIN_POSITIVE;
            for (neighbour, sequel) in memory.nearest(traits(now, index), recipe.neighbours) {
                let unlike = 1.0 + neighbour.distance as f32 / recipe.near;
                let weight = 1.0 / ((unlike * unlike) * (unlike * unlike));
                let factor = if recipe.replays {
                    now.replay(setup, target.gun, speed, sequel)
                } else {
                    now.scale.guess_factor(sequel.of_room)
                };
                add_triangle(
                    &mut curves[index],
                    factor * BINS_PER_FACTOR + MIDDLE,
                    spread * BINS_PER_FACTOR,
                    weight,
                );
                total += weight;
            }
            curves[index].iter_mut().for_each(|height| *height /= total);
        }
        if let Some(density) = learned {
            curves[RECIPES.len()] = density.map(|density| density * spread);
            self.verdicts.push((now.turn, curves.concat()));
        }
        std::array::from_fn(|bin| {
            curves.iter().zip(self.trust).map(|(curve, trust)| trust * curve[bin]).sum()
        })
    }
}

/// The guess factor of `bin`.
pub fn factor(bin: usize) -> f32 {
    (bin as f32 - MIDDLE) / BINS_PER_FACTOR
}

fn nearest_bin(factor: f32) -> usize {
    ((factor * BINS_PER_FACTOR + MIDDLE + 0.5) as usize).min(BINS - 1)
}

/// Those of `moment` that the recipe of this `index` heeds.
fn traits(moment: &Moment, index: usize) -> Traits {
    let heeded = moment.traits.iter().zip(&WEIGHTS).filter(|(_, weights)| weights[index] > 0);
    // The weight is applied here, since it is not in a list of its own.
    Traits::new(heeded.map(|(value, weights)| value * f32::from(weights[index])), &[1; 16])
}

/// Moves `trust` toward each adviser's share in the chance that they gave together to what happened.
fn judge(trust: &mut [f32; ADVISERS], chances: [f32; ADVISERS]) {
    let together = trust.iter().zip(chances).map(|(trust, chance)| trust * chance).sum::<f32>() + FLUKE;
    trust.iter_mut().zip(chances).for_each(|(trust, chance)| *trust *= 1.0 + RATE * chance / together);
    let total: f32 = trust.iter().sum();
    *trust = trust.map(|trust| (trust / total).max(FLOOR));
}
