//! `straight`: the baseline that shows what dodging is worth.

use serde::{Deserialize, Serialize};
use sidestep_core::arena::{Arena, Move, Percept};

use crate::Dodger;
use crate::registry::FromOptions;

/// Follows the shortest path, and never dodges.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Straight;

impl FromOptions for Straight {
    type Options = ();

    fn new((): ()) -> Self {
        Self
    }
}

impl Dodger<Arena> for Straight {
    fn decide(&mut self, percept: &Percept) -> Move {
        Move::nearest(percept.route.way())
    }
}
