//! The dodger's own habits, as a surfer's flattener keeps them: had a shot been aimed on each turn,
//! where would it have found the dodger? A gun that learns will fire at the commonest places.

use crate::duel::observation::note::{SUSPECTS, Suspect, Suspects, weightiest};
use crate::duel::rules::{HALF_WIDTH, MAX_POWER, bullet_speed, escape_angle};
use crate::duel::{Setup, Target, Wave};
use crate::lanes::{Each, LaneSet, Lanes, One, Real, Single};

/// Across the guess factors from −1 to 1.
pub(super) const BINS: usize = 31;
/// The bin of a guess factor of 0.
const MIDDLE: f32 = (BINS / 2) as f32;
/// Three distances, times five speeds, times braking, steady or speeding up.
pub(super) const SEGMENTS: usize = 3 * 5 * 3;

/// Adding this to a single leaves the nearest whole number in its low bits, which is quicker than a cast.
const WHOLE: f64 = (1 << 23) as f64;

/// The turns that the log holds.
const LOGGED: usize = 32;

/// The counts of one battle in each lane, by kind of situation and guess factor.
///
/// A turn only logs a few columns. Each lane counts its part of the log when it needs its counts, or has fallen far behind.
/// That touches far less memory than counting on every turn.
#[derive(Clone, Debug, Default)]
pub(super) struct Visits<L: Lanes = One> {
    /// One for each of the last turns, as far back as a bullet would still be flying.
    pub moments: Each<Vec<LoggedTurn>, L>,
    /// The angle that the dodger has driven clockwise around the enemy in this round. Differences
    /// of it stand in for offsets on a wave, and take no arctangent.
    pub driven: L::Single,
    /// Those of the last shot.
    pub speed: L::Single,
    pub bins_per_radian: L::Single,
    pub counts: Each<Vec<[u8; BINS]>, L>,
    /// A ring, and the turns that have gone into it. That count wraps around.
    pub log: Box<[LoggedTurn<L::Single>; LOGGED]>,
    pub logged: u8,
    /// How many of those each lane has counted.
    pub counted: Each<u8, L>,
}

/// A turn on which the enemy could have aimed. For 8 lanes it fills one line of the cache.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LoggedTurn<R = Single> {
    pub driven: R,
    /// Its sign is the dodger's direction, and its low bits hold the segment and the flight. It is 0 until the enemy has
    /// been met.
    packed: R,
}

impl<R: Real> LoggedTurn<R> {
    /// A bullet would need `flight` turns to reach the dodger as it is now. So those of all earlier moments have arrived.
    #[inline(always)]
    pub fn new(driven: R, direction: R, segment: R, flight: R) -> Self {
        let flight = flight.bounded(0.0, f64::from(u16::MAX)).whole_part();
        Self { driven, packed: (segment + flight * 64.0 + WHOLE).copysign(direction) }
    }
}

impl LoggedTurn {
    #[inline(always)]
    pub fn direction(self) -> Single {
        self.packed.sign()
    }

    #[inline(always)]
    pub fn segment(self) -> usize {
        self.packed.0.to_bits() as usize % 64
    }

    #[inline(always)]
    fn flight(self) -> usize {
        usize::from((self.packed.0.to_bits() / 64) as u16)
    }
}

impl Visits {
    pub fn footprint(setup: &Setup) -> usize {
        SEGMENTS * BINS + (setup.longest_flight() + LOGGED) * size_of::<LoggedTurn>()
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
        self.moments.reserve_exact(setup.longest_flight() + LOGGED);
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
        let me = me.convert::<L::Single>();
        let sweep = (me.motion.position - me.gun).cross(me.motion.step());
        let driven = self.driven + sweep / (me.distance * me.distance + 1.0);
        self.driven.set_where(met.into(), driven);
        let moment =
            LoggedTurn::new(driven, me.direction, segment(&me), (me.distance - HALF_WIDTH) / self.speed);
        self.log[usize::from(self.logged) % LOGGED] =
            LoggedTurn { packed: L::Single::when(met.into(), moment.packed), ..moment };
        self.logged = self.logged.wrapping_add(1);
    }

