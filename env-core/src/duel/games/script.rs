//! How a game is handed the dodgers and robots that it seats.

use std::fmt::Debug;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::config::Config;
use crate::duel::family::Seeds;
use crate::duel::rules::Flight;
use crate::duel::shooters::Tactician;
use crate::duel::{Belief, Command, Percept, Setup};
use crate::random::{Key, Purpose};
use crate::weights::Weights;

/// A body or a whole robot, handcrafted or learned, that plays one battle from its percepts.
pub trait Script: Clone + Debug + Send + Sync + Serialize + DeserializeOwned + 'static {
    /// Fills in its part of the `command` for the turn after `percept`: a body the drive, and a robot all of it.
    ///
    /// `new_round` is the round's key, on its first turn. `true_bullets` are the enemy's, and are empty in a game that
    /// seats no `oracle`.
    fn act(
        &mut self,
        percept: &Percept,
        true_bullets: impl Iterator<Item = Flight>,
        new_round: Option<Key>,
        command: &mut Command,
    );

    /// Has each generated half that was given no seed take the one that the battle of `key` draws from `seeds`. A game
    /// calls this as each round starts.
    fn draw(&mut self, _seeds: &Seeds, _key: Key) {}

    /// Plays on with the weights of `novice`, if both are one policy each, and those are alike. It says whether it does.
    fn take_weights(&mut self, _novice: &Self) -> bool {
        false
    }

    /// The seeds that its body and its gun have taken so.
    fn drawn_seeds(&self) -> [Option<u64>; 2] {
        [None; 2]
    }

    /// Takes in the last percept of a round, which needs no answer. `is_decided` is false for a round that was cut short.
    fn end_round(&mut self, _percept: &Percept, _is_decided: bool) {}

    /// Whether it turns a radar of its own, and must be told only what that finds.
    fn has_own_radar(&self) -> bool {
        false
    }

    /// What it believed as it answered `percept`.
    fn belief(&self, _percept: &Percept) -> Option<Belief> {
        None
    }

    /// The policies that it plays by.
    fn weights(&self) -> Vec<Weights> {
        Vec::new()
    }

    /// About the most bytes that it keeps on the heap.
    fn footprint(&self, _setup: &Setup) -> usize {
        0
    }
}

/// The script of a game that is handed none.
impl Script for () {
    fn act(&mut self, _: &Percept, _: impl Iterator<Item = Flight>, _: Option<Key>, _: &mut Command) {}
}

/// A spec, and the player that it names before that has learned anything.
pub type Candidate<'a, T> = (&'a Arc<str>, &'a T);

/// A game's whole config: its own `Keys`, and the players that the other keys name.
///
/// The keys alone are a lineup too, which seats nobody. That is enough to tell whether a policy fits the game.
pub trait Lineup<Keys>: Config {
    /// What its bodies and robots are.
    type Script: Script;

    /// The names of the opponents that it has by default.
    const OPPONENTS: &'static [&'static str] = &[];

    /// The game's own keys.
    fn game(&self) -> &Keys;

    /// The opponents from which each battle draws one.
    fn opponents(&self) -> impl ExactSizeIterator<Item = Candidate<'_, Self::Script>> {
        std::iter::empty()
    }

    /// The opponent in the battle of `key`.
    fn opponent_in(&self, key: Key) -> Option<Candidate<'_, Self::Script>> {
        let mut opponents = self.opponents();
        opponents.nth(key.battle_stream(Purpose::Battle).below(opponents.len().max(1)))
    }

    /// A body that drives in the learner's place.
    fn body(&self) -> Option<Candidate<'_, Self::Script>> {
        None
    }

    /// A gun that fires in the learner's place.
    fn gun(&self) -> Option<Candidate<'_, Tactician>> {
        None
    }
}
