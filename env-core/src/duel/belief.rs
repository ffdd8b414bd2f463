//! What a dodger believes, in a form that a replay can draw against the truth.

use serde::{Deserialize, Serialize};

use super::Span;
use crate::geometry::Point;

/// What a dodger believed after one turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Belief {
    /// The waves that it thought were on their way.
    pub waves: Vec<BelievedWave>,
}

/// One wave. Spans are clockwise offsets from `bearing`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BelievedWave {
    /// Where the shot came from.
    pub origin: Point,
    /// How far its bullet has flown.
    pub radius: f64,
    /// Its power.
    pub power: f64,
    /// The heading of a head-on shot.
    pub bearing: f64,
    /// The escape angle to either side of that.
    pub escape_angle: f64,
    /// The danger at even steps from −`escape_angle` to +`escape_angle`, the worst being 1. Empty
    /// if the dodger judges none.
    pub danger: Vec<f32>,
    /// The angles that the dodger can still reach, if it works them out.
    pub reachable: Option<Span>,
    /// The angles that its own bullets have made safe.
    pub shadows: Vec<Span>,
}
