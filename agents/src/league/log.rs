//! Counting the rounds of a cell as they end.

use sidestep_core::Game;

use super::{Cell, Fixture, Round};
use crate::record::{Origin, Picks, Recording};

/// The rounds of one cell that have ended, in whatever order.
pub struct CellLog {
    /// Their counts.
    pub cell: Cell,
    /// Of those that were recorded.
    pub(super) picks: Picks,
}

impl CellLog {
    /// A log in which nothing has been played yet.
    pub fn new<G: Game>(agent: &str, fixture: &Fixture<G>) -> Self {
        Self { cell: Cell::new(agent, fixture), picks: Picks::new(G::MEASURES[0]) }
    }

    /// Takes in one round.
    pub fn count(&mut self, round: Round) {
        self.cell.count(round.place.0, round.place.1, round.tally);
        if let Some(film) = round.film {
            self.picks.offer(round.place, round.tally, film);
        }
    }

    /// Takes in other battles of the same cell.
    pub(super) fn join(&mut self, other: Self) {
        self.cell.join(other.cell);
        self.picks.join(&other.picks);
    }

    /// A file for each [`Pick`](crate::record::Pick), or none if no round was recorded.
    pub fn recordings(&self) -> Vec<Recording> {
        let Cell { agent, run, shooter, variant, seed, .. } = &self.cell;
        let origin = Origin { agent, run: *run, shooter, variant, seed: *seed };
        self.picks.recordings(origin, |battle| self.cell.tally_of(battle).unwrap_or_default())
    }
}
