//! How a robot has looked to the enemy of late.

use crate::cpu::prefetch;
use crate::duel::{Percepts, Scan, Target};
use crate::lanes::{Each, LaneSet, Lanes, One};

/// The turns that are remembered.
const TURNS: usize = 4;

/// The robot as the enemy saw it on the last few turns, in each lane.
#[derive(Clone, Debug, Default)]
pub(crate) struct Looks<L: Lanes = One> {
    /// The lanes that have had a scan in this round, and the turn of the first.
    pub met: LaneSet,
    pub first_turn: Each<u32, L>,
    /// A ring, so that a turn writes only one of them. `head` is the place of the latest turn in every lane.
    ring: Box<[Target<L::Double>; TURNS]>,
    head: usize,
}

impl Looks {
    /// From those of the turns up to `turn`, each at its turn's remainder.
    pub fn by_turn(ring: [Target; TURNS], met: Option<u32>, turn: u32) -> Self {
        Self {
            met: met.is_some().into(),
            first_turn: met.unwrap_or(0).into(),
            ring: ring.into(),
            head: turn as usize % TURNS,
        }
    }

    /// The inverse of that.
    pub fn to_turns(&self, turn: u32) -> [Target; TURNS] {
        std::array::from_fn(|place| self.ring[(self.head + place + TURNS - turn as usize % TURNS) % TURNS])
    }
}

impl<L: Lanes> Looks<L> {
    /// The latest.
    #[inline(always)]
    pub fn now(&self) -> &Target<L::Double> {
        self.before(0)
    }

    /// That of `turn` in `lane`, or the nearest to it that is remembered. The latest is of the turn `now`.
    #[inline]
    pub fn at(&self, lane: usize, turn: u32, now: u32) -> Target {
        let first = if self.met.has(lane) { self.first_turn[lane] } else { now };
        self.before(now.wrapping_sub(turn.max(first).max(now.saturating_sub(3))) as usize).lane(lane)
    }

    /// Moves on by so many `turns`.
    #[inline(always)]
    pub fn advance(&mut self, turns: f64) {
        self.head = (self.head + turns as i64 as usize % TURNS) % TURNS;
    }

    /// Notes the robot of `percepts` in the lanes `on`. The enemy has been `met` in some, and in a gap between scans
    /// is taken to be where it was last `seen`.
    #[inline(always)]
    pub fn note(&mut self, percepts: &Percepts<'_, L>, seen: &Scan<L::Double>, met: LaneSet, on: LaneSet) {
        let (me, mut scan, unseen) = (percepts.me, *seen, on - percepts.scanned);
        if unseen.any() {
            scan.set_where(unseen.into(), Scan::new(me.motion.position, seen.motion, seen.energy));
        }
        let known = (self.met | (L::ALL - on)).into();
        let look =
            self.before(1).then_or_new(known, seen.motion.position, scan.returned(me.motion, me.energy));
        if (on - met).any() {
            self.ring[self.head % TURNS].set_where(met.into(), look);
        } else {
            self.ring[self.head % TURNS] = look;
        }
        for lane in (met & on) - self.met {
            self.first_turn[lane] = percepts.turn_in(lane);
        }
        self.met = met;
    }

    /// Starts to bring into the cache what the coming turn reads. The CPU fetches the rest of a block's by itself.
    #[inline(always)]
    pub fn prefetch(&self) {
        if L::WIDTH == 1 { prefetch(&*self.ring) } else { prefetch(&self.now().direction) }
    }

    pub fn swap_lane(&mut self, lane: usize, one: &mut Looks) {
        let Self { met, first_turn, ring, head } = self;
        met.swap_lane(lane, &mut one.met);
        first_turn.swap_lane(lane, &mut one.first_turn);
        for place in 0..TURNS {
            ring[(*head + place) % TURNS].swap_lane(lane, &mut one.ring[(one.head + place) % TURNS]);
        }
    }

    /// That of so many `turns` before the latest.
    #[inline(always)]
    pub fn before(&self, turns: usize) -> &Target<L::Double> {
        &self.ring[self.head.wrapping_sub(turns) % TURNS]
    }
}
