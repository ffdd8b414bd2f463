//! The counts of the rounds and battles that a step has ended, in the two forms that a reply gives them.

use serde_json::json;
use sidestep_core::Tally;

use crate::protocol::{Array, Reply};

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

    /// `reply`, with the same lists as arrays. Headers then seldom differ, and a client can remember them.
    pub fn in_arrays(&self, reply: Reply) -> Reply {
        let rows = Array::of(self.name, self.tallies.iter().map(|&(row, _)| row as i64));
        reply.with([rows]).with(columns(self.prefix, self.tallies.iter().map(|(_, tally)| *tally)))
    }
}

/// An array for each count.
pub(super) fn columns(prefix: &str, tallies: impl ExactSizeIterator<Item = Tally> + Clone) -> [Array; 4] {
    let name = |count| [prefix, count].concat();
    [
        Array::of(&name("shots"), tallies.clone().map(|tally| tally.shots as i64)),
        Array::of(&name("hits"), tallies.clone().map(|tally| tally.hits as i64)),
        Array::of(&name("damage"), tallies.clone().map(|tally| tally.damage)),
        Array::of(&name("goals"), tallies.map(|tally| tally.goals as i64)),
    ]
}
