//! The search for the few past moments that are most like the present.

use std::ops::Range;

/// The most neighbours that a search can find.
const MOST_NEIGHBOURS: usize = 128;
/// The most entries that it can search, since an age is kept in 16 bits.
pub(super) const MOST_ENTRIES: usize = 1 << 16;
const ROOM: usize = 2 * MOST_NEIGHBOURS;
/// Distances are sifted as a table of this width.
const COLUMNS: usize = MOST_NEIGHBOURS;

/// One of the nearest entries of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    /// How unlike the present it is.
    pub distance: u32,
    /// How many entries have been made since.
    pub age: u32,
}

/// A search under way. Ties go to the newer entry.
pub(crate) struct Search {
    wanted: usize,
    /// The entries that may yet be among the nearest. Each is a distance, then an age, and so they
    /// sort as numbers.
    keys: [u32; ROOM],
    count: usize,
    /// No key above this can be among them.
    bar: u32,
}

impl Search {
    #[inline]
    pub fn new(wanted: usize) -> Self {
        Self { wanted: wanted.clamp(1, MOST_NEIGHBOURS), keys: [0; ROOM], count: 0, bar: u32::MAX }
    }

    /// Takes in entries at these `distances`. `age` gives that of the entry at each place.
    ///
    /// Laid out as a table, the least distance of each column takes a few vector instructions to
    /// find. If ten neighbours are wanted, then ten entries are no farther than the tenth least of
    /// those. So only about ten columns can hold a neighbour, and the rest are never looked at.
    #[inline(always)]
    pub fn sift(&mut self, distances: &[u16], age: impl Fn(usize) -> usize) {
        let least = least_of_columns(distances);
        let farthest = nth_least(&least, self.wanted);
        let mut bar = self.bar.min(u32::from(farthest) << 16 | 0xffff);

        // What is kept cannot be predicted. So each is written down, and kept by counting it.
        let mut columns = [0u8; COLUMNS];
        let mut kept = 0;
        for (column, &least) in least.iter().enumerate() {
            columns[kept % COLUMNS] = column as u8;
            kept += usize::from(least <= farthest);
        }
        let mut count = self.count;
        for (row, distances) in distances.chunks(COLUMNS).enumerate() {
            if count + kept > ROOM {
                bar = *self.keys[..count].select_nth_unstable(self.wanted.min(count) - 1).1;
                count = self.wanted.min(count);
            }
            for &column in &columns[..kept] {
                let Some(&distance) = distances.get(usize::from(column)) else { break };
                let key = u32::from(distance) << 16 | age(row * COLUMNS + usize::from(column)) as u32;
                self.keys[count % ROOM] = key;
                count += usize::from(key <= bar);
            }
        }
        self.count = count;
        self.bar = bar;
    }

    #[inline]
    pub fn finish(mut self) -> Nearest {
        self.keys[..self.count].sort_unstable();
        Nearest { keys: self.keys, ranks: 0..self.count.min(self.wanted) }
    }
}

#[inline(always)]
fn least_of_columns(distances: &[u16]) -> [u16; COLUMNS] {
    let (rows, rest) = distances.as_chunks::<COLUMNS>();
    let mut least = [u16::MAX; COLUMNS];
    least[..rest.len()].copy_from_slice(rest);
    for row in rows {
        for column in 0..COLUMNS {
            least[column] = least[column].min(row[column]);
        }
    }
    least
}

/// The least number that `rank` of `values` do not exceed, found by halving.
#[inline(always)]
fn nth_least(values: &[u16; COLUMNS], rank: usize) -> u16 {
    let mut low = values.iter().copied().fold(u16::MAX, u16::min);
    let mut high = values.iter().copied().fold(0, u16::max);
    while low < high {
        let middle = low.midpoint(high);
        let within: u16 = values.iter().map(|&value| u16::from(value <= middle)).sum();
        let enough = usize::from(within) >= rank;
        high = std::hint::select_unpredictable(enough, middle, high);
        low = std::hint::select_unpredictable(enough, low, middle + 1);
    }
    high
}

/// What a search found, nearest first.
#[derive(Clone, Debug)]
pub(crate) struct Nearest {
    keys: [u32; ROOM],
    ranks: Range<usize>,
}

impl Iterator for Nearest {
    type Item = Neighbour;

    #[inline]
    fn next(&mut self) -> Option<Neighbour> {
        let key = self.keys[self.ranks.next()?];
        Some(Neighbour { distance: key >> 16, age: key & 0xffff })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn a_search_equals_sorting() {
        let mut dice = Stream::default();
        for _ in 0..400 {
            // With few values, many distances tie.
            let values = [1, 3, 200, 1 << 16][dice.below(4)];
            let count = [dice.below(140), dice.below(3000)][dice.below(2)];
            let distances: Vec<u16> = (0..count).map(|_| dice.below(values) as u16).collect();
            let wanted = 1 + dice.below(MOST_NEIGHBOURS);

            let mut search = Search::new(wanted);
            let (older, newer) = distances.split_at(dice.below(count + 1));
            search.sift(older, |place| count - 1 - place);
            search.sift(newer, |place| newer.len() - 1 - place);

            let entries = distances.iter().rev().zip(0..);
            let mut sorted: Vec<_> =
                entries.map(|(&distance, age)| Neighbour { distance: distance.into(), age }).collect();
            sorted.sort_by_key(|entry| entry.distance);
            sorted.truncate(wanted);
            assert_eq!(search.finish().collect::<Vec<_>>(), sorted);
        }
    }
}
