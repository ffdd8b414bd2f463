//! What is noted of a round while it is played, so that it can be recorded later.

use std::borrow::Cow;

use serde_json::{Map, Value};
use sidestep_core::duel::Percept;
use sidestep_core::{Aim, Game, Inspect};

use crate::Member;

/// A game whose rounds can be written down.
pub trait Record: Inspect {
    /// The round as JSON Lines, with `notes` in the header.
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String;

    /// The halves of this battle's opponent that are generated.
    fn generated_opponent(&self) -> Vec<Member> {
        Vec::new()
    }

    /// In a game with waves, what the first robot would be told if its radar were locked.
    fn dodger_percept(&self) -> Option<Cow<'_, Percept>> {
        None
    }
}

/// All that is needed to play one round again.
pub struct Take<G: Game> {
    pub(crate) start: G,
    /// Each turn's command, and what the agent believed as it chose it.
    pub(crate) turns: Vec<(G::Command, Option<G::Belief>)>,
    /// Each turn's aim, if the shooter's gun may be outside.
    pub(crate) aims: Vec<Aim>,
}

impl<G: Inspect> Take<G> {
    /// Plays the round, and shows `see` the number, the game and the belief at the start and after
    /// each turn. Where the agent told no belief, it is the observation's.
    pub(crate) fn replay(&self, mut see: impl FnMut(u32, &G, Option<G::Belief>)) {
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
