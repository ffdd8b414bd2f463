//! A turn of a trace in terms that both rule sets share. Angles are the duel's.

use serde::Serialize;

use crate::duel::{Belief, Motion, Status};
use crate::geometry::Point;

/// The field at the end of one turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Frame {
    /// The turn. 0 is the start.
    pub turn: u32,
    /// The two robots. In a recorded duel the dodger is the first.
    pub robots: [RobotView; 2],
    /// The bullets in flight, oldest first.
    pub bullets: Vec<BulletView>,
    /// The bullets fired in this turn, at their origins.
    pub shots: Vec<BulletView>,
    /// The bullets that hit their owner's enemy in this turn.
    pub hits: Vec<BulletView>,
    /// How many times each robot hit the other in this turn.
    pub collisions: [u32; 2],
    /// Whether each robot hit a wall in this turn.
    pub hit_wall: [bool; 2],
    /// What the dodger believed once it was told of this turn, if that was recorded.
    pub belief: Option<Belief>,
}

/// A robot in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct RobotView {
    /// Its centre.
    pub position: Point,
    /// Which way its body points.
    pub heading: f64,
    /// Its speed along that, negative astern.
    pub velocity: f64,
    /// Its energy.
    pub energy: f64,
    /// Which way its gun points.
    pub gun_heading: f64,
    /// Its gun's heat.
    pub gun_heat: f64,
    /// Which way its radar points.
    pub radar_heading: f64,
    /// Whether it lives.
    pub alive: bool,
}

impl RobotView {
    pub(super) fn new(status: Status, alive: bool) -> Self {
        let Status { motion, energy, gun_heading, gun_heat, radar_heading } = status;
        let Motion { position, heading, velocity, .. } = motion;
        Self { position, heading, velocity, energy, gun_heading, gun_heat, radar_heading, alive }
    }
}

/// A bullet in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BulletView {
    /// Tells it from the round's other bullets.
    pub id: u32,
    /// The robot that fired it, 0 or 1.
    pub owner: usize,
    /// Where it is.
    pub position: Point,
    /// Which way it flies.
    pub heading: f64,
    /// Its power.
    pub power: f64,
}
