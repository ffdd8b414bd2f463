//! What a turn pays.

use super::{Percept, TILE};

/// Coming this much nearer to the goal pays 1.
const DISTANCE: f64 = 10.0 * TILE;
/// Losing this much health costs 1.
const HEALTH: f64 = 100.0;

crate::names! {
    /// The values of the config's `reward`.
    pub enum RewardKind {
        /// 1 for a goal, and the change in health and in nearness to the goal. A death sets both to
        /// their floor.
        Progress = "progress",
        /// 1 for a goal, and nothing else.
        Goals = "goals",
    }
}

impl RewardKind {
    /// How well the dodger stands. A turn pays the change in this, and 1 for a goal.
    ///
    /// Nothing that the living can come to is worse than a death now. That holds across goals too:
    /// the next goal's floor is lower by no more than the way to it, which is not charged.
    #[inline]
    pub(super) fn standing(self, percept: &Percept) -> f64 {
        let (dodger, route) = (percept.world.dodger(), &percept.route);
        match self {
            Self::Goals => 0.0,
            Self::Progress if dodger.is_alive() => dodger.health / HEALTH - route.remaining() / DISTANCE,
            Self::Progress => -route.farthest() / DISTANCE,
        }
    }
}
