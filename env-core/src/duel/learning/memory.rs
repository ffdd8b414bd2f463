//! Past situations, and the search for those most like the present.

use serde::{Deserialize, Serialize};

use crate::cpu::prefetch_end;

/// A situation as sixteen bytes, each scaled by how much it matters. One vector instruction
/// compares two of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traits([u8; 16]);

impl Traits {
    /// `values` are from 0 to 1, and `weights` from 0 to 255. Any past the sixteenth are dropped.
    #[inline]
    pub fn new(values: impl IntoIterator<Item = f32>, weights: &[u8]) -> Self {
        let mut bytes = [0; 16];
        for ((byte, value), &weight) in bytes.iter_mut().zip(values).zip(weights) {
            *byte = (value * f32::from(weight) + 0.5) as u8;
        }
        Self(bytes)
    }
}

/// The sum of the bytes' differences.
#[inline]
pub fn difference<const N: usize>(a: &[u8; N], b: &[u8; N]) -> u32 {
    a.iter().zip(b).map(|(&a, &b)| (i32::from(a) - i32::from(b)).unsigned_abs()).sum()
}

/// One of the nearest entries of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    /// How unlike the present it is.
    pub distance: u32,
    /// How many entries have been made since.
    pub age: u32,
}

/// The `K` nearest entries offered so far. Of two as near, the one offered first stays.
#[derive(Clone, Copy, Debug)]
pub struct Nearest<const K: usize> {
    found: [Neighbour; K],
    count: usize,
    wanted: usize,
    bar: u32,
}

impl<const K: usize> Nearest<K> {
    /// Keeps `wanted` entries, from 1 to `K`.
    pub fn new(wanted: usize) -> Self {
        Self { found: [Neighbour::default(); K], count: 0, wanted: wanted.clamp(1, K), bar: u32::MAX }
    }

    /// The distance that an entry must be under to be kept.
    #[inline]
    pub fn bar(&self) -> u32 {
        self.bar
    }

    /// Keeps `entry` if it is among the nearest.
    #[inline]
    pub fn offer(&mut self, entry: Neighbour) {
        if entry.distance < self.bar {
            self.keep(entry);
        }
    }

    /// Those kept, nearest first.
    pub fn found(&self) -> &[Neighbour] {
        &self.found[..self.count]
    }

    #[inline(never)]
    fn keep(&mut self, entry: Neighbour) {
        self.count = self.wanted.min(self.count + 1);
        let mut place = self.count - 1;
        while place > 0 && self.found[place - 1].distance > entry.distance {
            self.found[place] = self.found[place - 1];
            place -= 1;
        }
        self.found[place] = entry;
        if self.count == self.wanted {
            self.bar = self.found[self.count - 1].distance;
        }
    }
}

/// The last so many situations, each with a note of what came of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memory<T> {
    traits: Vec<Traits>,
    notes: Vec<T>,
    capacity: usize,
    /// Where the next entry goes.
    next: usize,
}

impl<T: Copy> Memory<T> {
    /// An empty memory that keeps the last `capacity` entries, at least one.
    pub fn new(capacity: usize) -> Self {
        let capacity = capacity.max(1);
        Self { traits: Vec::with_capacity(capacity), notes: Vec::with_capacity(capacity), capacity, next: 0 }
    }

    /// The bytes that `capacity` entries take.
    pub const fn footprint(capacity: usize) -> usize {
        capacity * (size_of::<Traits>() + size_of::<T>())
    }

    /// Hints at where the next entry goes.
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch_end(&self.traits[..self.next]);
        prefetch_end(&self.notes[..self.next]);
    }

    /// Adds an entry, in place of the oldest if it is full.
    #[inline]
    pub fn remember(&mut self, traits: Traits, note: T) {
        if self.next == self.traits.len() {
            self.traits.push(traits);
            self.notes.push(note);
        } else {
            (self.traits[self.next], self.notes[self.next]) = (traits, note);
        }
        self.next = if self.next + 1 == self.capacity { 0 } else { self.next + 1 };
    }

    /// The `wanted` entries nearest to `traits`, nearest first. Ties go to the newer.
    pub fn nearest<const K: usize>(
        &self,
        traits: Traits,
        wanted: usize,
    ) -> impl Iterator<Item = (Neighbour, T)> {
        let mut nearest = Nearest::<K>::new(wanted);
        let (newer, older) = self.traits.split_at(self.next);
        for (run, first_age) in [(newer, 0), (older, newer.len() as u32)] {
            for (entry, age) in run.iter().rev().zip(first_age..) {
                nearest.offer(Neighbour { distance: difference(&entry.0, &traits.0), age });
            }
        }
        let count = self.notes.len();
        let noted =
            move |entry: Neighbour| (entry, self.notes[(self.next + count - 1 - entry.age as usize) % count]);
        nearest.found.into_iter().take(nearest.count).map(noted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Key, Purpose};

    #[test]
    fn a_search_equals_sorting_the_entries_that_are_still_kept() {
        let mut dice = Key::default().stream(Purpose::Start);
        let mut traits = || Traits::new([(); 3].map(|()| dice.uniform() as f32), &[9, 9, 9]);
        let (mut memory, mut all) = (Memory::new(50), Vec::new());
        for note in 0..170 {
            all.push((traits(), note));
            memory.remember(all[note].0, note);

            let query = traits();
            let mut kept: Vec<_> = all.iter().rev().take(50).collect();
            kept.sort_by_key(|(entry, _)| difference(&entry.0, &query.0));
            let expected: Vec<_> = kept.iter().take(7).map(|(_, note)| *note).collect();
            assert_eq!(memory.nearest::<8>(query, 7).map(|(_, note)| note).collect::<Vec<_>>(), expected);
        }
    }
}
