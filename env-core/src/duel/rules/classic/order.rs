//! Who goes first in a turn, which the engine shuffles.

use serde::{Deserialize, Serialize};

use crate::lanes::{Each, Lanes};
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

    /// Whether it lists exactly the bullets with these `ids`.
    pub fn lists(&self, ids: &[u32]) -> bool {
        self.bullets.len() == ids.len() && ids.iter().all(|id| self.bullets.contains(id))
    }
}

/// Decides who goes first, in the turns in which that could matter.
pub trait Shuffler {
    /// Whether robot 1 moves before robot 0.
    fn swaps_robots(&mut self, lane: usize) -> bool;

    /// Puts the `ids` of all bullets in flight, which come oldest first, in the order that they move.
    fn shuffle_bullets(&mut self, lane: usize, ids: &mut [u32]);

    /// Passes over the `draws` of the shuffles that it was not asked for. So the order of a turn does not depend on
    /// which other turns were found to need one.
    fn skip(&mut self, _lane: usize, _draws: u64) {}
}

/// Shuffles as the engine does, but spends no draw on bullets that all have one owner.
impl<L: Lanes> Shuffler for Each<Box<Stream>, L> {
    fn swaps_robots(&mut self, lane: usize) -> bool {
        self[lane].chance(0.5)
    }

    fn shuffle_bullets(&mut self, lane: usize, ids: &mut [u32]) {
        if ids.iter().any(|id| id % 2 != ids[0] % 2) {
            self[lane].shuffle(ids);
        }
    }

    fn skip(&mut self, lane: usize, draws: u64) {
        self[lane].skip(draws);
    }
}

/// Plays every lane in this order, as a trace gives it. Other bullets than those that it lists move oldest first.
impl Shuffler for Order {
    fn swaps_robots(&mut self, _: usize) -> bool {
        self.swapped
    }

    fn shuffle_bullets(&mut self, _: usize, ids: &mut [u32]) {
        if self.lists(ids) {
            ids.copy_from_slice(&self.bullets);
        }
    }
}
