//! `still`: the baseline that any movement must beat.

use serde::{Deserialize, Serialize};
use sidestep_core::duel::{Drive, Duel, Percept};

use crate::Dodger;
use crate::registry::FromOptions;

/// Never moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Still;

impl FromOptions for Still {
    type Options = ();
    const ADAPTS: bool = false;

    fn new((): ()) -> Self {
        Self
    }
}

impl Dodger<Duel> for Still {
    fn decide(&mut self, _: &Percept) -> Drive {
        Drive::default()
    }
}
