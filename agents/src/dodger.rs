//! What a handcrafted dodger is.

use sidestep_core::Game;
use sidestep_core::random::{Key, Purpose, Stream};

/// Percept in, command out. One value plays one battle, and may learn from round to round.
pub trait Dodger<G: Game>: Send {
    /// Called before the first decision of each round, counted from 0. Draw any random numbers from
    /// `rng`, and a result can be repeated. The round's key is withheld, as it gives the shooter's too.
    fn start_round(&mut self, _round: u32, _rng: Stream) {}

    /// The command for the turn after `percept`. Called on every turn.
    fn decide(&mut self, percept: &G::Percept) -> G::Command;

    /// What it believed at its last decision, for a replay to show.
    fn belief(&self, _percept: &G::Percept) -> Option<G::Belief> {
        None
    }
}

/// A dodger as the league and the server hold it. It is handed the whole game, of which every
/// [`Dodger`] is shown the percept alone. Only the duel's `oracle` looks further.
pub trait Privileged<G: Game>: Send {
    /// The command for the coming turn. `new_round` is the round's key, on its first turn.
    fn play(&mut self, game: &G, new_round: Option<Key>) -> G::Command;

    /// As [`Dodger::belief`].
    fn belief(&self, game: &G) -> Option<G::Belief>;
}

impl<G: Game, D: Dodger<G> + ?Sized> Privileged<G> for Box<D> {
    fn play(&mut self, game: &G, new_round: Option<Key>) -> G::Command {
        if let Some(key) = new_round {
            self.start_round(key.round, key.stream(Purpose::Agent));
        }
        self.decide(game.percept())
    }

    fn belief(&self, game: &G) -> Option<G::Belief> {
        D::belief(self, game.percept())
    }
}
