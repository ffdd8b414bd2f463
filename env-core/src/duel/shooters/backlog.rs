//! What a learning gun has been shown, and has yet to learn from.
//!
//! Learning draws no dice, and nothing depends on it until the gun next aims. So the turns between
//! two aims are put by and learned together, and the gun's memory is fetched once for all of them.

use super::Sight;
use crate::duel::{Event, Setup, Target};

/// The most turns that are put by. A gun at top power usually fires once in so many.
pub(super) const LONGEST: usize = 16;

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

#[derive(Clone, Debug, Default)]
pub(crate) struct Backlog {
    pub setup: Setup,
    /// Oldest first.
    pub lessons: Vec<Lesson>,
}

impl Backlog {
    #[inline]
    pub fn put_by(&mut self, sight: &Sight<'_>) {
        let &Sight { percept, target, speed, cooling, decisive, firing } = sight;
        let hit = percept.events.iter().any(|event| matches!(event, Event::BulletHit { .. }));
        self.setup = percept.setup;
        self.lessons.push(Lesson {
            turn: percept.turn,
            target: *target,
            speed,
            cooling,
            decisive,
            firing,
            hit,
        });
    }
}
