//! The `pattern` gun: finds the target's recent moves in its past, and plays what followed forward.

use serde::{Deserialize, Serialize};

use super::votes::Votes;
use super::{Gun, Sight};
use crate::duel::Setup;
use crate::duel::learning::{Nearest, Neighbour, difference};
use crate::geometry::Point;
use crate::random::Stream;

/// The turns that it can hold. When full, it forgets the oldest eighth.
const CAPACITY: usize = 4096;
/// Moves are compared in blocks of this many turns, each older block counting for half.
const BLOCK: usize = 16;
const BLOCKS: usize = 4;
const MATCHES: usize = 12;
/// Positions are kept in eighths of a unit, and headings in 14 bits.
const FINE: f64 = 8.0;
const SECTOR: f64 = std::f64::consts::TAU / 16384.0;

/// The log, as a column for each thing that a search runs along.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pattern {
    speeds: Vec<u8>,
    /// Toward the gun or away from it, so that a move matches its mirror image.
    turns: Vec<u8>,
    poses: Vec<Pose>,
    /// Whether the target last moved astern. Which end leads makes no difference to a pattern.
    astern: bool,
    new_round: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Pose {
    x: u16,
    y: u16,
    /// The way that it travels, in 14 bits, then whether that is clockwise round the gun, then
    /// whether this is a round's first turn.
    travel: u16,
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

impl Default for Pattern {
    fn default() -> Self {
        let (speeds, turns) = (Vec::with_capacity(CAPACITY), Vec::with_capacity(CAPACITY));
        Self { speeds, turns, poses: Vec::with_capacity(CAPACITY), astern: false, new_round: true }
    }
}

impl Pattern {
    /// The past turns, by age, whose lead-up was most like the present's and which lie at least
    /// `flight` turns back.
    fn matches(&self, flight: usize) -> Nearest<MATCHES> {
        let (mut nearest, count) = (Nearest::new(MATCHES), self.speeds.len());
        if count <= BLOCK * BLOCKS + flight {
            return nearest;
        }
        let block = |column: &[u8], end: usize| *column[..end].last_chunk().expect("a whole block");
        let speeds: [_; BLOCKS] = std::array::from_fn(|back| block(&self.speeds, count - back * BLOCK));
        let turns = block(&self.turns, count);
        let latest = self.speeds[BLOCK * (BLOCKS - 1)..count - flight].array_windows::<BLOCK>();
        for (moves, age) in latest.rev().zip(flight..) {
            let mut distance = difference(moves, &speeds[0]) << BLOCKS;
            if distance < nearest.bar() {
                let end = count - age;
                distance += difference(&block(&self.turns, end), &turns) << (BLOCKS - 1);
                // The very last speed matters most of all: it limits what can follow.
                distance += u32::from(moves[BLOCK - 1].abs_diff(speeds[0][BLOCK - 1])) << (BLOCKS + 2);
                for (back, older) in speeds.iter().enumerate().skip(1) {
                    distance +=
                        difference(&block(&self.speeds, end - back * BLOCK), older) << (BLOCKS - 1 - back);
                }
                nearest.offer(Neighbour { distance, age: age as u32 });
            }
        }
        nearest
    }

    /// Where a bullet meets the target if it now does what it did `age` turns ago. None if that
    /// runs into the end of a round, or well out of the field.
    fn replay(&self, sight: &Sight<'_>, age: usize) -> Option<Point> {
        let (&then, later) = self.poses[self.poses.len() - 1 - age..].split_first()?;
        let ((ahead, inward), (was_ahead, was_inward)) = (self.poses.last()?.frame(), then.frame());
        let (start, gun) = (sight.target.motion.position, sight.target.gun);
        let mut flown = 0.0;
        for pose in later.iter().take_while(|pose| !pose.starts_round()) {
            let moved = pose.position() - then.position();
            let way = start - gun + ahead * moved.dot(was_ahead) + inward * moved.dot(was_inward);
            flown += sight.speed;
            if flown * flown >= way.dot(way) {
                let inside = sight.setup.inside(gun + way);
                return (inside.distance(gun + way) < 40.0).then_some(inside);
            }
        }
        None
    }
}

impl Gun for Pattern {
    const SEARCHES: bool = true;

    fn footprint(_: &Setup) -> usize {
        CAPACITY * (2 + size_of::<Pose>())
    }

    fn start_round(&mut self, _: &Setup) {
        (self.astern, self.new_round) = (false, true);
    }

    fn watch(&mut self, sight: &Sight<'_>) {
        if self.poses.len() >= CAPACITY {
            self.speeds.drain(..CAPACITY / 8);
            self.turns.drain(..CAPACITY / 8);
            self.poses.drain(..CAPACITY / 8);
        }
        let (target, motion) = (sight.target, &sight.target.motion);
        self.astern = motion.velocity < 0.0 || (motion.velocity == 0.0 && self.astern);
        let travel = (((motion.heading / SECTOR + 0.5) as u16) << 2) ^ (u16::from(self.astern) << 15);
        self.speeds.push((motion.velocity.abs() * 4.0 + 0.5) as u8);
        self.turns.push((target.turn_rate * target.direction * 120.0 + 128.5) as u8);
        self.poses.push(Pose {
            x: (motion.position.x * FINE + 0.5) as u16,
            y: (motion.position.y * FINE + 0.5) as u16,
            travel: travel
                | u16::from(target.direction > 0.0) << 1
                | u16::from(std::mem::take(&mut self.new_round)),
        });
    }

    fn aim(&mut self, sight: &Sight<'_>, _: &mut Stream) -> f64 {
        let (target, mut votes) = (sight.target, Votes::new(sight));
        for found in self.matches((target.distance / sight.speed) as usize + 1).found() {
            if let Some(end) = self.replay(sight, found.age as usize) {
                let distance = found.distance as f32 + 100.0;
                votes.add_offset(target.axis().angle_to(end - target.gun), 1.0 / (distance * distance));
            }
        }
        votes.winner()
    }
}
