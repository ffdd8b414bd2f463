//! The policies that are built in.

use std::sync::OnceLock;

use sidestep_core::Game;
use sidestep_core::config::canonical;
use sidestep_core::weights::Weights;

use super::Policy;
use crate::GameName;

/// The name of the agent that plays a game's shipped policy.
pub const LEARNED: &str = "learned";
/// The name of the first that a game shipped with, which stays when `learned` is a better one.
pub(crate) const FIRST: &str = "learned-1";

static DUEL: Shipped = Shipped::new(include_bytes!("../../weights/duel-learned.safetensors"));
static FIRST_DUEL: Shipped = Shipped::new(include_bytes!("../../weights/duel-learned-1.safetensors"));
static ARENA: Shipped = Shipped::new(include_bytes!("../../weights/arena-learned.safetensors"));
static GUN: Shipped = Shipped::new(include_bytes!("../../weights/gun-learned.safetensors"));
static FIRST_GUN: Shipped = Shipped::new(include_bytes!("../../weights/gun-learned-1.safetensors"));
static VERSUS: Shipped = Shipped::new(include_bytes!("../../weights/versus-learned.safetensors"));

/// The file of a shipped policy.
pub(crate) struct Shipped {
    file: &'static [u8],
    weights: OnceLock<Weights>,
}

impl Shipped {
    const fn new(file: &'static [u8]) -> Self {
        Self { file, weights: OnceLock::new() }
    }

    /// The one that has this `name` in `game`.
    pub fn named(game: GameName, name: &str) -> Option<&'static Self> {
        match (canonical(name, '-').as_str(), game) {
            (LEARNED, GameName::Duel) => Some(&DUEL),
            (LEARNED, GameName::Gun) => Some(&GUN),
            (LEARNED | FIRST, game) => Some(Self::first(game)),
            _ => None,
        }
    }

    /// The weights of the one that has this `digest`, if it can be an opponent.
    pub fn with_digest(digest: &str) -> Option<Weights> {
        let opponents = [&GUN, &FIRST_GUN, &DUEL, &FIRST_DUEL, &VERSUS].into_iter();
        opponents.map(Self::weights).find(|weights| weights.digest() == digest)
    }

    pub fn weights(&self) -> Weights {
        let read = || Policy::weights(self.file).expect("the shipped policies are whole");
        self.weights.get_or_init(read).clone()
    }

    fn policy(&self) -> Policy {
        Policy::from_bytes(self.file).expect("the shipped policies are whole")
    }

    /// The one that is `learned-1` in `game`.
    pub fn first(game: GameName) -> &'static Self {
        match game {
            GameName::Duel => &FIRST_DUEL,
            GameName::Arena => &ARENA,
            GameName::Gun => &FIRST_GUN,
            GameName::Versus => &VERSUS,
        }
    }
}

impl Policy {
    /// The policy of the agent `learned-1` in `game`, whose observation a program may count on.
    /// [`named`](Self::named) gives `learned`.
    pub fn shipped(game: GameName) -> Self {
        Shipped::first(game).policy()
    }

    /// The policy that `name` stood for in an earlier release, if that is not the one that it stands for now.
    pub fn formerly<G: Game>(name: &str) -> Option<Self> {
        let game = G::NAME.parse().ok()?;
        let (now, first) = (Shipped::named(game, name)?, Shipped::first(game));
        (!std::ptr::eq(now, first)).then(|| first.policy())
    }

    /// The shipped policy of this name.
    pub(crate) fn built_in<G: Game>(name: &str) -> Option<Self> {
        Shipped::named(G::NAME.parse().ok()?, name).map(Shipped::policy)
    }
}
