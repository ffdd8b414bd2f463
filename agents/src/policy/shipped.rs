//! The policies that are built in.

use sidestep_core::Game;
use sidestep_core::config::canonical;

use super::Policy;
use crate::GameName;

/// The name of the agent that plays a game's shipped policy.
pub const LEARNED: &str = "learned";
/// The name of the first release's, which stays when `learned` is a better one.
pub(crate) const FIRST: &str = "learned-1";

const DUEL: &[u8] = include_bytes!("../../weights/duel-learned.safetensors");
const FIRST_DUEL: &[u8] = include_bytes!("../../weights/duel-learned-1.safetensors");
const ARENA: &[u8] = include_bytes!("../../weights/arena-learned.safetensors");

impl Policy {
    /// The policy of the agent `learned-1` in `game`, whose observation a program may count on.
    /// [`named`](Self::named) gives `learned`.
    pub fn shipped(game: GameName) -> Self {
        read(match game {
            GameName::Duel => FIRST_DUEL,
            GameName::Arena => ARENA,
        })
    }

    /// The shipped policy of this name.
    pub(crate) fn built_in<G: Game>(name: &str) -> Option<Self> {
        match (canonical(name, '-').as_str(), G::NAME.parse().ok()?) {
            (LEARNED, GameName::Duel) => Some(read(DUEL)),
            (LEARNED | FIRST, game) => Some(Self::shipped(game)),
            _ => None,
        }
    }
}

fn read(bytes: &[u8]) -> Policy {
    Policy::from_bytes(bytes).expect("the shipped policies are whole")
}
