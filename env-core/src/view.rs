//! Pictures of only what a player may know.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Game;
use crate::scene::{Canvas, Scene};

/// Follows one seat's percepts, and draws what they have told. It is never handed the game, so it cannot show more.
pub trait Viewer<Percept>: Clone + Default + Send + Sync + Serialize + DeserializeOwned {
    /// Takes in a percept. Call it as each round starts, and after each turn.
    fn see(&mut self, percept: &Percept);
    /// The picture for the `percept` last seen, with nothing too small to make out on `canvas`.
    fn scene(&self, percept: &Percept, score: [u64; 2], canvas: Canvas) -> Scene;
}

/// A game that can be drawn as its learners see it.
pub trait Viewable: Game {
    /// What draws it.
    type Viewer: Viewer<Self::Percept>;

    /// What each learner was told after the last turn, by seat.
    fn learners(&self) -> impl Iterator<Item = &Self::Percept> {
        std::iter::once(self.percept())
    }

    /// The round's score for the learner in `seat` and against it. Neither may depend on what `viewer` could not know.
    fn score(&self, seat: usize, viewer: &Self::Viewer) -> [u64; 2];
}
