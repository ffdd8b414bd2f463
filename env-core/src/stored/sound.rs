//! What makes the public types sound, wherever they are stored.
//!
//! Guns and dodgers play a flight forward until a bullet has covered a distance, or a wave has passed.
//! Such a loop ends soon only if places are near the field, and speeds are those of the rules.

use std::ops::RangeInclusive;

use super::allowed::{Checked, Each, Length, fields};
use crate::Tally;
use crate::duel::rules::{MAX_POWER, MAX_SPEED};
use crate::duel::{Motion, Percept, Scan, Setup, Status, Target, Wave};
use crate::geometry::Point;

/// Twice the longest round that a config allows.
pub const MOST_TURNS: u32 = 2_000_000;
/// A turn of a round, or a count that grows by one in a turn at most.
pub const TURN: RangeInclusive<u32> = 0..=MOST_TURNS;
/// A list with an item for each bullet in flight, or for each turn of a flight.
pub const IN_FLIGHT: Length = Length(0..=4096);
/// How far a bullet flies in a turn.
pub const BULLET_SPEED: RangeInclusive<f64> = 10.0..=20.0;
/// A count over a battle, which can still be added to.
pub(super) const COUNT: RangeInclusive<u32> = 0..=u32::MAX - MOST_TURNS;
/// Neither NaN, nor so large that sums of it overflow.
pub(super) const NUMBER: RangeInclusive<f64> = -1e18..=1e18;
/// A robot's last shot may be weaker than any that it can ask for.
pub(super) const POWER: RangeInclusive<f64> = 0.0..=MAX_POWER;
/// How far a robot drives in a turn.
pub(super) const VELOCITY: RangeInclusive<f64> = -MAX_SPEED - 1.0..=MAX_SPEED + 1.0;
/// Twice the longest side that a config allows.
const LONGEST_SIDE: f64 = 10_000.0;
/// On the field, or not far off it.
pub(super) const COORDINATE: RangeInclusive<f64> = -LONGEST_SIDE..=LONGEST_SIDE;

/// A point that is at most `size` from the origin along each axis.
pub(super) fn within(size: f64) -> impl Fn(&Point) -> Checked {
    move |point| fields!(point: x in -size..=size, y in -size..=size)
}

pub(super) fn place(point: &Point) -> Checked {
    within(LONGEST_SIDE)(point)
}

/// A unit vector, or none yet.
pub(super) fn way(point: &Point) -> Checked {
    within(1.001)(point)
}

pub(super) fn setup(setup: &Setup) -> Checked {
    let sides = |size: &Point| fields!(size: x in 100.0..=LONGEST_SIDE, y in 100.0..=LONGEST_SIDE);
    fields!(setup: field in sides, gun_cooling_rate in 0.001..=10.0)
}

fn motion(motion: &Motion) -> Checked {
    fields!(motion: position in place, heading in -10.0..=10.0, facing in way, velocity in VELOCITY)
}

pub(super) fn status(status: &Status) -> Checked {
    fields!(status: motion in motion, energy in NUMBER, gun_heat in NUMBER)
}

pub(super) fn scan(scan: &Scan) -> Checked {
    fields!(scan: motion in motion, energy in NUMBER, distance in 0.0..=3.0 * LONGEST_SIDE)
}

pub(super) fn percept(percept: &Percept) -> Checked {
    fields!(percept: setup in setup, turn in TURN, me in status, scan in Each(scan), events in IN_FLIGHT)
}

pub(super) fn target(target: &Target) -> Checked {
    fields!(target: gun in place, motion in motion, direction in -1.0..=1.0)
}

/// A wave that will pass.
pub fn wave(wave: &Wave) -> Checked {
    fields!(wave: origin in place, turn in TURN, speed in BULLET_SPEED, target in target)
}

pub(super) fn tally(tally: &Tally) -> Checked {
    const TOTAL: RangeInclusive<u64> = 0..=1 << 60;
    fields!(
        tally: rounds in TOTAL, turns in TOTAL, shots in TOTAL, hits in TOTAL, damage in NUMBER,
        deaths in TOTAL, distance in NUMBER, wall_hits in TOTAL, goals in TOTAL, forfeited_turns in TOTAL,
        kills in TOTAL, points in NUMBER, enemy_points in NUMBER,
    )
}
