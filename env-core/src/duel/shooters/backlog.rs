//! What a learning gun has been shown, and has yet to learn from.
//!
//! Learning draws no random numbers, and nothing depends on it until the gun next aims. So the turns between
//! two aims are queued and learned together, and the gun's memory is fetched once for all of them.

use super::gun::{Lesson, Sight};
use crate::duel::{Event, Setup};

/// The most turns that are queued. A gun at top power usually fires once in so many.
pub(super) const LONGEST: usize = 16;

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
