//! Past situations, each with what came of it.

use serde::{Deserialize, Serialize};

use super::differences;
use super::nearest::{MOST_ENTRIES, Neighbour, Search};

/// A situation as sixteen bytes, each scaled by how much it matters. One vector instruction
/// compares two of them.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, bytemuck::Pod, bytemuck::Zeroable,
)]
#[repr(transparent)]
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

/// The last so many situations, each with a note of what came of it.
#[derive(Clone, Debug)]
pub struct Memory<T> {
    pub(crate) traits: Vec<Traits>,
    pub(crate) notes: Vec<T>,
    pub(crate) capacity: usize,
    /// Where the next entry goes.
    pub(crate) next: usize,
}

impl<T: Copy> Memory<T> {
    /// An empty memory that keeps the last `capacity` entries, from 1 to 65,536.
    pub fn new(capacity: usize) -> Self {
        let capacity = capacity.clamp(1, MOST_ENTRIES);
        Self { traits: Vec::with_capacity(capacity), notes: Vec::with_capacity(capacity), capacity, next: 0 }
    }

    /// The bytes that `capacity` entries take.
    pub const fn footprint(capacity: usize) -> usize {
        capacity * (size_of::<Traits>() + size_of::<T>())
    }

    /// Adds an entry, in place of the oldest if it is full.
    #[inline]
    pub fn remember(&mut self, traits: Traits, note: T) {
        if self.next == self.traits.len() {
            self.traits.push(traits);
            self.notes.push(note);
        } else {
            self.traits[self.next] = traits;
            self.notes[self.next] = note;
        }
        self.next = if self.next + 1 == self.capacity { 0 } else { self.next + 1 };
    }

    /// The `wanted` entries nearest to `traits`, at most 128, nearest first. Ties go to the newer.
    #[inline(always)]
    pub fn nearest(&self, traits: Traits, wanted: usize) -> impl Iterator<Item = (Neighbour, T)> {
        /// The entries whose distances are worked out at a time.
        const PIECE: usize = 1280;

        let (count, next) = (self.traits.len(), self.next);
        // In a ring, this turns a place into an age, and an age back into a place.
        let mirror = move |index: usize| next + usize::from(index >= next) * count - 1 - index;
        let mut search = Search::new(wanted);
        for (piece, entries) in self.traits.chunks(PIECE).enumerate() {
            let distances = &mut [0; PIECE][..entries.len()];
            differences(bytemuck::cast_slice(entries), &traits.0, distances);
            search.sift(distances, |place| mirror(piece * PIECE + place));
        }
        search.finish().map(move |entry| (entry, self.notes[mirror(entry.age as usize)]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::learning::difference::difference;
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
            assert_eq!(memory.nearest(query, 7).map(|(_, note)| note).collect::<Vec<_>>(), expected);
        }
    }
}
