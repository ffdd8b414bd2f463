//! What happens within a turn, and cannot be told from the world before and after it.

use super::Missile;
use crate::geometry::Point;

/// Something that [`Arena::witness_turn`](super::Arena::witness_turn) tells of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A missile burst.
    Burst {
        /// The missile as the turn began. At an `age` of 0, it was fired in this very turn.
        missile: Missile,
        /// Where it burst.
        position: Point,
    },
    /// The last burst hurt a body.
    Harm {
        /// Its index.
        body: usize,
        /// The health that it cost.
        damage: f64,
    },
}
