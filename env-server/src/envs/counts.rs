//! The counts of the rounds that a step has ended, in the two forms that a reply gives them.

use serde_json::json;
use sidestep_core::Tally;

use crate::protocol::{Array, Element, Reply};

/// The tallies of some rows.
pub(super) struct Counts {
    /// What they are the counts of.
    name: &'static str,
    /// What the name of each count starts with, as an array.
    prefix: &'static str,
    tallies: Vec<(usize, Tally)>,
}

impl Counts {
    pub fn of_rounds(tallies: impl Iterator<Item = (usize, Tally)>) -> Self {
        Self { name: "rounds", prefix: "", tallies: tallies.collect() }
    }

    /// `reply`, with a list of the rows and one for each count. That is the shortest to send.
    pub fn in_header(&self, reply: Reply) -> Reply {
        let tallies = || self.tallies.iter().map(|(_, tally)| tally);
        let column = |count: fn(&Tally) -> u64| tallies().map(count).collect::<Vec<_>>();
        let columns = json!({
            "rows": self.tallies.iter().map(|(row, _)| row).collect::<Vec<_>>(),
            "shots": column(|tally| tally.shots),
            "hits": column(|tally| tally.hits),
            "goals": column(|tally| tally.goals),
            "damage": tallies().map(|tally| tally.damage).collect::<Vec<_>>(),
        });
        reply.and(self.name, columns)
    }

    /// `reply`, with a mask over all `rows` and an array for each count. That is the quickest to read.
    pub fn in_arrays(&self, rows: usize, reply: Reply) -> Reply {
        let mask = self.column(self.name, rows, |_| 1u8).into_flags();
        reply.with([mask]).with(self.arrays(rows))
    }

    /// An array over all `rows` for each count, with zeros for the rows that have none.
    pub fn arrays(&self, rows: usize) -> [Array; 4] {
        let name = |count| [self.prefix, count].concat();
        [
            self.column(&name("shots"), rows, |tally| tally.shots as i64),
            self.column(&name("hits"), rows, |tally| tally.hits as i64),
            self.column(&name("damage"), rows, |tally| tally.damage),
            self.column(&name("goals"), rows, |tally| tally.goals as i64),
        ]
    }

    fn column<T: Element>(&self, name: &str, rows: usize, count: impl Fn(&Tally) -> T) -> Array {
        Array::filled(name, &[rows], |out| {
            self.tallies.iter().for_each(|(row, tally)| out[*row] = count(tally))
        })
    }
}
