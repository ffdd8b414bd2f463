//! What a battle has shown of the enemy's gun, in the few numbers that an observation can carry.

use serde::{Deserialize, Serialize};

use crate::duel::Wave;
use crate::duel::tracker::EndedWave;

/// Across the guess factors from −1 to 1.
const BINS: usize = 32;
/// Five speeds, times braking, steady or speeding up.
const SEGMENTS: usize = 15;

/// For one kind of situation, by guess factor.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Profile([Bin; BINS]);

/// Each from 0 to 1, and fading with every later wave of the same kind.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Bin {
    /// How near bullets were found.
    pub found: f32,
    /// How near the dodger has been when waves broke.
    pub visited: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Evidence {
    /// The fading shares of found bullets that matched the head-on, linear and circular aim, or none.
    pub matches: [f32; 4],
    pub hits: u32,
    pub waves: u32,
    profiles: [Profile; SEGMENTS],
}

impl Evidence {
    pub fn learn(&mut self, ended: &EndedWave) {
        let wave = &ended.wave;
        self.waves += 1;
        self.hits += u32::from(ended.hit);
        let own = segment(wave);
        if let Some(visit) = wave.visit.or(ended.found) {
            self.profiles[own].mark(wave.guess_factor(visit), 0.93, 0.25, |bin| &mut bin.visited);
        }
        let Some(found) = ended.found else { return };
        for (index, profile) in self.profiles.iter_mut().enumerate() {
            let (kept, weight) = if index == own { (0.7, 0.7) } else { (0.97, 0.1) };
            profile.mark(wave.guess_factor(found), kept, weight, |bin| &mut bin.found);
        }
        let [head_on, linear, circular] = wave.simple_aims.map(|aim| (aim - found).abs() < 0.01);
        let matched = [head_on, linear, circular, !(head_on || linear || circular)];
        for (share, matched) in self.matches.iter_mut().zip(matched) {
            *share += 0.3 * (f32::from(matched) - *share);
        }
    }

    /// What is known of situations like that of `wave`.
    #[inline]
    pub fn profile(&self, wave: &Wave) -> &Profile {
        &self.profiles[segment(wave)]
    }
}

impl Profile {
    /// The two bins around `guess_factor`, blended.
    #[inline]
    pub fn at(&self, guess_factor: f32) -> Bin {
        let place = ((guess_factor + 1.0) * (0.5 * (BINS - 1) as f32)).clamp(0.0, BINS as f32 - 1.001);
        let index = (place as usize).min(BINS - 2);
        let (low, high, share) = (self.0[index], self.0[index + 1], place - index as f32);
        Bin {
            found: low.found + share * (high.found - low.found),
            visited: low.visited + share * (high.visited - low.visited),
        }
    }

    fn mark(&mut self, guess_factor: f64, kept: f32, weight: f32, part: impl Fn(&mut Bin) -> &mut f32) {
        let place = (guess_factor as f32 + 1.0) * (0.5 * (BINS - 1) as f32);
        for (index, bin) in self.0.iter_mut().enumerate() {
            let (value, nearness) = (part(bin), (1.0 - (index as f32 - place).abs() * 0.4).max(0.0));
            // The floor keeps a fading value clear of slow subnormal numbers.
            *value = (*value * kept + weight * nearness).clamp(1e-12, 1.0);
        }
    }
}

#[inline]
fn segment(wave: &Wave) -> usize {
    let (speed, before) = (wave.target.motion.velocity.abs(), wave.target.previous_velocity.abs());
    3 * ((speed / 2.0) as usize).min(4)
        + usize::from(speed > before - 0.5)
        + usize::from(speed > before + 0.5)
}
