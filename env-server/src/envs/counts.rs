//! The counts of the rounds and battles that a step has ended, in the two forms that a reply gives them.

use serde_json::json;
use sidestep_core::Tally;

use crate::protocol::{Array, Element, Reply};

/// What the names of a round's arrays start with.
pub(super) const ROUND: &str = "";
/// What the names of an episode's arrays start with.
pub(super) const EPISODE: &str = "episode_";

/// The tallies of some rows.
pub(super) struct Counts {
    /// What they are the counts of.
    name: &'static str,
    prefix: &'static str,
    tallies: Vec<(usize, Tally)>,
}

impl Counts {
    pub fn of_rounds(tallies: impl Iterator<Item = (usize, Tally)>) -> Self {
        Self { name: "rounds", prefix: ROUND, tallies: tallies.collect() }
    }

    /// For battles that are episodes.
    pub fn of_battles(tallies: impl Iterator<Item = (usize, Tally)>) -> Self {
        Self { name: "battles", prefix: EPISODE, tallies: tallies.collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.tallies.is_empty()
    }

    /// `reply`, with a list of the rows and one for each count. That is the shortest to send.
    pub fn in_header(&self, reply: Reply) -> Reply {
        let tallies = || self.tallies.iter().map(|(_, tally)| tally);
        let list = |count: fn(&Tally) -> u64| tallies().map(count).collect::<Vec<_>>();
        let lists = json!({
            "rows": self.tallies.iter().map(|(row, _)| row).collect::<Vec<_>>(),
            "shots": list(|tally| tally.shots),
            "hits": list(|tally| tally.hits),
            "goals": list(|tally| tally.goals),
            "damage": tallies().map(|tally| tally.damage).collect::<Vec<_>>(),
        });
        reply.and(self.name, lists)
    }

    /// `reply`, with a mask over all `rows` and an array for each count. That is the quickest to read.
    pub fn in_arrays(&self, rows: usize, reply: Reply) -> Reply {
        let tallies = self.tallies.iter().map(|(row, tally)| (*row, tally));
        let mask = column(self.name, rows, tallies.clone(), |_| 1u8).into_flags();
        reply.with([mask]).with(columns(self.prefix, rows, tallies))
    }
}

/// An array over all `rows` for each count, with zeros for the rows that `tallies` leaves out.
pub(super) fn columns<'a>(
    prefix: &str,
    rows: usize,
    tallies: impl Iterator<Item = (usize, &'a Tally)> + Clone,
) -> [Array; 4] {
    let name = |count| [prefix, count].concat();
    [
        column(&name("shots"), rows, tallies.clone(), |tally| tally.shots as i64),
        column(&name("hits"), rows, tallies.clone(), |tally| tally.hits as i64),
        column(&name("damage"), rows, tallies.clone(), |tally| tally.damage),
        column(&name("goals"), rows, tallies, |tally| tally.goals as i64),
    ]
}

fn column<'a, T: Element>(
    name: &str,
    rows: usize,
    tallies: impl Iterator<Item = (usize, &'a Tally)>,
    count: fn(&Tally) -> T,
) -> Array {
    Array::filled(name, &[rows], |out| tallies.for_each(|(row, tally)| out[row] = count(tally)))
}
