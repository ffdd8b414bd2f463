//! The two networks, and what their outputs mean.
//!
//! The *encoder* reads how a wave was aimed. It steers the heads of attention, and places a few bumps of its own,
//! for guns that remember nothing. The *gate* reads the evidence, and describes a few guns that the enemy might
//! have. Such a gun's chance in a bin goes as the exponential of a weighted sum of the curves' heights there.

use std::array::from_fn;
use std::sync::{Arc, LazyLock};

use sidestep_core::duel::learning::math::{at_least, bounded, exp};

use super::attention::{HEADS, Heads, Past};
use super::evidence::Evidence;
use super::lesson::{AimedWave, FEATURES, Horizon};
use crate::dodgers::forecast::curve::{BINS, Curve, factor_of, softmax};
use crate::policy::Policy;

/// The encoder's own bumps.
pub const AIMS: usize = 16;
/// Those of the heads, and then those bumps.
pub const CURVES: usize = 2 * HEADS + AIMS;
/// How many guns a forecast mixes.
pub const GUNS: usize = 4;
/// The floats of the queries.
pub const ENCODER_OUTPUTS: usize = size_of::<Queries>() / size_of::<f32>();
/// The evidence, each curve's mean height, and how the wave was aimed.
pub const GATE_INPUTS: usize = Evidence::LEN + CURVES + FEATURES;
/// The floats of the guns.
pub const GATE_OUTPUTS: usize = GUNS * size_of::<Gun>() / size_of::<f32>();
/// The least and the greatest that an output of the encoder counts as.
pub const LIMITS: [f32; 2] = [-12.0, 12.0];
/// A curve is scaled to a peak of about 1, unless its peak is as low as this.
pub const FAINT: f32 = 0.02;
/// What the gate's weights are multiplied by, so that those of about 1 make a sharp forecast.
pub const GAIN: f32 = 4.0;

/// The weights of the encoder and of the gate.
pub static SHIPPED_FILES: [&[u8]; 2] = [
    include_bytes!("../../../weights/duel-unaided-encoder.safetensors"),
    include_bytes!("../../../weights/duel-unaided-gate.safetensors"),
];

/// Their weights are kept as policies' are.
#[derive(Clone, Debug)]
pub struct Networks {
    /// From [`FEATURES`] to [`ENCODER_OUTPUTS`].
    pub encoder: Arc<Policy>,
    /// From [`GATE_INPUTS`] to [`GATE_OUTPUTS`].
    pub gate: Arc<Policy>,
}

impl Default for Networks {
    fn default() -> Self {
        static SHIPPED: LazyLock<Networks> = LazyLock::new(|| {
            let read = |file| Arc::new(Policy::from_bytes(file).expect("the shipped networks are whole"));
            let [encoder, gate] = SHIPPED_FILES.map(read);
            Networks { encoder, gate }
        });
        SHIPPED.clone()
    }
}

/// What the encoder makes of a wave.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Queries {
    pub heads: [Heads; 2],
    /// The guess factor of each bump, and the logarithm of how narrow it is.
    middles: [f32; AIMS],
    narrowness: [f32; AIMS],
    /// The logarithm of the weight with which each curve is put to the test alone.
    sharpness: [f32; CURVES],
}

/// One gun of the gate's.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Gun {
    weights: [f32; CURVES],
    /// What it adds in each bin, whatever the curves say.
    prior: [f32; BINS],
    share: f32,
}

impl Networks {
    pub(super) fn encode(&self, aimed: &AimedWave) -> Queries {
        let mut outputs = self.encoder.network().forward(&aimed.features);
        outputs.iter_mut().for_each(|output| *output = bounded(*output, LIMITS[0], LIMITS[1]));
        bytemuck::cast_slice(&outputs)[0]
    }

    /// The chance that the bullet is in each bin.
    #[inline(always)]
    pub(super) fn chances(
        &self,
        aimed: &AimedWave,
        curves: &[Curve; CURVES],
        evidence: &Evidence,
    ) -> [f32; BINS] {
        let means =
            curves.iter().map(|Curve(heights)| heights.iter().sum::<f32>() * (4.0 / BINS as f32) - 1.0);
        let inputs: Vec<f32> = evidence.numbers().chain(means).chain(aimed.features).collect();
        let outputs = self.gate.network().forward(&inputs);
        let guns: &[Gun] = bytemuck::cast_slice(&outputs);

        let mut chances = [0.0; BINS];
        for (gun, share) in guns.iter().zip(softmax::<GUNS>(from_fn(|gun| guns[gun].share))) {
            let mut logits = gun.prior;
            for (weight, Curve(heights)) in gun.weights.iter().zip(curves) {
                logits.iter_mut().zip(heights).for_each(|(logit, height)| *logit += weight * GAIN * height);
            }
            chances.iter_mut().zip(softmax(logits)).for_each(|(chance, own)| *chance += share * own);
        }
        chances
    }
}

impl Queries {
    /// The curves for the wave that they were made of.
    #[inline(always)]
    pub fn curves(&self, aimed: &AimedWave, past: &Past, horizon: Horizon) -> [Curve; CURVES] {
        let mut curves = [Curve::FLAT; CURVES];
        let (recalled, bumps) = curves.split_at_mut(2 * HEADS);
        recalled.copy_from_slice(past.recall(&self.heads, &aimed.scale, horizon).as_flattened());
        for Curve(heights) in recalled {
            let peak = heights.iter().fold(0.0, |peak, &height| at_least(height, peak));
            heights.iter_mut().for_each(|height| *height /= peak + FAINT);
        }
        for ((Curve(heights), middle), narrowness) in bumps.iter_mut().zip(self.middles).zip(self.narrowness)
        {
            let narrowness = exp(narrowness);
            for (bin, height) in heights.iter_mut().enumerate() {
                let away = (factor_of(bin) - middle) * narrowness;
                *height = 1.0 / (1.0 + away * away);
            }
        }
        curves
    }

    /// The chances by each of those `curves` alone.
    #[inline(always)]
    pub fn likelihoods(&self, curves: &[Curve; CURVES]) -> [Curve; CURVES] {
        let mut chances = *curves;
        for (Curve(heights), sharpness) in chances.iter_mut().zip(self.sharpness) {
            let weight = exp(sharpness);
            heights.iter_mut().for_each(|height| *height *= weight);
            *heights = softmax(*heights);
        }
        chances
    }
}
