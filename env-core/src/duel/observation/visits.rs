//! The dodger's own habits, as a surfer's flattener keeps them: had a shot been aimed on each turn,
//! where would it have found the dodger? A gun that learns will fire at the commonest places.

use std::collections::VecDeque;

use super::note::{Suspect, Suspects, weightiest};
use crate::duel::rules::{HALF_WIDTH, MAX_POWER, bullet_speed, escape_angle};
use crate::duel::{Setup, Target, Wave};
use crate::lanes::{Each, LaneSet, Lanes, One, Real};

/// Across the guess factors from −1 to 1.
const BINS: usize = 31;
/// The bin of a guess factor of 0.
const MIDDLE: f32 = (BINS / 2) as f32;
/// Three distances, times five speeds, times braking, steady or speeding up.
const SEGMENTS: usize = 3 * 5 * 3;

/// The turns that the log holds.
const LOGGED: usize = 32;

/// The counts of one battle in each lane, by kind of situation and guess factor.
///
/// A turn only logs a few columns. Each lane counts its part of the log when it needs its counts, or has fallen far behind.
/// That touches far less memory than counting on every turn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Visits<L: Lanes = One> {
    /// One for each of the last turns, as far back as a bullet would still be flying.
    pub moments: Each<VecDeque<Moment>, L>,
    /// The angle that the dodger has driven clockwise around the enemy in this round. Differences
    /// of it stand in for offsets on a wave, and take no arctangent.
    pub driven: L::Single,
    /// Those of the last shot.
    pub speed: L::Single,
    pub bins_per_radian: L::Single,
    pub counts: Each<Vec<[u8; BINS]>, L>,
    /// A ring, and the turns that have gone into it. That count wraps around.
    pub log: Box<[Entry<L::Single>; LOGGED]>,
    pub logged: u8,
    /// How many of those each lane has counted.
    pub counted: Each<u8, L>,
}

/// One turn of the log.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry<R> {
    driven: R,
    /// How far a bullet has to fly.
    flight: R,
    /// One more than the segment, times the direction. It is 0 until the enemy has been met.
    situation: R,
}

/// A turn on which the enemy could have aimed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub driven: f32,
    pub direction: i8,
    pub segment: u8,
}

impl Visits {
    pub fn footprint(setup: &Setup) -> usize {
        SEGMENTS * BINS + setup.longest_flight() * size_of::<Moment>()
    }

    /// Counts all that is logged. The table is made only now, since a lane that holds no game needs none.
    pub fn settle(&mut self) {
        self.counts.resize(SEGMENTS, [0; BINS]);
        self.count(0);
    }

    pub fn forget(&mut self) {
        self.count(0);
        self.counts.fill([0; BINS]);
    }

    pub fn start_round(&mut self, setup: &Setup) {
        self.settle();
        self.moments.clear();
        self.moments.reserve_exact(setup.longest_flight());
        self.driven = 0.0.into();
        self.expect(0, bullet_speed(MAX_POWER), escape_angle(bullet_speed(MAX_POWER)));
    }
}

impl<L: Lanes> Visits<L> {
    /// Takes the bullets of `lane` to fly at `speed` from now on, which gives them this `escape_angle`.
    #[inline(always)]
    pub fn expect(&mut self, lane: usize, speed: f64, escape_angle: f64) {
        self.count(lane);
        self.speed.set_lane(lane, speed);
        self.bins_per_radian.set_lane(lane, (MIDDLE / escape_angle as f32).into());
    }

