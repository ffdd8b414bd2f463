//! One of the learner's shots, from its aim until its wave has passed the target.

use serde::{Deserialize, Serialize};

use super::watch::Forecast;
use super::{AIMS, factor};
use crate::duel::learning::Traits;
use crate::duel::rules::{BULLET_SPEEDS, POWERS, bullet_speed};
use crate::duel::surf::cover;
use crate::duel::{Rules, Sighting, Span, profile};
use crate::geometry::Point;
use crate::stored::{TURN, near_field};
use crate::validate;

/// The curves of an outlook.
pub(super) const CURVES: usize = 4;

/// A height from 0 to 255 for each aim.
pub(super) type Curve = [u8; AIMS];

/// What the log makes of one moment.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Outlook {
    pub traits: Traits,
    /// Where the target will be if it keeps its course; where it was in like moments; where it has been
    /// of late; and where it found bullets in like moments, and so expects them.
    pub curves: [Curve; CURVES],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forecast: Option<Forecast>,
}

/// A shot as it was chosen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct ShotPlan {
    pub aim: u8,
    /// The clockwise offset of a guess factor of 1.
    pub scale: f64,
    /// What is added to the offset. It would have been to any other aim's too.
    pub tremor: f64,
    pub power: f64,
    /// The step in which it was chosen.
    pub step: u32,
    pub outlook: Outlook,
}

validate!(ShotPlan: aim in 0..=AIMS as u8 - 1, scale in -1.0..=1.0, tremor in -1.0..=1.0, power in POWERS);

impl ShotPlan {
    #[inline]
    pub fn offset(&self) -> f64 {
        self.offset_of(self.aim.into())
    }

    /// The clockwise offset at which `aim` would have flown.
    #[inline]
    fn offset_of(&self, aim: usize) -> f64 {
        let leaning = |forecast: &Forecast| profile::factor(forecast.bins[aim].into()).into();
        self.outlook.forecast.as_ref().map_or(factor(aim), leaning) * self.scale
    }
}

/// A shot that has been fired.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Shot {
    pub id: u32,
    pub turn: u32,
    pub origin: Point,
    /// The unit vector along which the middle aim would have flown.
    pub axis: Point,
    pub speed: f64,
    /// The offsets from that on which the target has been in the way.
    pub covered: Option<Span>,
    pub plan: Box<ShotPlan>,
}

validate!(Shot: turn in TURN, origin in near_field, speed in BULLET_SPEEDS);

impl Shot {
    pub fn new(plan: Box<ShotPlan>, bullet: &Sighting, turn: u32) -> Self {
        Self {
            id: bullet.id,
            turn,
            origin: bullet.position,
            axis: Point::along(bullet.heading - plan.offset()),
            speed: bullet_speed(bullet.power),
            covered: None,
            plan,
        }
    }

    /// How far it has flown by the end of `turn`.
    #[inline]
    pub fn radius(&self, turn: u32) -> f64 {
        (f64::from(turn) - f64::from(self.turn) + 1.0) * self.speed
    }

    /// Takes in where the target is at the end of `turn`, and says whether the wave has passed it.
    #[inline]
    pub fn sweep(&mut self, rules: Rules, position: Point, turn: u32) -> bool {
        let (way, near) = (position - self.origin, self.radius(turn));
        let reached = near + self.speed + rules.reach();
        if reached * reached < way.dot(way) {
            return false;
        }
        cover(&mut self.covered, rules.hit_span(way, self.axis, near, near + self.speed));
        near > way.length() + rules.reach()
    }

    /// A bit for each aim that would have hit.
    pub fn hits(&self) -> u32 {
        let hit = |aim: usize| self.covered.is_some_and(|span| span.contains(self.plan.offset_of(aim)));
        (0..AIMS).fold(0, |hits, aim| hits | u32::from(hit(aim)) << aim)
    }
}
