//! Where a hunter points its weapon. Each way of aiming is a guess at how the target will run.

use serde::{Serialize, Serializer};

use super::dodge::{Choice, draw};
use super::{DODGER, Move, Percept, Weapon};
use crate::config::{Config, NamedPlayer, Spec, fault_in};
use crate::geometry::Point;
use crate::weights::Policies;

crate::names! {
    /// The values of the config's `shooter`.
    pub enum Aim {
        /// At the body.
        Direct = "direct",
        /// At where it is heading.
        Leading = "leading",
        /// At where its most helpful safe option leads, given what is already in flight.
        Anticipating = "anticipating",
        /// Between the dodger and its goal, so that only the ways back are safe.
        Herder = "herder",
    }
}

/// A way of aiming as a config lists it, with any label.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedAim {
    pub(super) aim: Aim,
    spec: Spec,
}

impl NamedPlayer for NamedAim {
    fn allowed() -> String {
        Aim::NAMES.join(", ")
    }

    fn parse(text: &str, _: &Policies) -> Result<Self, String> {
        let spec: Spec = text.parse().map_err(|error| fault_in(text, error))?;
        let aim = spec.shooter()?;
        <()>::from_settings(&spec.options).map_err(|error| fault_in(text, error))?;
        Ok(Self { aim, spec })
    }

    fn name(&self) -> String {
        self.spec.shown()
    }
}

impl From<Aim> for NamedAim {
    fn from(aim: Aim) -> Self {
        Self { aim, spec: Spec::plain(aim.name()) }
    }
}

impl Serialize for NamedAim {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.spec)
    }
}

impl Aim {
    /// The spot for a hunter at `from` to fire at. Other hunters have no goal, so the last two ways
    /// of aiming lead them.
    pub(super) fn spot(self, percept: &Percept, from: Point, target: usize, weapon: &Weapon) -> Point {
        let (world, way) = (&percept.world, percept.route.way());
        let body = &world.bodies[target];
        let velocity = match self {
            Self::Direct => return body.position,
            Self::Anticipating if target == DODGER => predict(percept).direction() * world.speed,
            // Half way between standing and running on, so that a rocket's splash denies both.
            Self::Herder if target == DODGER => way * (world.speed / 2.0),
            _ => body.velocity,
        };
        let lead = velocity * meeting_time(body.position - from, velocity, weapon.pace());
        // Nobody runs through a wall.
        let spot = body.position + lead * world.map.clear_share(body.position, body.position + lead);
        if world.map.clear_share(from, spot) > 0.9 { spot } else { body.position }
    }
}

/// The move of a dodger that always takes the most helpful safe option.
fn predict(percept: &Percept) -> Move {
    match percept.threatened_options(|_| true) {
        Some(options) => draw(&Choice::Greedy.chances(&options), 0.0),
        None => Move::nearest(percept.route.way()),
    }
}

/// When a missile of `speed` from the origin first meets a body at `offset` that keeps `velocity`.
/// It is 0 if the body gets away, so that the hunter fires straight at it.
fn meeting_time(offset: Point, velocity: Point, speed: f64) -> f64 {
    let (fleeing, margin) = (offset.dot(velocity), speed * speed - velocity.dot(velocity));
    let discriminant = fleeing * fleeing + margin * offset.dot(offset);
    if margin > 0.0 {
        (fleeing + discriminant.sqrt()) / margin
    } else if fleeing < 0.0 && discriminant >= 0.0 {
        // The same root, in a form that holds when the two are equally fast.
        offset.dot(offset) / (discriminant.sqrt() - fleeing)
    } else {
        0.0
    }
}
