//! The policies that are built in.

use sidestep_core::Game;
use sidestep_core::config::canonical;

use super::Policy;
use crate::GameName;

/// The name of the agent that plays a game's shipped policy.
pub const LEARNED: &str = "learned";
/// The name of the first that a game shipped with, which stays when `learned` is a better one.
pub(crate) const FIRST: &str = "learned-1";

static DUEL: &[u8] = include_bytes!("../../weights/duel-learned.safetensors");
static FIRST_DUEL: &[u8] = include_bytes!("../../weights/duel-learned-1.safetensors");
static ARENA: &[u8] = include_bytes!("../../weights/arena-learned.safetensors");
static GUN: &[u8] = include_bytes!("../../weights/gun-learned.safetensors");
static VERSUS: &[u8] = include_bytes!("../../weights/versus-learned.safetensors");

impl Policy {
    /// The policy of the agent `learned-1` in `game`, whose observation a program may count on.
    /// [`named`](Self::named) gives `learned`.
    pub fn shipped(game: GameName) -> Self {
        read(first(game))
    }

    /// The shipped policy of this name.
    pub(crate) fn built_in<G: Game>(name: &str) -> Option<Self> {
        Self::built_in_file(G::NAME.parse().ok()?, name).map(read)
    }

    /// Its file.
    pub(crate) fn built_in_file(game: GameName, name: &str) -> Option<&'static [u8]> {
        match (canonical(name, '-').as_str(), game) {
            (LEARNED, GameName::Duel) => Some(DUEL),
            (LEARNED | FIRST, game) => Some(first(game)),
            _ => None,
        }
    }
}

fn first(game: GameName) -> &'static [u8] {
    match game {
        GameName::Duel => FIRST_DUEL,
        GameName::Arena => ARENA,
        GameName::Gun => GUN,
        GameName::Versus => VERSUS,
    }
}

fn read(bytes: &[u8]) -> Policy {
    Policy::from_bytes(bytes).expect("the shipped policies are whole")
}