    /// Counts the turns that `lane` has logged.
    #[inline(never)]
    fn count(&mut self, lane: usize) {
        if self.counted[lane] == self.logged {
            return;
        }
        let (moments, counts, log) = (&mut self.moments[lane], &mut self.counts[lane][..], &*self.log);
        let own = |column: &L::Single| Single::from(column.lane(lane));
        let uncounted = self.logged.wrapping_sub(std::mem::replace(&mut self.counted[lane], self.logged));
        let end = usize::from(self.logged) + LOGGED;
        let mut turns = end - usize::from(uncounted)..end;
        while !turns.is_empty() && log[turns.start % LOGGED].packed.lane(lane) == 0.0 {
            turns.start += 1;
        }
        let (known, logged) = (moments.len(), turns.map(|turn| &log[turn % LOGGED]));
        moments.extend(
            logged.map(|moment| LoggedTurn { driven: own(&moment.driven), packed: own(&moment.packed) }),
        );

        let (bins_per_radian, mut arrived) = (own(&self.bins_per_radian), 0);
        for turn in known..moments.len() {
            let (all, now) = (&moments[..], moments[turn]);
            while arrived + now.flight() < turn {
                let then = all[arrived];
                let bin = ((now.driven - then.driven) * then.direction() * bins_per_radian)
                    .limited(f64::from(MIDDLE));
                let bin = (bin + (WHOLE + f64::from(MIDDLE))).0.to_bits() as usize % 32;
                let counts = &mut counts[then.segment()];
                if counts[bin] == u8::MAX {
                    *counts = counts.map(|count| count / 2);
                }
                counts[bin] += 1;
                arrived += 1;
            }
        }
        moments.drain(..arrived);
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

    /// The counts of `lane` that a dodger at this `distance` adds to.
    #[inline(always)]
    pub fn counts_at(&self, lane: usize, distance: f64) -> &[[u8; BINS]] {
        let first = range(distance) as usize;
        self.counts[lane].get(first..first + SEGMENTS / 3).unwrap_or_default()
    }

    /// The commonest places of `lane` in situations like that of `wave`.
    #[inline(always)]
    pub fn habits(&mut self, lane: usize, wave: &Wave) -> Suspects {
        self.count(lane);
        let counts = &self.counts[lane][segment(&wave.target.convert::<Single>()).lane(0) as usize];
        let commonest = commonest(counts);
        let suspect = |(bin, count): (usize, f32)| {
            // A gun fires at the very top, so a place that is a little behind counts for much less.
            let share = count / (commonest[0].1 + 1.0);
            let guess_factor = (f32::from(bin as u8) - MIDDLE) * (1.0 / MIDDLE);
            Suspect { guess_factor: guess_factor.into(), weight: (share * share * share).into() }
        };
        commonest.map(suspect).into()
    }
}

/// The bins with the greatest of `counts`, in order, each with its count.
///
/// Counts often tie, and policies were trained on the ties that an insertion sort leaves. So those that are high
/// enough go through one.
#[inline(always)]
fn commonest(counts: &[u8; BINS]) -> [(usize, f32); SUSPECTS] {
    let counts: [f32; 32] = std::array::from_fn(|bin| counts.get(bin).copied().unwrap_or(0).into());
    let bar = weightiest(&counts)[SUSPECTS - 1].1.max(1.0);
    let mut bins = (0..32).fold(0u32, |bins, bin| bins | u32::from(counts[bin] >= bar) << bin);
    let mut best = [0u32; SUSPECTS];
    while bins != 0 {
        let bin = bins.trailing_zeros();
        // A small whole number leaves its low bits free for the bin.
        let mut next = counts[bin as usize].to_bits() | bin;
        for held in &mut best {
            (*held, next) =
                std::hint::select_unpredictable(next / 32 > *held / 32, (next, *held), (*held, next));
        }
        bins &= bins - 1;
    }
    best.map(|bits| (bits as usize % 32, f32::from_bits(bits & !31)))
}

#[inline(always)]
fn segment<R: Real>(target: &Target<R>) -> R {
    let (speed, before) = (target.motion.velocity.abs(), target.previous_velocity.abs());
    let change = R::when(speed.gt(before - 0.5), 1.0) + R::when(speed.gt(before + 0.5), 1.0);
    range(target.distance) + (speed * 0.5).whole_part().at_most(4.0) * 3.0 + change
}

/// The first of the segments for this `distance`.
#[inline(always)]
fn range<R: Real>(distance: R) -> R {
    R::when(distance.ge(540.0), 15.0) + R::when(distance.ge(720.0), 15.0)
}
