//! What tools ask of a game, beyond playing it.

use crate::Viewable;
use crate::geometry::Point;
use crate::scene::{Canvas, Scene};
use crate::weights::Weights;

/// A game that can be listed, budgeted, stored, recorded and drawn. No step depends on any of this.
pub trait Inspect: Viewable {
    /// The names of its built-in opponents.
    const SHOOTERS: &'static [&'static str];
    /// The names of the numbers that [`write_percept`](Self::write_percept) writes.
    const PERCEPT_FIELDS: &'static [&'static str];
    /// How many turns make a second, when a person watches.
    const TURNS_PER_SECOND: u32;

    /// An upper bound on the bytes that one environment takes under `config`.
    fn footprint(config: &Self::Config) -> usize;
    /// What results call the opponent that this battle drew.
    fn shooter_name(&self) -> String;
    /// The policies at play in this battle, which must be known wherever it is read back.
    fn weights(&self) -> Vec<Weights> {
        Vec::new()
    }
    /// What the observation's own bookkeeping believes, if it keeps any.
    fn belief(&self) -> Option<Self::Belief> {
        None
    }
    /// Writes the percept unscaled, a number for each of [`PERCEPT_FIELDS`](Self::PERCEPT_FIELDS).
    fn write_percept(&self, out: &mut [f64]);
    /// The truth about all that flies at the learner, oldest first.
    fn projectiles(&self) -> impl Iterator<Item = Projectile>;
    /// A picture of the truth, with nothing too small to make out on `canvas`.
    fn scene(&self, canvas: Canvas) -> Scene;
    /// The same over the waves of [`belief`](Self::belief), if the game and the observation have waves.
    fn scene_with_waves(&self, _: Canvas) -> Option<Scene> {
        None
    }
}

/// A bullet or a missile in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projectile {
    /// Where it is.
    pub position: Point,
    /// How far it flies in a turn.
    pub velocity: Point,
    /// What a direct hit costs.
    pub damage: f64,
}
