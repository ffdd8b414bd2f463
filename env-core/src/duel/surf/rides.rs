//! Plays the candidate paths of one surfer side by side, with a path in each lane.

use super::chances::Chances;
use super::outlook::{Outlook, is_multiple};
use super::{Future, Predictor};
use crate::lanes::{Job, LaneSet, Lanes, Mask, Real, on_widest};

/// For how many turns a retreat is played.
const RETREAT_TURNS: u32 = 20;

/// A future that holds one direction until a wave has passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ride {
    /// Where it starts, and once it has been played, where it ends.
    pub future: Future,
    pub direction: i8,
    /// What that wave is expected to cost, in hits at full power.
    pub risk: f64,
    /// What it is expected to cost later to be as near the enemy as it ends.
    pub exposure: f64,
}

impl Ride {
    /// A ride that has yet to be played.
    #[inline]
    pub fn new(future: Future, direction: i8) -> Self {
        Self { future, direction, risk: 0.0, exposure: 0.0 }
    }
}

/// A point on a ride from which other rides may branch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fork {
    /// The index of that ride.
    pub trunk: usize,
    pub future: Future,
    /// Whether the wave has passed, so that the ride ends here.
    pub is_end: bool,
}

impl Predictor<'_> {
    /// Plays each of `rides` until wave `index` has passed, and gives it its costs.
    ///
    /// Neighbours share a vector, which takes as long as its longest ride. So put like with like.
    pub fn ride(&self, rides: &mut [Ride], index: usize) {
        on_widest(Rides { predictor: self, rides, index });
    }

    /// Plays each of `trunks` until wave `index` has passed, and returns its future after every `stride` turns
    /// and at its end. The order depends on the CPU.
    pub fn forks(&self, trunks: &[Ride], index: usize, stride: u32) -> Vec<Fork> {
        on_widest(Forks { predictor: self, trunks, index, stride })
    }

    /// With no wave to dodge: the direction that gains the most distance.
    pub fn retreat(&self) -> i8 {
        on_widest(Retreat(self))
    }
}

/// The work of [`Predictor::ride`].
pub(super) struct Rides<'a> {
    pub predictor: &'a Predictor<'a>,
    pub rides: &'a mut [Ride],
    pub index: usize,
}

impl Job for Rides<'_> {
    type Output = ();

    fn run<L: Lanes>(self) {
        let Self { predictor, rides, index } = self;
        L::vectorize(
            #[inline(always)]
            || {
                let (outlook, harm) = (Outlook::<L>::new(predictor), predictor.harm(index));
                let chances = Chances::<L>::new(|_| Some(&predictor.threats[index].danger));
                for rides in rides.chunks_mut(L::WIDTH) {
                    let (mut future, direction) = in_lanes(rides);
                    outlook.ride(&mut future, direction, index);
                    let (chance, exposure) =
                        (chances.within(future.covered[index]), predictor.exposure(&future));
                    for (lane, ride) in rides.iter_mut().enumerate() {
                        ride.future = future.lane(lane);
                        ride.risk = harm * chance.lane(lane);
                        ride.exposure = exposure.lane(lane);
                    }
                }
            },
        );
    }
}

/// The work of [`Predictor::forks`].
pub(super) struct Forks<'a> {
    pub predictor: &'a Predictor<'a>,
    pub trunks: &'a [Ride],
    pub index: usize,
    pub stride: u32,
}

impl Job for Forks<'_> {
    type Output = Vec<Fork>;

    fn run<L: Lanes>(self) -> Vec<Fork> {
        let Self { predictor, trunks, index, stride } = self;
        let mut forks = Vec::with_capacity(16 * trunks.len());
        L::vectorize(
            #[inline(always)]
            || {
                let outlook = Outlook::<L>::new(predictor);
                for (chunk, trunks) in trunks.chunks(L::WIDTH).enumerate() {
                    let (mut future, direction) = in_lanes::<L::Single>(trunks);
                    let (start, mut coming) = (future.elapsed, outlook.is_coming(&future, index));
                    while coming.any() {
                        let on = outlook.in_phase(&future, coming);
                        outlook.advance(&mut future, on, direction);
                        outlook.sweep(&mut future, on, 1.0.into(), index);
                        coming = coming & outlook.is_coming(&future, index);
                        let branches = on & (!coming | is_multiple(future.elapsed - start, stride));
                        for lane in branches.lanes() & LaneSet::first(trunks.len()) {
                            let (trunk, is_end) = (chunk * L::WIDTH + lane, !coming.lanes().has(lane));
                            forks.push(Fork { trunk, future: future.lane(lane), is_end });
                        }
                    }
                }
            },
        );
        forks
    }
}

/// The work of [`Predictor::retreat`].
pub(super) struct Retreat<'a>(pub &'a Predictor<'a>);

impl Job for Retreat<'_> {
    type Output = i8;

    fn run<L: Lanes>(self) -> i8 {
        let Self(predictor) = self;
        let mut rides = [0, 1, -1].map(|direction| Ride::new(predictor.now(), direction));
        L::vectorize(
            #[inline(always)]
            || {
                let outlook = Outlook::<L>::new(predictor);
                for rides in rides.chunks_mut(L::WIDTH) {
                    let (mut future, direction) = in_lanes(rides);
                    for _ in 0..RETREAT_TURNS {
                        outlook.advance(&mut future, L::ALL.into(), direction);
                        future.elapsed = future.elapsed + 1.0;
                    }
                    let exposure = predictor.exposure(&future);
                    for (lane, ride) in rides.iter_mut().enumerate() {
                        ride.exposure = exposure.lane(lane);
                    }
                }
            },
        );
        rides.iter().min_by(|a, b| a.exposure.total_cmp(&b.exposure)).map_or(0, |best| best.direction)
    }
}

/// The futures and the directions of `rides`. Any lanes that are left over repeat the first, and so add no turns.
#[inline(always)]
fn in_lanes<R: Real>(rides: &[Ride]) -> (Future<R>, R) {
    let (mut future, mut direction) = (rides[0].future.convert::<R>(), R::from(rides[0].direction.into()));
    for (lane, ride) in rides.iter().enumerate().skip(1) {
        future.set_lane(lane, &ride.future);
        direction.set_lane(lane, ride.direction.into());
    }
    (future, direction)
}
