//! The counts of rounds and of episodes, as a reply gives them.

use serde_json::json;
use sidestep_core::Tally;

use crate::protocol::{Array, Reply};

/// What the names of a round's arrays start with.
pub(super) const ROUND: &str = "";
/// What the names of an episode's arrays start with.
pub(super) const EPISODE: &str = "episode_";

/// `reply`, with a list of the environments that have `tallies` and one for each count, unless there are none.
pub(super) fn tell(reply: Reply, key: &str, tallies: impl Iterator<Item = (usize, Tally)>) -> Reply {
    let (indices, tallies): (Vec<_>, Vec<_>) = tallies.unzip();
    if indices.is_empty() {
        return reply;
    }
    let list = |count: fn(&Tally) -> u64| tallies.iter().map(count).collect::<Vec<_>>();
    let lists = json!({
        "rows": indices,
        "shots": list(|tally| tally.shots),
        "hits": list(|tally| tally.hits),
        "goals": list(|tally| tally.goals),
        "damage": tallies.iter().map(|tally| tally.damage).collect::<Vec<_>>(),
    });
    reply.and(key, lists)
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
