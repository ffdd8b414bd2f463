//! Where every random draw comes from: a ChaCha stream for each round and purpose.
//!
//! No stream is shared between purposes or carried over between rounds, so a round's start never
//! depends on who played before, or how.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// Names one round among all that can be played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    /// The config's `run`, which separates experiments whose seeds overlap.
    pub run: u64,
    /// The environment's seed.
    pub seed: u64,
    /// Battles since that seed was given.
    pub battle: u64,
    /// The round of the battle, from 0.
    pub round: u32,
}

/// What a stream is drawn for. The numbers are part of every seeded result: never change one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Where everyone starts.
    Start = 0,
    /// What a whole battle is played with, such as its shooter or its map.
    Battle = 1,
    /// Who goes first, where the rules shuffle.
    Order = 2,
    /// The shooter's aim and power.
    Shooter = 3,
    /// The shooter's movement.
    ShooterMovement = 4,
    /// The aim and power of the dodger's scripted gun.
    DodgerGun = 5,
    /// Random numbers that the observation offers to a policy.
    Observation = 6,
    /// The agent's own choices.
    Agent = 7,
    /// Where the goals lie.
    Goals = 8,
    /// The seeds of a league's battles.
    League = 9,
    /// The seeds of a trainer's environments, and its own draws.
    Trainer = 10,
    /// What a generated gun is made of.
    Recipe = 11,
    /// The slight error in an aim that keeps it from being foreseen exactly.
    Tremor = 12,
    /// What a generated dodger is made of.
    DodgerRecipe = 13,
}

impl Key {
    /// This round's stream for `purpose`.
    pub fn stream(self, purpose: Purpose) -> Stream {
        let words = [self.run, self.seed, self.battle, u64::from(self.round) << 32 | purpose as u64];
        let seed = std::array::from_fn(|i| words[i / 8].to_le_bytes()[i % 8]);
        Stream(ChaCha8Rng::from_seed(seed))
    }

    /// The stream for `purpose` that all rounds of this battle share.
    pub fn battle_stream(self, purpose: Purpose) -> Stream {
        Self { round: 0, ..self }.stream(purpose)
    }
}

/// The seed of environment `index` in a league or a training run that was given `seed`.
///
/// Hashed, so that neighbouring seeds share no environment, and no league meets one that was
/// trained on.
pub fn spread_seed(purpose: Purpose, seed: u64, index: u64) -> u64 {
    Key { seed, battle: index, ..Key::default() }.stream(purpose).0.next_u64()
}

/// A stream of random numbers.
///
/// The draws are defined here and not by a library's distributions, which may change between
/// versions and move users' results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// Uniform in [0, 1).
    pub fn uniform(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in [`low`, `high`).
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// Uniform among 0 to `count` − 1.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// True with probability `chance`.
    pub fn chance(&mut self, chance: f64) -> bool {
        self.uniform() < chance
    }

    /// Normal, with mean 0 and deviation 1.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.uniform())).sqrt();
        radius * crate::trig::sin_cos(std::f64::consts::TAU * self.uniform()).0
    }

    /// Moves on as if it had made so many `draws`. A shuffle makes one for each item but the first.
    pub(crate) fn skip(&mut self, draws: u64) {
        if draws > 0 {
            self.0.set_word_pos(self.0.get_word_pos() + 2 * u128::from(draws));
        }
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

impl Default for Stream {
    /// A stand-in until a round hands out the real stream.
    fn default() -> Self {
        Key::default().stream(Purpose::Agent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_the_key_and_the_purpose_changes_the_stream() {
        let key = Key::default();
        let keys = [
            key,
            Key { run: 1, ..key },
            Key { seed: 1, ..key },
            Key { battle: 1, ..key },
            Key { round: 1, ..key },
        ];
        let mut draws: Vec<u64> = keys
            .iter()
            .flat_map(|key| [Purpose::Start, Purpose::Battle].map(|p| key.stream(p).uniform().to_bits()))
            .collect();
        draws.sort_unstable();
        draws.dedup();
        assert_eq!(draws.len(), 10);
    }
}