    /// Takes in one turn of the dodger as the enemy sees it, in the lanes where that has been `met`.
    #[inline(always)]
    pub fn see(&mut self, me: &Target<L::Double>, met: LaneSet) {
        if usize::from(self.logged) % (LOGGED / 2) == 0 {
            for lane in 0..L::WIDTH {
                if usize::from(self.logged.wrapping_sub(self.counted[lane])) > LOGGED / 2 {
                    self.count(lane);
                }
            }
        }
        let sweep = (me.motion.position - me.gun).cross(me.motion.step()).convert::<L::Single>();
        let driven = self.driven + sweep / (me.distance * me.distance + 1.0).convert::<L::Single>();
        self.driven.set_where(met.into(), driven);
        let situation = ((segment(me) + 1.0) * me.direction).convert::<L::Single>();
        self.log[usize::from(self.logged) % LOGGED] = Entry {
            driven,
            flight: (me.distance - HALF_WIDTH).convert(),
            situation: L::Single::when(met.into(), situation),
        };
        self.logged = self.logged.wrapping_add(1);
    }

    /// Counts the turns that `lane` has logged.
    #[inline(never)]
    fn count(&mut self, lane: usize) {
        let number = |column: &L::Single| column.lane(lane) as f32;
        let (speed, bins_per_radian) = (number(&self.speed), number(&self.bins_per_radian));
        let (moments, counts) = (&mut self.moments[lane], &mut self.counts[lane][..]);
        let first = std::mem::replace(&mut self.counted[lane], self.logged);
        for turn in 0..self.logged.wrapping_sub(first) {
            let entry = &self.log[usize::from(first.wrapping_add(turn)) % LOGGED];
            let (driven, situation) = (number(&entry.driven), number(&entry.situation) as i8);
            if situation == 0 {
                continue;
            }
            while moments.len() as i32 as f32 * speed > number(&entry.flight)
                && let Some(then) = moments.pop_front()
            {
                let offset = (driven - then.driven) * f32::from(then.direction);
                let bin = ((offset * bins_per_radian + MIDDLE + 0.5) as u8).min(BINS as u8 - 1);
                let (counts, bin) = (&mut counts[usize::from(then.segment)], usize::from(bin));
                if counts[bin] == u8::MAX {
                    *counts = counts.map(|count| count / 2);
                }
                counts[bin] += 1;
            }
            moments.push_back(Moment {
                driven,
                direction: situation.signum(),
                segment: situation.unsigned_abs() - 1,
            });
        }
    }

    /// Trades all that it has in `lane` for that of a single environment.
    pub fn swap_lane(&mut self, lane: usize, one: &mut Visits) {
        self.count(lane);
        one.count(0);
        let Self { moments, driven, speed, bins_per_radian, counts, log: _, logged: _, counted: _ } = self;
        moments.swap_lane(lane, &mut one.moments);
        driven.swap_lane(lane, &mut one.driven);
        speed.swap_lane(lane, &mut one.speed);
        bins_per_radian.swap_lane(lane, &mut one.bins_per_radian);
        counts.swap_lane(lane, &mut one.counts);
    }

    /// The commonest places of `lane` in situations like that of `wave`.
    #[inline(always)]
    pub fn habits(&mut self, lane: usize, wave: &Wave) -> Suspects {
        self.count(lane);
        let counts = &self.counts[lane][segment(&wave.target) as usize];
        let commonest = weightiest(&std::array::from_fn(|bin| counts.get(bin).copied().unwrap_or(0).into()));
        let suspect = |(bin, count): (usize, f32)| {
            // A gun fires at the very top, so a place that is a little behind counts for much less.
            let share = count / (commonest[0].1 + 1.0);
            let guess_factor = (f32::from(bin as u8) - MIDDLE) * (1.0 / MIDDLE);
            Suspect { guess_factor: guess_factor.into(), weight: (share * share * share).into() }
        };
        commonest.map(suspect).into()
    }
}

#[inline(always)]
fn segment<R: Real>(target: &Target<R>) -> R {
    let (speed, before) = (target.motion.velocity.abs(), target.previous_velocity.abs());
    let range = R::when(target.distance.ge(540.0), 15.0) + R::when(target.distance.ge(720.0), 15.0);
    let change = R::when(speed.gt(before - 0.5), 1.0) + R::when(speed.gt(before + 0.5), 1.0);
    range + (speed * 0.5).whole_part().at_most(4.0) * 3.0 + change
}
