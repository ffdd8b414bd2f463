//! The policies that are built in.

use super::Policy;
use crate::GameName;

/// The name of the agent that plays a game's shipped policy.
pub const LEARNED: &str = "learned";
/// The name of the first release's, which stays when `learned` is a better one. Today they are the same.
pub(super) const FIRST: &str = "learned-1";

impl Policy {
    /// The policy of the agent `learned` in `game`.
    pub fn shipped(game: GameName) -> Self {
        let bytes: &[u8] = match game {
            GameName::Duel => include_bytes!("../../weights/duel-learned.safetensors"),
            GameName::Arena => include_bytes!("../../weights/arena-learned.safetensors"),
        };
        Self::from_bytes(bytes).expect("the shipped policies are whole")
    }
}
