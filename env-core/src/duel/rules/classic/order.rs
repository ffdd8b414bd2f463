//! Who goes first in a turn, which the engine shuffles.

use serde::{Deserialize, Serialize};

use super::{Bullet, Robot};
use crate::duel::rules::{HALF_WIDTH, MAX_SPEED};
use crate::geometry::at_least;
use crate::random::Stream;

/// The order of one turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// Whether robot 1 moves before robot 0.
    pub swapped: bool,
    /// The ids of all bullets in flight, in the order that they move. Empty means oldest first.
    pub bullets: Vec<u32>,
}

impl Order {
    /// The robots, in the order that they move.
    #[inline]
    pub fn robots(&self) -> [usize; 2] {
        [usize::from(self.swapped), usize::from(!self.swapped)]
    }

    /// Shuffles as the engine does, but spends no draw where the order cannot change the round:
    /// on robots too far apart to touch, or on bullets that all have one owner.
    #[inline]
    pub fn shuffle(&mut self, robots: &[Robot; 2], bullets: &[Bullet], dice: &mut Stream) {
        // Each robot can move, and each box can be a move out of date.
        const TOUCHING: f64 = 2.0 * HALF_WIDTH + 4.0 * MAX_SPEED;
        let gap = robots[1].status.motion.position - robots[0].status.motion.position;
        if at_least(gap.x.abs(), gap.y.abs()) <= TOUCHING {
            self.swapped = dice.chance(0.5);
        }
        if robots.iter().all(|robot| robot.shots > 0)
            && bullets.iter().any(|b| b.owner() != bullets[0].owner())
        {
            self.bullets.extend(bullets.iter().map(|bullet| bullet.id));
            dice.shuffle(&mut self.bullets);
        }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.swapped = false;
        self.bullets.clear();
    }
}
