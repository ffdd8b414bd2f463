//! Recorded rounds.
//!
//! While a match is played, only each round's start, commands and beliefs are noted, so recording
//! can change no result. The few rounds that the league keeps are then played again into files.

pub mod arena;

mod duel;
mod file;

use serde_json::{Map, Value};
use sidestep_core::{Aim, Game};

pub use duel::GAME;
pub use file::{About, PLAIN, Pick, Recording};

/// A game whose rounds can be written down.
pub trait Record: Game {
    /// The round as JSON Lines, with `notes` in the header.
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String;
}

/// All that is needed to play one round again.
pub struct Take<G: Game> {
    pub(crate) start: G,
    /// Each turn's command, and what the agent believed as it chose it.
    pub(crate) turns: Vec<(G::Command, Option<G::Belief>)>,
    /// Each turn's aim, if the shooter's gun may be outside.
    pub(crate) aims: Vec<Aim>,
}

impl<G: Game> Take<G> {
    /// Plays the round, and shows `see` the number, the game and the belief at the start and after
    /// each turn. Where the agent told no belief, it is the observation's.
    fn replay(&self, mut see: impl FnMut(u32, &G, Option<G::Belief>)) {
        let mut game = self.start.clone();
        for (turn, (command, belief)) in (0..).zip(&self.turns) {
            see(turn, &game, belief.clone().or_else(|| game.belief()));
            if let Some(&aim) = self.aims.get(turn as usize) {
                game.hand_aim(aim);
            }
            game.turn(*command);
        }
        see(self.turns.len() as u32, &game, None);
    }
}
