//! A round of `gun` or `versus` is recorded as the duel that it is, with what both robots believed.

use serde_json::{Map, Value};
use sidestep_core::Game;
use sidestep_core::duel::trace::Recorder;
use sidestep_core::duel::{Belief, DODGER, Duel, Percept, SHOOTER};

use super::{Record, Take};
use crate::gun::GunGame;
use crate::versus::Versus;

/// The key of a header that names the game, unless that is the duel.
pub const GAME: &str = "game";

impl Record for GunGame {
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String {
        write(take, notes, SHOOTER, Self::duel, |game, percept| game.dodger.1.belief(percept))
    }
}

impl Record for Versus {
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String {
        write(take, notes, DODGER, Self::duel, Self::second_belief)
    }
}

/// The agent sat in `seat`. Its opponent answers a percept only in the next turn, so its belief comes a turn late.
fn write<G: Game<Belief = Belief>>(
    take: &Take<G>,
    mut notes: Map<String, Value>,
    seat: usize,
    duel: impl Fn(&G) -> &Duel,
    opponent_belief: impl Fn(&G, &Percept) -> Option<Belief>,
) -> String {
    notes.insert(GAME.into(), G::NAME.into());
    let mut recorder = Recorder::new(duel(&take.start), notes);
    let mut answered = Percept::default();
    take.replay(|turn, game, belief| {
        if turn > 0 {
            recorder.believe_in(1 - seat, opponent_belief(game, &answered));
            recorder.turn(duel(game));
            recorder.believe_in(seat, belief);
        }
        answered.clone_from(duel(game).percepts()[1 - seat]);
    });
    recorder.finish().to_string()
}
