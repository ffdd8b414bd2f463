//! The policies that are built in.
//!
//! When `learned` gets new weights, the released ones stay under the next free name `learned-N`. What was stored with them
//! then finds them by their digest, or among the [namesakes](Policy::namesakes) of `learned`.

use std::sync::OnceLock;

use sidestep_core::Game;
use sidestep_core::config::canonical;
use sidestep_core::weights::Weights;

use super::Policy;
use crate::GameName::{self, Arena, Duel, Gun, Versus};

/// The name of the agent that plays a game's shipped policy.
pub const LEARNED: &str = "learned";
/// The name of the first that a game shipped with.
const FIRST: &str = "learned-1";

/// Namesakes are listed from the newest to the oldest.
static SHIPPED: [Shipped; 10] = [
    Shipped::new(Duel, LEARNED, include_bytes!("../../weights/duel-learned.safetensors")),
    Shipped::new(Duel, "learned-2", include_bytes!("../../weights/duel-learned-2.safetensors")),
    Shipped::new(Duel, FIRST, include_bytes!("../../weights/duel-learned-1.safetensors")),
    Shipped::new(Duel, "elusive", include_bytes!("../../weights/duel-elusive.safetensors")),
    Shipped::new(Gun, LEARNED, include_bytes!("../../weights/gun-learned.safetensors")),
    Shipped::new(Gun, FIRST, include_bytes!("../../weights/gun-learned-1.safetensors")),
    Shipped::new(Versus, LEARNED, include_bytes!("../../weights/versus-learned.safetensors")),
    Shipped::new(Versus, FIRST, include_bytes!("../../weights/versus-learned-1.safetensors")),
    Shipped::new(Arena, LEARNED, ARENA),
    Shipped::new(Arena, FIRST, ARENA),
];
/// The arena's first policy is still its best.
static ARENA: &[u8] = include_bytes!("../../weights/arena-learned.safetensors");

/// A shipped policy.
pub(crate) struct Shipped {
    game: GameName,
    name: &'static str,
    file: &'static [u8],
    weights: OnceLock<Weights>,
}

impl Shipped {
    const fn new(game: GameName, name: &'static str, file: &'static [u8]) -> Self {
        Self { game, name, file, weights: OnceLock::new() }
    }

    /// The names of those of `game`.
    pub fn names(game: GameName) -> impl Iterator<Item = &'static str> {
        Self::of(game).map(|shipped| shipped.name)
    }

    /// Whether one of any game has this `name`.
    pub fn is_name(name: &str) -> bool {
        SHIPPED.iter().any(|shipped| shipped.name == name)
    }

    /// The one that has this `name` in `game`.
    pub fn named(game: GameName, name: &str) -> Option<&'static Self> {
        let name = canonical(name, '-');
        Self::of(game).find(|shipped| shipped.name == name)
    }

    /// The one whose file has this `digest`.
    pub fn with_digest(digest: &str) -> Option<&'static Self> {
        SHIPPED.iter().find(|shipped| shipped.weights().digest() == digest)
    }

    /// Itself, and those that had its name in earlier releases.
    pub fn namesakes(&self) -> impl Iterator<Item = &'static Self> {
        let is_namesake = |other: &&Self| {
            other.name == self.name || (self.name == LEARNED && other.name.starts_with(LEARNED))
        };
        Self::of(self.game).filter(is_namesake)
    }

    pub fn weights(&self) -> Weights {
        let read = || Policy::weights(self.file).expect("the shipped policies are whole");
        self.weights.get_or_init(read).clone()
    }

    fn of(game: GameName) -> impl Iterator<Item = &'static Self> {
        SHIPPED.iter().filter(move |shipped| shipped.game == game)
    }

    fn policy(&self) -> Policy {
        Policy::from_bytes(self.file).expect("the shipped policies are whole")
    }
}

impl Policy {
    /// The names of the policies that come with `game`.
    pub fn shipped_names(game: GameName) -> impl Iterator<Item = &'static str> {
        Shipped::names(game)
    }

    /// Each shipped policy that `name` has stood for, newest first, with the name that it has now.
    pub fn namesakes<G: Game>(name: &str) -> impl Iterator<Item = (&'static str, Self)> + use<G> {
        let shipped = G::NAME.parse().ok().and_then(|game| Shipped::named(game, name));
        shipped.into_iter().flat_map(Shipped::namesakes).map(|shipped| (shipped.name, shipped.policy()))
    }

    /// The shipped policy of this name.
    pub(crate) fn built_in<G: Game>(name: &str) -> Option<Self> {
        Shipped::named(G::NAME.parse().ok()?, name).map(Shipped::policy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A robot that teaches is known by the digest of its policy as that is written again.
    #[test]
    fn a_shipped_robot_is_written_as_its_own_file() {
        assert!(Shipped::of(Versus).all(|shipped| shipped.policy().to_bytes() == shipped.file));
    }

    #[test]
    fn the_released_weights_never_change() {
        for (game, name, digest) in [
            (Duel, FIRST, "53437cd9f0101205"),
            (Duel, "learned-2", "fa10c392a6725b50"),
            (Duel, LEARNED, "9cf4b5c213a56474"),
            (Duel, "elusive", "5832d5abc7fba98b"),
            (Gun, FIRST, "a3b1d5c86bb262fa"),
            (Gun, LEARNED, "582ebd7d299ecbb1"),
            (Versus, FIRST, "d4895f5b37b5738f"),
            (Versus, LEARNED, "cb4442df41a72845"),
            (Arena, FIRST, "901af2945e4b74e7"),
        ] {
            let weights = Shipped::named(game, name).unwrap().weights();
            assert!(weights.digest().starts_with(digest), "{name} of {game}");
            let first_name = if name.starts_with(LEARNED) { LEARNED } else { name };
            let mut namesakes = Shipped::named(game, first_name).unwrap().namesakes();
            assert!(namesakes.any(|former| former.weights().digest() == weights.digest()));
        }
    }
}
