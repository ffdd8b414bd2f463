//! What a gun is, and what it is shown.

use crate::config::Config;
use crate::duel::{Percept, Setup, Target};
use crate::random::Stream;

/// A way to aim. One value plays one battle, and may learn from round to round.
///
/// A [`Gunner`](super::Gunner) swings it to its aim, and fires it whenever it is cold.
pub trait Gun {
    /// Called as each round starts.
    fn start_round(&mut self, _setup: &Setup) {}

    /// Called at every scan, before any aiming.
    fn watch(&mut self, _sight: &Sight<'_>) {}

    /// The clockwise offset from head-on to fire at, in radians. Called in the last five turns of
    /// cooling. Draw any random numbers from `rng`, and a result can be repeated.
    fn aim(&mut self, sight: &Sight<'_>, rng: &mut Stream) -> f64;

    /// The power of the shot that this turn's aim is for, in place of the config's `power`. Called at
    /// every scan, before [`watch`](Self::watch). It is limited to what the rules allow.
    fn power(&mut self, _percept: &Percept) -> Option<f64> {
        None
    }
}

/// All that a gun is shown in a turn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sight<'a> {
    /// What its robot has just been told.
    pub percept: &'a Percept,
    /// The enemy, with a little of its past.
    pub target: &'a Target,
    /// The speed of the next bullet.
    pub speed: f64,
    /// The turns until the gun is cold.
    pub cooling: f64,
    /// Whether the next shot will fly along this turn's aim, if the gun can swing that far.
    pub decisive: bool,
    /// Whether the gun fires now, along the last turn's aim.
    pub firing: bool,
}

/// What a gun can learn from in one turn's [`Sight`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lesson {
    pub turn: u32,
    pub target: Target,
    pub speed: f64,
    pub cooling: f64,
    pub decisive: bool,
    pub firing: bool,
    /// Whether one of the gun's bullets hit in this turn.
    pub hit: bool,
}

/// What the registry knows of each of its guns.
pub(crate) trait BuiltIn: Gun {
    /// `()` if it has none.
    type Options: Config;
    /// Whether aiming is costly enough to do only when it decides a shot.
    const SEARCHES: bool = false;
    /// Whether it is given its turns by [`learn`](Self::learn), several at a time but all before it
    /// aims, and never by [`watch`](Gun::watch). That is faster for a gun with a large memory.
    const LEARNS: bool = false;
    /// Whether it keeps what it has learned from round to round, so that a new seed makes it forget.
    const ADAPTS: bool = true;

    fn new(options: Self::Options) -> Self;

    /// An upper bound on the bytes that it keeps on the heap, under any options.
    fn footprint(_setup: &Setup) -> usize {
        0
    }

    /// Takes in turns that have been [queued](super::backlog), oldest first. It is called if
    /// [`LEARNS`](Self::LEARNS) is set, and for every rival of `virtual-guns`, in place of `watch`.
    fn learn(&mut self, _setup: &Setup, _lessons: &[Lesson]) {}
}
