//! What a battle has shown of the enemy's gun, in the few numbers that an observation can carry.
//!
//! It is what any surfer keeps: where real bullets were found, and where they were not. It models no particular gun.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::columns::Lanewise;
use crate::duel::rules::HALF_WIDTH;
use crate::duel::tracker::EndedWave;
use crate::duel::{Span, Wave};

/// How many found bullets are remembered.
const FINDS: usize = 32;
/// How many of them are laid on a wave.
pub(super) const SUSPECTS: usize = 4;

/// A bullet matches a simple aim if it flew within this many radians of it.
const SAME_AIM: f64 = 0.01;
/// The hit rate follows about the last 30 waves, and the matches the last 3 bullets.
const HIT_RATE: Fading = Fading { kept: 0.97, new: 0.03 };
const MATCHES: Fading = Fading { kept: 0.7, new: 0.3 };
/// Each newer find leaves this share of the trust in an old one, since guns move on.
const OUTDATED: f32 = 0.98;
/// One from the same situation takes this share as well: it is the better guide there.
const REPLACED: f32 = 0.4;
/// The share of trust that a find loses when a like wave has no bullet where it says.
const REFUTED: f32 = 0.8;
/// The share that it loses when a like wave passes without putting it to the test.
const UNTESTED: f32 = 0.005;

#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct Evidence {
    pub finds: Box<ArrayVec<Find, FINDS>>,
    /// The fading shares of found bullets that matched the head-on, linear and circular aim, or none.
    pub matches: [f32; 4],
    pub hits: u32,
    pub waves: u32,
    /// The fading share of waves that hit.
    pub recent_hit_rate: f32,
}

/// The weights of the past and of the news, in a share that fades.
struct Fading {
    kept: f32,
    new: f32,
}

impl Fading {
    fn update(&self, share: &mut f32, happened: bool) {
        *share = fade(*share, self.kept) + self.new * f32::from(happened);
    }
}

/// A bullet that was found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Find {
    pub posture: Posture,
    pub guess_factor: f32,
    /// From 1 down, as later waves show that the gun has moved on.
    pub trust: f32,
}

/// Where a wave's bullet may well be, by what happened in like situations.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Suspect {
    pub guess_factor: f32,
    /// From 0 to 1.
    pub weight: f32,
}

impl Suspect {
    /// As one word, with the weight on top, which is moved and compared at once.
    #[inline]
    fn to_bits(self) -> u64 {
        u64::from(self.weight.to_bits()) << 32 | u64::from(self.guess_factor.to_bits())
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        Self { guess_factor: f32::from_bits(bits as u32), weight: f32::from_bits((bits >> 32) as u32) }
    }
}

impl Lanewise for Suspect {
    type Columns = <u64 as Lanewise>::Columns;
    const ZEROS: Self::Columns = u64::ZEROS;

    #[inline]
    fn get(columns: &Self::Columns, lane: usize) -> Self {
        Self::from_bits(columns[lane])
    }

    #[inline]
    fn put(self, columns: &mut Self::Columns, lane: usize) {
        columns[lane] = self.to_bits();
    }
}

/// The dodger as it was aimed at, scaled so that a difference of 1 in any makes another situation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Posture([f32; 4]);

impl Evidence {
    pub const HEAP: usize = size_of::<ArrayVec<Find, FINDS>>();

    /// Takes in a wave of which the dodger covered the offsets `covered`.
    pub fn learn(&mut self, ended: &EndedWave, covered: Option<Span>) {
        let wave = &ended.wave;
        self.waves += 1;
        self.hits += u32::from(ended.hit);
        HIT_RATE.update(&mut self.recent_hit_rate, ended.hit);
        match (ended.found, covered) {
            (Some(found), _) => self.find(wave, found),
            (None, Some(covered)) => self.rule_out(wave, covered),
            (None, None) => {}
        }
    }

    /// The likeliest places of the bullet of `wave`, the very likeliest first.
    pub fn suspects(&self, wave: &Wave) -> [Suspect; SUSPECTS] {
        let posture = Posture::of(wave);
        weightiest(self.finds.iter().map(|find| Suspect {
            guess_factor: find.guess_factor,
            weight: find.trust * find.posture.likeness(posture),
        }))
    }

    fn find(&mut self, wave: &Wave, offset: f64) {
        let [head_on, linear, circular] = wave.simple_aims.map(|aim| (aim - offset).abs() < SAME_AIM);
        let matched = [head_on, linear, circular, !(head_on || linear || circular)];
        for (share, matched) in self.matches.iter_mut().zip(matched) {
            MATCHES.update(share, matched);
        }

        let new =
            Find { posture: Posture::of(wave), guess_factor: wave.guess_factor(offset) as f32, trust: 1.0 };
        for find in self.finds.iter_mut() {
            find.trust = fade(find.trust, OUTDATED - REPLACED * find.posture.likeness(new.posture));
        }
        if self.finds.len() < FINDS {
            self.finds.push(new);
        } else if let Some(weakest) = self.finds.iter_mut().min_by(|a, b| a.trust.total_cmp(&b.trust)) {
            *weakest = new;
        }
    }

    /// A wave that passes without a hit shows where its bullet was not.
    fn rule_out(&mut self, wave: &Wave, covered: Span) {
        let posture = Posture::of(wave);
        let middle = wave.guess_factor(covered.middle()) as f32;
        let half_width = (0.5 * covered.width() / wave.escape_angle) as f32;
        for find in self.finds.iter_mut() {
            let doubt = if (find.guess_factor - middle).abs() < half_width { REFUTED } else { UNTESTED };
            find.trust = fade(find.trust, 1.0 - doubt * find.posture.likeness(posture));
        }
    }
}

impl Posture {
    fn of(wave: &Wave) -> Self {
        // What counts as another situation: most of all the speed, which every gun leads by.
        const OTHER_SPEED: f64 = 2.5;
        const OTHER_LATERAL_SPEED: f64 = 6.0;
        const OTHER_DISTANCE: f64 = 12.0 * HALF_WIDTH;
        const PER_GAIN_OF_SPEED: f64 = 1.2;

        let target = &wave.target;
        let speed = target.motion.velocity.abs();
        let gain = (speed - target.previous_velocity.abs()).clamp(-1.0, 1.0);
        let parts = [
            speed / OTHER_SPEED,
            PER_GAIN_OF_SPEED * gain,
            target.lateral_speed().abs() / OTHER_LATERAL_SPEED,
            target.distance / OTHER_DISTANCE,
        ];
        Self(parts.map(|value| value as f32))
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
    // Weights are never negative, so they sort as their bits do. Which is greater cannot be predicted.
    let mut best = [0; SUSPECTS];
    for mut next in suspects.map(Suspect::to_bits) {
        for held in &mut best {
            let outweighs = next >> 32 << 32 > *held;
            let lighter = select_unpredictable(outweighs, *held, next);
            *held = select_unpredictable(outweighs, next, *held);
            next = lighter;
        }
    }
    best.map(Suspect::from_bits)
}

/// The tiny term keeps a fading value clear of slow subnormal numbers.
#[inline]
fn fade(value: f32, kept: f32) -> f32 {
    value * kept + 1e-12
}
