//! How the enemy aims at a robot that stands still. Offsets are clockwise from head-on.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use sidestep_core::duel::{Motion, Wave};
use sidestep_core::geometry::wrap_bearing;
use sidestep_core::validate;

/// The ways to fire straight at a robot. One more guess is the bias.
pub const AIMS: usize = 4;
/// What a stored offset may be.
pub const ANGLE: RangeInclusive<f64> = -10.0..=10.0;
/// A guess within this many radians of a bullet has predicted it.
const EXACT: f64 = 1e-5;
/// The share of a guess's merit that outlasts a bullet.
const KEPT: f64 = 0.7;
/// The merit of a new bias: more than that of a guess which was never right, and less than one bullet's.
const HUNCH: f64 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Habit {
    /// For each guess, the bullets that it has predicted of late.
    merits: [f64; AIMS + 1],
    /// The offset of a bullet that no aim predicted. A gun that counts in bins will fire there again.
    bias: f64,
}

validate!(Habit: bias in ANGLE);

/// The offsets of a shot straight at the robot: from where the enemy aimed, from where it fired, with a gun that
/// its body has turned, and from where it expected to fire. It had these motions as it aimed, and a turn later.
pub fn aims(wave: &Wave, aiming: &Motion, firing: &Motion) -> [f64; AIMS] {
    let me = wave.target.motion.position;
    let expected = wave.axis.angle_to(me - (aiming.position + aiming.step()));
    [0.0, wave.offset(me), wrap_bearing(firing.heading - aiming.heading), expected]
}

impl Habit {
    /// The offset of the bullet, by the best guess.
    pub fn expect(&self, aims: &[f64; AIMS]) -> f64 {
        let better = |best, guess| if self.merits[guess] > self.merits[best] { guess } else { best };
        aims.get((1..=AIMS).fold(0, better)).copied().unwrap_or(self.bias)
    }

    /// Takes in a bullet that was `found`, and says whether any guess predicted it.
    pub fn learn(&mut self, aims: &[f64; AIMS], found: f64) -> bool {
        let is_right = |offset: f64| (offset - found).abs() < EXACT;
        let is_aimed = aims.iter().any(|&aim| is_right(aim));
        let is_biased = !is_aimed && is_right(self.bias);
        for (merit, is_right) in self.merits.iter_mut().zip(aims.map(is_right).into_iter().chain([is_biased]))
        {
            *merit = KEPT * *merit + f64::from(is_right);
        }
        if !is_aimed && !is_biased && self.merits[AIMS] < 1.0 {
            self.bias = found;
            self.merits[AIMS] = HUNCH;
        }
        is_aimed || is_biased
    }
}
