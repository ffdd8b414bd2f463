//! A future of the dodger, as far as it has been played.

use super::MOST_WAVES;
use super::driver::Pose;
use super::pace::Controls;
use crate::duel::Span;
use crate::geometry::Point;
use crate::lanes::Real;

/// A future of the dodger. It is played in lanes of `f32`, which doubles hold exactly between one ride and the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Future<R: Real = f64> {
    pub(super) pose: Pose<R>,
    /// The turns since the present.
    pub(super) elapsed: R,
    /// The offsets covered on each wave.
    pub(super) covered: [Span<R>; MOST_WAVES],
    /// Under a [`Pace`](super::Pace), the action of the step that it is in.
    pub(super) held: Controls<R>,
}

impl Future {
    /// How many turns after the present it ends.
    #[inline]
    pub fn elapsed(&self) -> u32 {
        self.elapsed as u32
    }

    /// Where the dodger would be, from the middle of the field, if it kept its velocity for `turns` more.
    #[inline]
    pub fn bound_for(&self, turns: f64) -> Point {
        self.pose.position + self.pose.facing * self.pose.velocity * turns
    }

    /// Itself in every lane.
    #[inline(always)]
    pub(super) fn convert<R: Real>(&self) -> Future<R> {
        let mut covered = [Span::empty(); MOST_WAVES];
        for (lanes, span) in covered.iter_mut().zip(&self.covered) {
            *lanes = span.convert();
        }
        Future { pose: self.pose.convert(), elapsed: self.elapsed.into(), covered, held: self.held.convert() }
    }
}

impl<R: Real> Future<R> {
    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> Future {
        let mut covered = [Span::empty(); MOST_WAVES];
        for (span, lanes) in covered.iter_mut().zip(&self.covered) {
            *span = lanes.lane(lane);
        }
        Future {
            pose: self.pose.lane(lane),
            elapsed: self.elapsed.lane(lane),
            covered,
            held: self.held.lane(lane),
        }
    }

    #[inline(always)]
    pub(super) fn set_lane(&mut self, lane: usize, future: &Future) {
        self.pose.set_lane(lane, future.pose);
        self.elapsed.set_lane(lane, future.elapsed);
        for (lanes, span) in self.covered.iter_mut().zip(&future.covered) {
            lanes.set_lane(lane, *span);
        }
        self.held.set_lane(lane, future.held);
    }
}
