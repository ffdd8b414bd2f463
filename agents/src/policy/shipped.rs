//! The policies that are built in.

use sidestep_core::Game;

use super::{Policy, PolicyError};

/// The name of the agent that plays a game's shipped policy.
pub const LEARNED: &str = "learned";

/// Each game's name, and its policy.
const SHIPPED: &[(&str, &[u8])] = &[
    ("duel", include_bytes!("../../../results/learned/learned.safetensors")),
    ("arena", include_bytes!("../../../results/arena/learned.safetensors")),
];

impl Policy {
    /// Whether the game `G` has an agent `learned`.
    pub fn is_shipped<G: Game>() -> bool {
        SHIPPED.iter().any(|(game, _)| *game == G::NAME)
    }

    /// The policy of the agent `learned` in the game `G`.
    pub fn shipped<G: Game>() -> Result<Self, PolicyError> {
        let shipped = SHIPPED.iter().find(|(game, _)| *game == G::NAME);
        Self::from_bytes(shipped.ok_or(PolicyError::NotShipped(G::NAME))?.1)
    }
}
