//! When a missile meets a body, and what it costs. The world and every forecast share this.

use serde::{Deserialize, Serialize};

use crate::geometry::Point;

/// Something that flies straight and then bursts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Threat {
    /// Where it is.
    pub position: Point,
    /// How far it flies in a turn.
    pub velocity: Point,
    /// The turns until it bursts, unless it meets a body first.
    pub lifetime: f64,
    /// What a direct hit costs.
    pub damage: f64,
    /// What its burst costs a body that it just touches.
    pub splash_damage: f64,
    /// How far from a body's edge the burst has faded to nothing.
    pub splash_radius: f64,
}

/// A round body that runs straight and then stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub position: Point,
    pub velocity: Point,
    pub radius: f64,
    /// The turns after which it stands.
    pub turns: f64,
}

impl Run {
    #[inline]
    pub fn at(&self, time: f64) -> Point {
        self.position + self.velocity * time.min(self.turns)
    }
}

impl Threat {
    #[inline]
    pub(super) fn at(&self, time: f64) -> Point {
        self.position + self.velocity * time
    }

    /// When it first touches the body, if within `horizon` turns. Both move, so neither can pass
    /// through the other between two turns.
    #[inline]
    pub(super) fn contact(&self, run: &Run, horizon: f64) -> Option<f64> {
        let end = self.lifetime.min(horizon);
        let stop = run.turns.min(end);
        let running = touch(run.position - self.position, self.velocity - run.velocity, run.radius, stop);
        if running.is_some() || stop == end {
            return running;
        }
        touch(run.at(stop) - self.at(stop), self.velocity, run.radius, end - stop).map(|time| stop + time)
    }

    /// What a burst at `time` costs the body.
    #[inline]
    pub(super) fn splash(&self, run: &Run, time: f64) -> f64 {
        let gap = (self.at(time).distance(run.at(time)) - run.radius).max(0.0);
        if gap < self.splash_radius { self.splash_damage * (1.0 - gap / self.splash_radius) } else { 0.0 }
    }

    /// What it will cost the body within `horizon` turns, and when.
    #[inline]
    pub(super) fn harm(&self, run: &Run, horizon: f64) -> (f64, f64) {
        match self.contact(run, horizon) {
            Some(time) => (self.damage, time),
            None if self.lifetime <= horizon => (self.splash(run, self.lifetime), self.lifetime),
            None => (0.0, horizon),
        }
    }
}

/// When a point that starts at the origin with `velocity` comes within `radius` of `centre`.
#[inline]
fn touch(centre: Point, velocity: Point, radius: f64, within: f64) -> Option<f64> {
    let (closing, outside) = (centre.dot(velocity), centre.dot(centre) - radius * radius);
    let discriminant = closing * closing - velocity.dot(velocity) * outside;
    if discriminant < 0.0 {
        return None;
    }
    if outside <= 0.0 {
        return Some(0.0);
    }
    let time = outside / (closing + discriminant.sqrt());
    (closing > 0.0 && time <= within).then_some(time)
}
