//! A search of a memory that is kept, so that to repeat it costs only a look at the entries made since.

use super::nearest::{Nearest, RUN};
use super::{Memory, Traits};

/// After more new entries than this, it is as fast to start again.
const MOST_NEW: usize = 4 * RUN;

/// The last search of one memory, always for the same number of neighbours. It only saves time: what it finds is
/// what [`Memory::search`] does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    /// What was looked for, and how many entries the memory had been given by then.
    asked: Option<(Traits, usize)>,
    pub nearest: Nearest,
}

impl Search {
    /// Finds the `wanted` entries of `memory` that are nearest to `traits`.
    #[inline]
    pub fn run<T: Copy>(&mut self, memory: &Memory<T>, traits: Traits, wanted: usize) {
        match self.new_entries(memory, traits) {
            Some(count) => self.catch_up(memory, traits, wanted, count),
            None => self.nearest = memory.search(traits, wanted),
        }
        self.asked = Some((traits, memory.given));
    }

    /// Starts to bring into the cache what [`run`](Self::run) reads first.
    #[inline]
    pub fn prefetch(&self) {
        crate::cpu::prefetch(&self.asked);
    }

    /// How many entries `memory` has been given since the last search, if no others can have joined the nearest.
    /// An old one can, where a neighbour has been forgotten.
    #[inline]
    fn new_entries<T>(&self, memory: &Memory<T>, traits: Traits) -> Option<usize> {
        let (_, given) = self.asked.filter(|&(asked, _)| asked == traits)?;
        let count = memory.given.wrapping_sub(given);
        let oldest = self.nearest.iter().next().map_or(0, |neighbour| neighbour.age as usize);
        (count <= MOST_NEW && oldest + count < memory.notes.len()).then_some(count)
    }

    fn catch_up<T: Copy>(&mut self, memory: &Memory<T>, traits: Traits, wanted: usize, count: usize) {
        let (mut run, mut distances) = (usize::MAX, [0; RUN]);
        let new_distances = (0..count as u32).rev().map(|age| {
            let place = memory.place(age);
            if run != place / RUN {
                run = place / RUN;
                memory.traits.measure(&traits, run * RUN..place + 1, &mut distances);
            }
            distances[place % RUN]
        });
        self.nearest.admit(new_distances, wanted);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn a_repeated_search_equals_a_new_one() {
        let mut rng = Stream::default();
        let draw = |rng: &mut Stream| Traits::new([(); 3].map(|()| rng.uniform() as f32), &[9, 9, 9]);
        let mut shortcuts = 0;
        for (capacity, wanted) in [(1, 1), (32, 32), (50, 7), (1000, 24), (3000, 128)] {
            let (mut memory, mut search, mut query) =
                (Memory::new(capacity), Search::default(), draw(&mut rng));
            for _ in 0..400 {
                let most = [3, 40, 2 * MOST_NEW][rng.below(3)];
                (0..rng.below(most)).for_each(|_| memory.remember(draw(&mut rng), ()));
                if rng.chance(0.2) {
                    query = draw(&mut rng);
                }
                shortcuts += usize::from(search.new_entries(&memory, query).is_some());
                search.run(&memory, query, wanted);
                assert!(search.nearest.iter().eq(memory.search(query, wanted).iter()));
            }
        }
        assert!(shortcuts > 300, "{shortcuts}");
    }
}
