//! What has happened in each lane in one turn.

use std::ops::Range;

use super::{Each, LaneSet, Lanes, One};

/// A list for each lane, for things that are rare and last one turn, such as events. All lie in one buffer, which so
/// stays in the cache.
#[derive(Clone, Debug)]
pub struct Lists<T, L: Lanes = One> {
    items: Vec<T>,
    /// Where the list of each lane that is `filled` lies.
    runs: Each<Range<u32>, L>,
    filled: LaneSet,
}

/// [`Lists`] to read.
#[derive(Clone, Copy, Debug)]
pub struct ListsView<'a, T, L: Lanes = One> {
    items: &'a [T],
    /// A single list needs none.
    runs: Option<&'a Each<Range<u32>, L>>,
    filled: LaneSet,
}

impl<T, L: Lanes> Default for Lists<T, L> {
    fn default() -> Self {
        Self { items: Vec::new(), runs: Each::default(), filled: LaneSet::NONE }
    }
}

impl<T: Copy, L: Lanes> Lists<T, L> {
    /// Makes room for one list of `length` items, beside short ones.
    pub fn reserve(&mut self, length: usize) {
        self.items.reserve_exact((length + 2 * (L::WIDTH - 1)).saturating_sub(self.items.len()));
    }

    /// The lanes whose list is not empty.
    #[inline(always)]
    pub fn filled(&self) -> LaneSet {
        self.filled
    }

    /// The list of `lane`.
    #[inline(always)]
    pub fn of(&self, lane: usize) -> &[T] {
        self.view().of(lane)
    }

    /// The same, to change it.
    #[inline]
    pub fn of_mut(&mut self, lane: usize) -> &mut [T] {
        let run = self.view().run(lane);
        &mut self.items[run]
    }

    /// All of them, to read.
    #[inline(always)]
    pub fn view(&self) -> ListsView<'_, T, L> {
        ListsView { items: &self.items, runs: (L::WIDTH > 1).then_some(&self.runs), filled: self.filled }
    }

    /// Adds `item` to the list of `lane`.
    #[inline(always)]
    pub fn push(&mut self, lane: usize, item: T) {
        let (run, mut start) = (self.view().run(lane), self.items.len());
        if run.end == start {
            start = run.start;
        } else if !run.is_empty() {
            // Another lane's list has come after it, so it moves to the end.
            self.items.extend_from_within(run);
        }
        self.items.push(item);
        self.runs[lane] = start as u32..self.items.len() as u32;
        self.filled |= LaneSet::only(lane);
    }

    /// Empties them all.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.items.clear();
        self.filled = LaneSet::NONE;
    }

    /// Trades the list of `lane` for that of a single environment.
    pub fn swap_lane(&mut self, lane: usize, one: &mut Lists<T>) {
        let mine = self.view().run(lane);
        self.reserve(one.items.capacity());
        self.filled.set(lane, false);
        one.items.iter().for_each(|&item| self.push(lane, item));
        one.clear();
        self.items[mine].iter().for_each(|&item| one.push(0, item));
    }
}

impl<'a, T, L: Lanes> ListsView<'a, T, L> {
    /// The lanes whose list is not empty.
    #[inline(always)]
    pub fn filled(&self) -> LaneSet {
        self.filled
    }

    /// The list of `lane`.
    #[inline(always)]
    pub fn of(&self, lane: usize) -> &'a [T] {
        &self.items[self.run(lane)]
    }

    #[inline(always)]
    fn run(&self, lane: usize) -> Range<usize> {
        let Some(runs) = self.runs else { return 0..self.items.len() };
        let run = runs[lane].start as usize..runs[lane].end as usize;
        std::hint::select_unpredictable(self.filled.has(lane), run, 0..0)
    }
}

/// The list of a single environment.
impl<'a, T> From<&'a [T]> for ListsView<'a, T> {
    #[inline(always)]
    fn from(items: &'a [T]) -> Self {
        Self { items, runs: None, filled: (!items.is_empty()).into() }
    }
}

impl<T> From<Vec<T>> for Lists<T> {
    fn from(items: Vec<T>) -> Self {
        Self { filled: (!items.is_empty()).into(), items, runs: Each::default() }
    }
}
