//! The network that says which experts to believe, and the forecast that follows.
//!
//! It describes a few guns that the enemy might have, each with a share. Such a gun's chance in a bin goes as
//! the exponential of a weighted sum of the experts' heights there. So experts who agree multiply, a
//! great weight picks an expert's very peak as a gun does, and a negative one says where it will not fire.

use std::sync::{Arc, LazyLock};

use sidestep_core::duel::learning::Scale;
use sidestep_core::duel::{Setup, Wave};
use sidestep_core::vectorised;

use super::curve::{BINS, softmax};
use super::experts::{EXPERTS, Opinions};
use super::merits::Merits;
use crate::policy::Policy;

/// How many guns a forecast mixes. The network gives a weight for each expert and a share, for each.
pub const GUNS: usize = 4;
/// The merits, how broad each opinion is, the situation, the room each way, and the power.
pub const INPUTS: usize = Merits::NUMBERS + EXPERTS + 10 + 3;
/// What a weight of 1 makes of one step of height.
pub const GAIN: f32 = 2.0 / 255.0;

/// The weights that `neural-surfer` plays with.
pub static SHIPPED_FILE: &[u8] = include_bytes!("../../../weights/duel-forecaster.safetensors");

/// Its weights are kept as a policy's are.
#[derive(Clone, Debug)]
pub struct Gate(pub Arc<Policy>);

impl Default for Gate {
    fn default() -> Self {
        static SHIPPED: LazyLock<Gate> = LazyLock::new(|| {
            Gate(Policy::from_bytes(SHIPPED_FILE).expect("the shipped gate is whole").into())
        });
        SHIPPED.clone()
    }
}

impl Gate {
    /// The chance that the bullet is in each bin.
    pub fn chances(&self, inputs: &[f32], opinions: &Opinions) -> [f32; BINS] {
        let outputs = self.0.network().forward(inputs);
        vectorised(
            #[inline(always)]
            || mix(outputs.as_chunks().0, opinions),
        )
    }
}

/// The chances by all `guns`, each of which is a weight for each expert and then its share.
#[inline(always)]
fn mix(guns: &[[f32; EXPERTS + 1]], opinions: &Opinions) -> [f32; BINS] {
    let mut heights = [[0.0; BINS]; EXPERTS];
    for (height, &byte) in heights.as_flattened_mut().iter_mut().zip(&opinions.heights) {
        *height = f32::from(byte);
    }
    let shares = softmax::<GUNS>(std::array::from_fn(|gun| guns[gun][EXPERTS]));
    let mut chances = [0.0; BINS];
    for (weights, share) in guns.iter().zip(shares) {
        let mut logits = [0.0; BINS];
        for (weight, row) in weights.iter().zip(&heights) {
            for (logit, height) in logits.iter_mut().zip(row) {
                *logit += weight * GAIN * height;
            }
        }
        for (chance, own) in chances.iter_mut().zip(&softmax(logits)) {
            *chance += share * own;
        }
    }
    chances
}

/// What the network is told of a wave.
pub fn inputs(setup: &Setup, wave: &Wave, opinions: &Opinions, merits: &Merits) -> Vec<f32> {
    let mean = |row: &[u8; BINS]| {
        row.iter().map(|&height| u32::from(height)).sum::<u32>() as f32 / (255 * BINS) as f32
    };
    let Scale { room_ahead, room_astern, .. } = Scale::new(setup, &wave.target, wave.speed);
    let mut inputs = Vec::with_capacity(INPUTS);
    inputs.extend(merits.numbers());
    inputs.extend(opinions.rows().iter().map(|row| 4.0 * mean(row) - 1.0));
    inputs.extend(wave.target.situation(setup, wave.speed).map(|value| 2.0 * value - 1.0));
    inputs.extend([room_ahead, room_astern, wave.power as f32 / 3.0].map(|value| 2.0 * value - 1.0));
    inputs
}
