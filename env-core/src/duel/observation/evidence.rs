//! What a battle has shown of the enemy's gun, in the few numbers that an observation can carry.
//!
//! It is what any surfer keeps: where real bullets were found, and where it was itself when real
//! waves broke. It models no particular gun.

use serde::{Deserialize, Serialize};

use crate::duel::rules::HALF_WIDTH;
use crate::duel::tracker::EndedWave;
use crate::duel::{Span, Wave};

/// How many found bullets are remembered.
const FINDS: usize = 32;
/// How many of them are laid on a wave.
pub(super) const SUSPECTS: usize = 4;
/// Across the guess factors from −1 to 1.
const BINS: usize = 32;
/// Five speeds, times braking, steady or speeding up.
const SEGMENTS: usize = 15;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Evidence {
    /// The fading shares of found bullets that matched the head-on, linear and circular aim, or none.
    pub matches: [f32; 4],
    pub hits: u32,
    pub waves: u32,
    /// The share of about the last 30 waves that hit.
    pub recent_hit_rate: f32,
    finds: Vec<Find>,
    visits: [Visits; SEGMENTS],
}

/// A bullet that was found.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Find {
    traits: Traits,
    guess_factor: f32,
    /// From 1 down, as later waves show that the gun has moved on.
    trust: f32,
}

/// Where a wave's bullet may well be, since one was found there in a like situation.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Suspect {
    pub guess_factor: f32,
    /// From 0 to 1.
    pub weight: f32,
}

/// The dodger as it was aimed at, scaled so that a difference of 1 in any makes another situation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Traits([f32; 4]);

/// The fading counts of the dodger's visits in one kind of situation, by guess factor.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Visits {
    counts: [f32; BINS],
    /// One over the greatest count, and less while there are few.
    scale: f32,
}

impl Evidence {
    pub const HEAP: usize = FINDS * size_of::<Find>();

    /// Forgets all, but keeps its room.
    pub fn forget(&mut self) {
        let mut finds = std::mem::take(&mut self.finds);
        finds.clear();
        finds.reserve_exact(FINDS);
        *self = Self { finds, ..Self::default() };
    }

    /// Takes in a wave of which the dodger covered the offsets `covered`.
    pub fn learn(&mut self, ended: &EndedWave, covered: Option<Span>) {
        let wave = &ended.wave;
        self.waves += 1;
        self.hits += u32::from(ended.hit);
        self.recent_hit_rate = fade(self.recent_hit_rate, 0.97) + 0.03 * f32::from(ended.hit);
        if let Some(covered) = covered {
            self.visits[segment(wave)].mark(wave.guess_factor(covered.middle()) as f32);
        }
        match (ended.found, covered) {
            (Some(found), _) => self.find(wave, found),
            (None, Some(covered)) => self.rule_out(wave, covered),
            (None, None) => {}
        }
    }

    /// The likeliest places of the bullet of `wave`, the very likeliest first.
    pub fn suspects(&self, wave: &Wave) -> [Suspect; SUSPECTS] {
        let (traits, mut best) = (Traits::of(wave), [Suspect::default(); SUSPECTS]);
        for find in &self.finds {
            let weight = find.trust * find.traits.likeness(traits);
            if weight > best[SUSPECTS - 1].weight {
                let mut next = Suspect { guess_factor: find.guess_factor, weight };
                for held in &mut best {
                    if next.weight > held.weight {
                        std::mem::swap(held, &mut next);
                    }
                }
            }
        }
        best
    }

    /// The dodger's visits in situations like that of `wave`.
    #[inline]
    pub fn visits(&self, wave: &Wave) -> &Visits {
        &self.visits[segment(wave)]
    }

    fn find(&mut self, wave: &Wave, offset: f64) {
        let [head_on, linear, circular] = wave.simple_aims.map(|aim| (aim - offset).abs() < 0.01);
        let matched = [head_on, linear, circular, !(head_on || linear || circular)];
        for (share, matched) in self.matches.iter_mut().zip(matched) {
            *share = fade(*share, 0.7) + 0.3 * f32::from(matched);
        }

        let new =
            Find { traits: Traits::of(wave), guess_factor: wave.guess_factor(offset) as f32, trust: 1.0 };
        for find in &mut self.finds {
            find.trust = fade(find.trust, 0.98 - 0.4 * find.traits.likeness(new.traits));
        }
        if self.finds.len() < FINDS {
            self.finds.push(new);
        } else if let Some(weakest) = self.finds.iter_mut().min_by(|a, b| a.trust.total_cmp(&b.trust)) {
            *weakest = new;
        }
    }

    /// A wave that passes without a hit shows where its bullet was not.
    fn rule_out(&mut self, wave: &Wave, covered: Span) {
        let (traits, middle) = (Traits::of(wave), wave.guess_factor(covered.middle()) as f32);
        let half_width = (0.5 * covered.width() / wave.escape_angle) as f32;
        for find in &mut self.finds {
            let doubt = if (find.guess_factor - middle).abs() < half_width { 0.8 } else { 0.005 };
            find.trust = fade(find.trust, 1.0 - doubt * find.traits.likeness(traits));
        }
    }
}

impl Traits {
    fn of(wave: &Wave) -> Self {
        let target = &wave.target;
        let speed = target.motion.velocity.abs();
        let gain = (speed - target.previous_velocity.abs()).clamp(-1.0, 1.0);
        let traits = [
            speed / 2.5,
            1.2 * gain,
            target.lateral_speed().abs() / 6.0,
            target.distance / (12.0 * HALF_WIDTH),
        ];
        Self(traits.map(|value| value as f32))
    }

    /// 1 for the same situation, and 1/4 at a difference of 1.
    #[inline]
    fn likeness(self, other: Self) -> f32 {
        let [a, b, c, d]: [f32; 4] =
            std::array::from_fn(|i| (self.0[i] - other.0[i]) * (self.0[i] - other.0[i]));
        let spread = 1.0 + ((a + c) + (b + d));
        1.0 / (spread * spread)
    }
}

impl Visits {
    /// How often the dodger has been at `guess_factor`, against its commonest place.
    #[inline]
    pub fn at(&self, guess_factor: f32) -> f32 {
        let place = bin(guess_factor).clamp(0.0, BINS as f32 - 1.001);
        let index = (place as i32 as usize).min(BINS - 2);
        let (low, high) = (self.counts[index], self.counts[index + 1]);
        (low + (place - index as f32) * (high - low)) * self.scale
    }

    fn mark(&mut self, guess_factor: f32) {
        let (place, mut most) = (bin(guess_factor), 0.0);
        for (index, count) in (0u8..).zip(&mut self.counts) {
            *count = fade(*count, 0.985) + (1.0 - (f32::from(index) - place).abs() * 0.6).max(0.0);
            most = if *count > most { *count } else { most };
        }
        self.scale = 1.0 / (most + 1.0);
    }
}

#[inline]
fn bin(guess_factor: f32) -> f32 {
    (guess_factor + 1.0) * (0.5 * (BINS - 1) as f32)
}

/// The tiny term keeps a fading value clear of slow subnormal numbers.
#[inline]
fn fade(value: f32, kept: f32) -> f32 {
    value * kept + 1e-12
}

#[inline]
fn segment(wave: &Wave) -> usize {
    let (speed, before) = (wave.target.motion.velocity.abs(), wave.target.previous_velocity.abs());
    3 * ((speed / 2.0) as usize).min(4)
        + usize::from(speed > before - 0.5)
        + usize::from(speed > before + 0.5)
}
