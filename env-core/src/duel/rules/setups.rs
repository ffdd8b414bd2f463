//! The setup of each lane of a block.

use super::{Setup, Walls};
use crate::lanes::{Each, Lanes, One};

/// A [`Setup`] for each lane, and as columns the parts that every turn reads.
#[derive(Clone, Debug, Default)]
pub struct Setups<L: Lanes = One> {
    pub(crate) walls: Walls<L::Double>,
    pub(crate) gun_cooling_rate: L::Double,
    pub(crate) each: Each<Setup, L>,
}

crate::columns!(Setups { walls, gun_cooling_rate, each });

impl From<Setup> for Setups {
    fn from(setup: Setup) -> Self {
        Self { walls: setup.walls(), gun_cooling_rate: setup.gun_cooling_rate, each: setup.into() }
    }
}
