//! Past situations, each with what came of it.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::BURST;
use super::nearest::{MOST_ENTRIES, MOST_NEIGHBOURS, Nearest, Neighbour, RUN};
use super::traits::{TraitTable, Traits};
use crate::check_fields;
use crate::cpu::{prefetch, prefetch_end};
use crate::stored::Length;

/// The last so many situations, each with a note of what came of it.
#[derive(Clone, Debug)]
pub struct Memory<T> {
    pub(super) traits: TraitTable,
    pub(crate) notes: Vec<T>,
    pub(crate) capacity: usize,
    /// Where the next entry goes.
    next: usize,
    /// How many it has been given since it was made or loaded.
    pub(super) given: usize,
}

impl<T: Copy> Memory<T> {
    /// An empty memory that keeps the last `capacity` entries, from 1 to 65,536.
    pub fn new(capacity: usize) -> Self {
        let capacity = capacity.clamp(1, MOST_ENTRIES);
        Self {
            traits: TraitTable::new(capacity),
            notes: Vec::with_capacity(capacity),
            capacity,
            next: 0,
            given: 0,
        }
    }

    /// The bytes that `capacity` entries take.
    pub const fn footprint(capacity: usize) -> usize {
        TraitTable::footprint(capacity) + capacity * size_of::<T>()
    }

    /// Adds an entry, in place of the oldest if it is full.
    #[inline]
    pub fn remember(&mut self, traits: Traits, note: T) {
        if self.next == self.notes.len() {
            self.notes.push(note);
        } else {
            self.notes[self.next] = note;
        }
        self.traits.set(self.next, traits, self.notes.len());
        self.next = if self.next + 1 == self.capacity { 0 } else { self.next + 1 };
        self.given = self.given.wrapping_add(1);
    }

    /// Starts to bring into the cache the place of the next entry.
    #[inline]
    pub(crate) fn prefetch_next(&self) {
        self.traits.prefetch_entry(self.next);
        prefetch_end(&self.notes[..self.next]);
    }

    /// Starts to bring into the cache what a search reads first.
    #[inline]
    pub fn prefetch_search(&self) {
        self.traits.prefetch_run(if self.next < self.notes.len() { self.next / RUN } else { 0 });
    }

    /// The `wanted` entries nearest to `traits`, at most 128, oldest first. Ties go to the newer.
    #[inline]
    pub fn search(&self, traits: Traits, wanted: usize) -> Nearest {
        // The distances must lie oldest first, and only whole runs are measured. So once the ring is full, they start
        // with the run that holds `next`, less the entries before that. The ring's own start then follows its end.
        let (count, next) = (self.notes.len(), self.next);
        let start = if next < count { next - next % RUN } else { count };
        let (skipped, older) = (next - start, count - start);
        Nearest::search(skipped..skipped + count, 0, wanted, |distances| {
            self.traits.measure(&traits, start..count, distances);
            self.traits.measure(&traits, 0..next, &mut distances[older..]);
            if self.has_few_notes() {
                prefetch(&self.notes[..]);
            }
        })
    }

    /// Copies the notes of what a search has found to the start of `notes`.
    #[inline(always)]
    pub fn copy_notes(&self, nearest: &Nearest, notes: &mut [T; MOST_NEIGHBOURS]) {
        // They lie far apart. The less a loop does besides fetching them, the more of them it waits for at once.
        let mut places = [0; MOST_NEIGHBOURS];
        for (place, neighbour) in places.iter_mut().zip(nearest.iter()) {
            *place = self.place(neighbour.age) as u16;
        }
        let all = &self.notes[..];
        for (note, &place) in notes.iter_mut().zip(&places[..nearest.iter().len()]) {
            *note = all[usize::from(place)];
        }
    }

