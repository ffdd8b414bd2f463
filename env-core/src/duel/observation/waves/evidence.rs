//! What a battle has shown of the enemy's gun, in the few numbers that an observation can carry.
//!
//! It is what any surfer keeps: where real bullets were found, and where they were not. It models no particular gun.

use crate::duel::observation::note::{Suspect, Suspects, weightiest};
use crate::duel::rules::HALF_WIDTH;
use crate::duel::tracker::EndedWave;
use crate::duel::{Span, Wave};
use crate::lanes::Real;

/// How many found bullets are remembered.
pub(super) const FINDS: usize = 32;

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

/// The weights of the past and of the news, in a share that fades.
struct Fading {
    kept: f32,
    new: f32,
}

impl Fading {
    fn update(&self, share: &mut f64, happened: bool) {
        *share = (fade(*share as f32, self.kept) + self.new * f32::from(happened)).into();
    }
}

/// What the waves that have ended came to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcomes<R: Real = f64> {
    pub waves: R,
    pub hits: R,
    /// The fading share of waves that hit.
    pub recent_hit_rate: R,
    /// The fading shares of found bullets that matched each simple aim, or none.
    pub head_on: R,
    pub linear: R,
    pub circular: R,
    pub unmatched: R,
    pub exposure: R,
    /// The last turn of the step that `exposure` belongs to.
    pub exposed_until: R,
}

crate::numbers!(Outcomes {
    waves,
    hits,
    recent_hit_rate,
    head_on,
    linear,
    circular,
    unmatched,
    exposure,
    exposed_until
});

impl Outcomes {
    /// Takes in a wave that ended in `turn`, and of which the dodger covered the offsets `covered`.
    #[inline(always)]
    pub fn learn(
        &mut self,
        &EndedWave { ref wave, found, hit }: &EndedWave,
        covered: Option<Span>,
        turn: u32,
        frame_skip: u32,
    ) {
        self.waves += 1.0;
        self.hits += f64::from(hit);
        HIT_RATE.update(&mut self.recent_hit_rate, hit);
        if let Some(offset) = found {
            let [head_on, linear, circular] = wave.simple_aims.map(|aim| (aim - offset).abs() < SAME_AIM);
            MATCHES.update(&mut self.head_on, head_on);
            MATCHES.update(&mut self.linear, linear);
            MATCHES.update(&mut self.circular, circular);
            MATCHES.update(&mut self.unmatched, !(head_on || linear || circular));
        }
        if f64::from(turn) > self.exposed_until {
            self.exposure = 0.0;
            self.exposed_until = turn.next_multiple_of(frame_skip.max(1)).into();
        }
        self.exposure += covered.map_or(0.0, |span| span.width() / (2.0 * wave.escape_angle));
    }
}

/// The bullets that one battle has found. Each part has an array, so that the loops over them run on vectors.
#[derive(Clone, Debug, Default)]
pub(super) struct Finds {
    /// The parts of the dodger's [`Posture`] as each was aimed.
    pub postures: [[f32; FINDS]; 4],
    pub guess_factors: [f32; FINDS],
    /// From 1 down, as later waves show that the gun has moved on. It is 0 only past the last find.
    pub trusts: [f32; FINDS],
    pub count: usize,
}

/// The dodger as it was aimed at, scaled so that a difference of 1 in any makes another situation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Posture(pub [f32; 4]);

impl Finds {
    /// Takes in a wave of which the dodger covered the offsets `covered`.
    #[inline(always)]
    pub fn learn(&mut self, ended: &EndedWave, covered: Option<Span>) {
        match (ended.found, covered) {
            (Some(found), _) => self.find(&ended.wave, found),
            (None, Some(covered)) => self.rule_out(&ended.wave, covered),
            (None, None) => {}
        }
    }

    /// The likeliest places of the bullet of `wave`.
    #[inline(always)]
    pub fn suspects(&self, wave: &Wave) -> Suspects {
        let likeness = self.likeness(Posture::of(wave));
        let likeliest = weightiest(&std::array::from_fn(|find| self.trusts[find] * likeness[find]));
        let suspect = |(find, weight): (usize, f32)| Suspect {
            guess_factor: self.guess_factors[find % FINDS].into(),
            weight: weight.into(),
        };
        likeliest.map(suspect).into()
    }

    /// Adds a find, in place of the least trusted if there is no room.
    pub fn add(&mut self, posture: Posture, guess_factor: f32, trust: f32) {
        let weakest = || (0..FINDS).min_by_key(|&find| self.trusts[find].to_bits()).unwrap_or(0);
        let place = if self.count < FINDS { self.count } else { weakest() };
        self.count = self.count.max(place + 1);
        self.postures.iter_mut().zip(posture.0).for_each(|(parts, part)| parts[place] = part);
        (self.guess_factors[place], self.trusts[place]) = (guess_factor, trust);
    }

    #[inline(always)]
    fn find(&mut self, wave: &Wave, offset: f64) {
        let posture = Posture::of(wave);
        self.doubt(self.likeness(posture).map(|likeness| OUTDATED - REPLACED * likeness));
        self.add(posture, wave.guess_factor(offset) as f32, 1.0);
    }

    /// A wave that passes without a hit shows where its bullet was not.
    #[inline(always)]
    fn rule_out(&mut self, wave: &Wave, covered: Span) {
        let likeness = self.likeness(Posture::of(wave));
        let middle = wave.guess_factor(covered.middle()) as f32;
        let half_width = (0.5 * covered.width() / wave.escape_angle) as f32;
        self.doubt(std::array::from_fn(|find| {
            let doubt =
                if (self.guess_factors[find] - middle).abs() < half_width { REFUTED } else { UNTESTED };
            1.0 - doubt * likeness[find]
        }));
    }

    /// Leaves each find the share `kept` of its trust.
    #[inline(always)]
    fn doubt(&mut self, kept: [f32; FINDS]) {
        for (trust, kept) in self.trusts.iter_mut().zip(kept) {
            *trust = if *trust > 0.0 { fade(*trust, kept) } else { 0.0 };
        }
    }

    /// For each find: 1 for the same situation, and 1/4 at a difference of 1.
    #[inline(always)]
    fn likeness(&self, Posture(posture): Posture) -> [f32; FINDS] {
        let mut likeness = [0.0; FINDS];
        for (find, likeness) in likeness.iter_mut().enumerate() {
            let gap = |part: usize| self.postures[part][find] - posture[part];
            let squared = |part: usize| gap(part) * gap(part);
            let spread = 1.0 + ((squared(0) + squared(2)) + (squared(1) + squared(3)));
            *likeness = 1.0 / (spread * spread);
        }
        likeness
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
}

/// The tiny term keeps a fading value clear of slow subnormal numbers.
#[inline(always)]
fn fade(value: f32, kept: f32) -> f32 {
    value * kept + 1e-12
}
