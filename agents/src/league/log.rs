//! Counting the rounds of a cell as they end, and choosing which recordings to keep.

use std::cmp::Reverse;
use std::sync::Arc;

use sidestep_core::Game;

use super::{Cell, Fixture, Round};
use crate::record::{About, Pick, Record, Recording};

/// The rounds of one cell that have ended, in whatever order.
pub struct CellLog<G: Game> {
    /// Their counts.
    pub cell: Cell,
    /// The first, the last and the worst of those that were recorded.
    picks: Option<[Arc<Round<G>>; 3]>,
}

impl<G: Record> CellLog<G> {
    /// A log in which nothing has been played yet.
    pub fn new(agent: &str, fixture: &Fixture<G>) -> Self {
        Self { cell: Cell::new(agent, fixture), picks: None }
    }

    /// Takes in one round.
    pub fn count(&mut self, round: Round<G>) {
        self.cell.count(round.place.0, round.place.1, round.tally);
        if round.take.is_some() {
            self.offer(&Arc::new(round));
        }
    }

    /// Takes in other battles of the same cell.
    pub(super) fn join(&mut self, other: Self) {
        self.cell.join(other.cell);
        other.picks.iter().flatten().for_each(|round| self.offer(round));
    }

    /// A file for each [`Pick`], or none if no round was recorded.
    pub fn recordings(&self) -> Vec<Recording> {
        let record = |(&pick, kept): (&Pick, &Arc<Round<G>>)| {
            let (battle, round) = kept.place;
            let take = kept.take.as_deref()?;
            let about = About {
                version: env!("CARGO_PKG_VERSION").into(),
                agent: self.cell.agent.clone(),
                run: self.cell.run,
                shooter: self.cell.shooter.clone(),
                generated: take.start.generated_opponent(),
                variant: self.cell.variant.clone(),
                seed: self.cell.seed,
                battle,
                round,
                pick,
                tally: kept.tally,
                battle_tally: self.cell.tally_of(battle).unwrap_or_default(),
            };
            Some(Recording::new(about, take))
        };
        Pick::ALL.iter().zip(self.picks.iter().flatten()).filter_map(record).collect()
    }

    fn offer(&mut self, round: &Arc<Round<G>>) {
        let [first, last, worst] = self.picks.get_or_insert_with(|| [(); 3].map(|()| round.clone()));
        let better = [round.place < first.place, round.place > last.place, badness(round) > badness(worst)];
        for (kept, _) in [first, last, worst].into_iter().zip(better).filter(|&(_, better)| better) {
            *kept = round.clone();
        }
    }
}

fn badness<G: Game>(round: &Round<G>) -> impl PartialOrd + use<G> {
    let measure = G::MEASURES[0];
    let sign = if measure.higher_is_better { -1.0 } else { 1.0 };
    (sign * measure.of(&round.tally), round.tally.hits, Reverse(round.place))
}