    /// What a [search](Self::search) finds, nearest first and with the notes.
    #[inline(always)]
    pub fn nearest(&self, traits: Traits, wanted: usize) -> impl Iterator<Item = (Neighbour, T)> {
        let mut nearest = self.search(traits, wanted);
        self.prefetch_notes(&nearest);
        nearest.sort();
        nearest.into_neighbours().map(
            #[inline(always)]
            |neighbour| (neighbour, self.notes[self.place(neighbour.age)]),
        )
    }

    /// Starts to bring into the cache the notes of what a search has found.
    #[inline(always)]
    pub fn prefetch_notes(&self, nearest: &Nearest) {
        if !self.has_few_notes() {
            for neighbour in nearest.iter() {
                prefetch_end(&self.notes[..self.place(neighbour.age)]);
            }
        }
    }

    /// Whether a search fetches them all, while it picks the nearest.
    #[inline(always)]
    fn has_few_notes(&self) -> bool {
        size_of_val(&self.notes[..]) <= 64 * BURST
    }

    /// Where the entry of `age` lies.
    #[inline(always)]
    pub(super) fn place(&self, age: u32) -> usize {
        let (next, count) = (self.next as u32, self.notes.len() as u32);
        (next + std::hint::select_unpredictable(age < next, 0, count) - 1 - age) as usize
    }
}

/// A memory is stored entry by entry, as a ring in which `next` follows the last entry until it is full.
#[derive(Serialize, Deserialize)]
struct StoredMemory<T> {
    traits: Vec<Traits>,
    notes: Vec<T>,
    capacity: usize,
    next: usize,
}

impl<T: Serialize> Serialize for Memory<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let traits = (0..self.notes.len()).map(|place| self.traits.get(place)).collect();
        let notes = self.notes.iter().collect();
        StoredMemory { traits, notes, capacity: self.capacity, next: self.next }.serialize(serializer)
    }
}

impl<'de, T: Copy + Deserialize<'de>> Deserialize<'de> for Memory<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredMemory::<T>::deserialize(deserializer)?;
        let (count, capacity) = (stored.traits.len(), stored.capacity);
        check_fields!(stored:
            capacity in 1..=MOST_ENTRIES,
            traits in Length(0..=capacity),
            notes in Length::exactly(count),
            next in if count < capacity { count..=count } else { 0..=capacity - 1 },
        )
        .map_err(|fault| D::Error::custom(format!("Memory{fault}")))?;
        // A damaged file may claim any capacity, so room is made only for the entries that it really holds.
        let mut memory = Self::new(count);
        stored.traits.into_iter().zip(stored.notes).for_each(|(traits, note)| memory.remember(traits, note));
        Ok(Self { capacity, next: stored.next, ..memory })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::duel::learning::difference::difference;
    use crate::random::Stream;

    #[test]
    fn a_search_equals_sorting_the_entries_that_are_still_kept() {
        let mut rng = Stream::default();
        for capacity in [1, 32, 50, 600] {
            // Traits come into use one by one, some of them after the ring has filled.
            let debuts = [(); 16].map(|()| rng.below(2 * capacity + 20));
            let mut draw =
                |is_used: [bool; 16]| Traits(is_used.map(|used| u8::from(used) * 85 * rng.below(4) as u8));
            let (mut memory, mut all) = (Memory::new(capacity), Vec::new());
            for note in 0..3 * capacity + 20 {
                all.push((draw(debuts.map(|debut| debut <= note)), note));
                memory.remember(all[note].0, note);
                assert_eq!(memory.traits.get(note % capacity), all[note].0);

                let query = draw([true; 16]);
                let kept = all.iter().rev().take(capacity);
                let mut expected: Vec<_> =
                    kept.map(|(entry, note)| (u32::from(difference(&entry.0, &query.0)), *note)).collect();
                expected.sort_by_key(|&(distance, _)| distance);
                expected.truncate(7);
                let found = memory.nearest(query, 7).map(|(neighbour, note)| (neighbour.distance, note));
                assert_eq!(found.collect::<Vec<_>>(), expected);
            }
        }
    }
}
