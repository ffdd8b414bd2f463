//! Where the target has been, so that a gun can play a piece of its past forward from the present.

use super::Sight;
use super::votes::Votes;
use crate::cpu::{prefetch_end, prefetch_first};
use crate::duel::learning::Nearest;
use crate::geometry::Point;

/// Positions are kept in eighths of a unit, and headings in 14 bits.
const FINE: f64 = 8.0;
const SECTOR: f64 = std::f64::consts::TAU / 16384.0;

/// The target's last poses, oldest first.
#[derive(Clone, Debug)]
pub(crate) struct Trail<const CAPACITY: usize> {
    pub poses: Vec<Pose>,
    /// Whether the target last moved astern. Which end leads makes no difference to a pose.
    pub astern: bool,
    pub new_round: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub x: u16,
    pub y: u16,
    /// The way that it travels, in 14 bits, then whether that is clockwise round the gun, then
    /// whether this is a round's first turn.
    pub travel: u16,
}

impl Pose {
    fn position(self) -> Point {
        Point::new(self.x.into(), self.y.into()) * (1.0 / FINE)
    }

    /// The unit vectors along its travel, and across that toward the gun's side.
    fn frame(self) -> (Point, Point) {
        let ahead = Point::along(f64::from(self.travel >> 2) * SECTOR);
        (ahead, if self.travel & 2 == 0 { -ahead.right() } else { ahead.right() })
    }

    fn starts_round(self) -> bool {
        self.travel & 1 == 1
    }
}

impl<const CAPACITY: usize> Default for Trail<CAPACITY> {
    fn default() -> Self {
        Self { poses: Vec::with_capacity(CAPACITY), astern: false, new_round: true }
    }
}

impl<const CAPACITY: usize> Trail<CAPACITY> {
    pub const FOOTPRINT: usize = CAPACITY * size_of::<Pose>();

    pub fn start_round(&mut self) {
        (self.astern, self.new_round) = (false, true);
    }

    pub fn is_astern(&self) -> bool {
        self.astern
    }

    #[inline]
    pub fn prefetch(&self) {
        prefetch_end(&self.poses);
    }

    /// Adds this turn's pose.
    #[inline]
    pub fn record(&mut self, sight: &Sight<'_>) {
        let (target, motion) = (sight.target, &sight.target.motion);
        self.astern = (motion.velocity < 0.0) | ((motion.velocity == 0.0) & self.astern);
        let travel = (((motion.heading / SECTOR + 0.5) as u16) << 2) ^ (u16::from(self.astern) << 15);
        let pose = Pose {
            x: (motion.position.x * FINE + 0.5) as u16,
            y: (motion.position.y * FINE + 0.5) as u16,
            travel: travel
                | u16::from(target.direction > 0.0) << 1
                | u16::from(std::mem::take(&mut self.new_round)),
        };
        log::<CAPACITY, _>(&mut self.poses, pose);
    }

    /// The clockwise offset at which most of the futures of these past `moments` end. The nearer count
    /// for more, though less so the greater `slack` is.
    #[inline(always)]
    pub fn aim(&self, sight: &Sight<'_>, moments: Nearest, slack: f32) -> f64 {
        for moment in moments.clone() {
            prefetch_first::<48, _>(&self.poses[self.poses.len().saturating_sub(1 + moment.age as usize)..]);
        }
        let mut votes = Votes::new(sight);
        for moment in moments {
            if let Some(offset) = self.replay(sight, moment.age as usize) {
                let distance = moment.distance as f32 + slack;
                votes.add_offset(offset, 1.0 / (distance * distance));
            }
        }
        votes.winner()
    }

    /// The offset at which a bullet meets the target if it now does what it did `age` turns ago. None if that
    /// runs into the end of a round, or well out of the field.
    #[inline(always)]
    fn replay(&self, sight: &Sight<'_>, age: usize) -> Option<f64> {
        let (&then, later) = self.poses[self.poses.len().checked_sub(1 + age)?..].split_first()?;
        let ((ahead, inward), (was_ahead, was_inward)) = (self.poses.last()?.frame(), then.frame());
        let (start, gun) = (sight.target.motion.position, sight.target.gun);
        let mut flown = 0.0;
        for pose in later.iter().take_while(|pose| !pose.starts_round()) {
            let moved = pose.position() - then.position();
            let way = start - gun + ahead * moved.dot(was_ahead) + inward * moved.dot(was_inward);
            flown += sight.speed;
            if flown * flown >= way.dot(way) {
                let inside = sight.percept.setup.inside(gun + way);
                return (inside.distance(gun + way) < 40.0)
                    .then(|| sight.target.axis().angle_to(inside - gun));
            }
        }
        None
    }
}

/// Adds `entry` to a log that forgets its oldest eighth when it is full.
#[inline]
pub(super) fn log<const CAPACITY: usize, T>(entries: &mut Vec<T>, entry: T) {
    if entries.len() >= CAPACITY {
        entries.drain(..CAPACITY / 8);
    }
    entries.push(entry);
}
