//! What a battle has shown of the enemy's gun, in the few numbers that an observation can carry.
//!
//! It is what any surfer keeps: where real bullets were found, and where they were not. It models no particular gun.

use serde::{Deserialize, Serialize};

use crate::duel::rules::HALF_WIDTH;
use crate::duel::tracker::EndedWave;
use crate::duel::{Span, Wave};

/// How many found bullets are remembered.
const FINDS: usize = 32;
/// How many of them are laid on a wave.
pub(super) const SUSPECTS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    /// The fading shares of found bullets that matched the head-on, linear and circular aim, or none.
    pub matches: [f32; 4],
    pub hits: u32,
    pub waves: u32,
    /// The share of about the last 30 waves that hit.
    pub recent_hit_rate: f32,
    pub finds: Vec<Find>,
}

/// A bullet that was found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Find {
    pub traits: Traits,
    pub guess_factor: f32,
    /// From 1 down, as later waves show that the gun has moved on.
    pub trust: f32,
}

/// Where a wave's bullet may well be, by what happened in like situations.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Suspect {
    pub guess_factor: f32,
    /// From 0 to 1.
    pub weight: f32,
}

/// The dodger as it was aimed at, scaled so that a difference of 1 in any makes another situation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Traits([f32; 4]);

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
        match (ended.found, covered) {
            (Some(found), _) => self.find(wave, found),
            (None, Some(covered)) => self.rule_out(wave, covered),
            (None, None) => {}
        }
    }

    /// The likeliest places of the bullet of `wave`, the very likeliest first.
    pub fn suspects(&self, wave: &Wave) -> [Suspect; SUSPECTS] {
        let traits = Traits::of(wave);
        weightiest(self.finds.iter().map(|find| Suspect {
            guess_factor: find.guess_factor,
            weight: find.trust * find.traits.likeness(traits),
        }))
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

/// The weightiest of `suspects`, in order.
#[inline]
pub(super) fn weightiest(suspects: impl Iterator<Item = Suspect>) -> [Suspect; SUSPECTS] {
    let mut best = [Suspect::default(); SUSPECTS];
    for mut next in suspects {
        if next.weight > best[SUSPECTS - 1].weight {
            for held in &mut best {
                if next.weight > held.weight {
                    std::mem::swap(held, &mut next);
                }
            }
        }
    }
    best
}

/// The tiny term keeps a fading value clear of slow subnormal numbers.
#[inline]
fn fade(value: f32, kept: f32) -> f32 {
    value * kept + 1e-12
}
