//! The dodger's own habits, as a surfer's flattener keeps them: had a shot been aimed on each turn,
//! where would it have found the dodger? A gun that learns will fire at the commonest places.

use std::collections::VecDeque;

use super::evidence::{SUSPECTS, Suspect, weightiest};
use crate::duel::rules::{HALF_WIDTH, MAX_POWER, bullet_speed, escape_angle};
use crate::duel::{Setup, Target, Wave};

/// Across the guess factors from −1 to 1.
const BINS: usize = 31;
/// The bin of a guess factor of 0.
const MIDDLE: f32 = (BINS / 2) as f32;
/// Three distances, times five speeds, times braking, steady or speeding up.
const SEGMENTS: usize = 3 * 5 * 3;

/// The counts of one battle, by kind of situation and guess factor.
#[derive(Clone, Debug)]
pub(crate) struct Visits {
    /// One for each of the last turns, as far back as a bullet would still be flying.
    pub moments: VecDeque<Moment>,
    /// The angle that the dodger has driven clockwise around the enemy in this round. Differences
    /// of it stand in for offsets on a wave, and take no arctangent.
    pub driven: f32,
    /// Those of the last shot.
    pub speed: f32,
    pub bins_per_radian: f32,
    pub counts: Vec<[u8; BINS]>,
}

/// A turn on which the enemy could have aimed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub driven: f32,
    pub direction: i8,
    pub segment: u8,
}

impl Default for Visits {
    fn default() -> Self {
        let counts = vec![[0; BINS]; SEGMENTS];
        Self { moments: VecDeque::new(), driven: 0.0, speed: 0.0, bins_per_radian: 0.0, counts }
    }
}

impl Visits {
    pub fn footprint(setup: &Setup) -> usize {
        SEGMENTS * BINS + setup.longest_flight() * size_of::<Moment>()
    }

    pub fn forget(&mut self) {
        self.counts.fill([0; BINS]);
    }

    pub fn start_round(&mut self, setup: &Setup) {
        self.moments.clear();
        self.moments.reserve_exact(setup.longest_flight());
        self.driven = 0.0;
        self.expect(bullet_speed(MAX_POWER));
    }

    /// Takes bullets to fly at `speed` from now on.
    pub fn expect(&mut self, speed: f64) {
        self.speed = speed as f32;
        self.bins_per_radian = MIDDLE / escape_angle(speed) as f32;
    }

    /// Takes in one turn of the dodger, as the enemy sees it.
    #[inline(always)]
    pub fn see(&mut self, me: &Target) {
        let sweep = (me.motion.position - me.gun).cross(me.motion.step());
        self.driven += sweep as f32 / (me.distance * me.distance + 1.0) as f32;
        while self.moments.len() as f32 * self.speed > (me.distance - HALF_WIDTH) as f32
            && let Some(then) = self.moments.pop_front()
        {
            let offset = (self.driven - then.driven) * f32::from(then.direction);
            let bin = ((offset * self.bins_per_radian + MIDDLE + 0.5) as u8).min(BINS as u8 - 1);
            let (counts, bin) = (&mut self.counts[usize::from(then.segment)], usize::from(bin));
            if counts[bin] == u8::MAX {
                *counts = counts.map(|count| count / 2);
            }
            counts[bin] += 1;
        }
        self.moments.push_back(Moment {
            driven: self.driven,
            direction: me.direction as i8,
            segment: segment(me),
        });
    }

    /// The commonest places in situations like that of `wave`, the very commonest first.
    pub fn habits(&self, wave: &Wave) -> [Suspect; SUSPECTS] {
        let bins = self.counts[usize::from(segment(&wave.target))].iter().zip(0u8..);
        let commonest = weightiest(bins.map(|(&count, bin)| Suspect {
            guess_factor: (f32::from(bin) - MIDDLE) * (1.0 / MIDDLE),
            weight: count.into(),
        }));
        commonest.map(|place| {
            // A gun fires at the very top, so a place that is a little behind counts for much less.
            let share = place.weight / (commonest[0].weight + 1.0);
            Suspect { weight: share * share * share, ..place }
        })
    }
}

#[inline]
fn segment(target: &Target) -> u8 {
    let (speed, before) = (target.motion.velocity.abs(), target.previous_velocity.abs());
    15 * (u8::from(target.distance >= 540.0) + u8::from(target.distance >= 720.0))
        + 3 * ((speed * 0.5) as u8).min(4)
        + u8::from(speed > before - 0.5)
        + u8::from(speed > before + 0.5)
}
