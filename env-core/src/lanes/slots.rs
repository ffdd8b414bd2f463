//! A short list for each lane, such as its bullets.

use smallvec::SmallVec;

use super::{LaneSet, MOST_LANES};

/// One item of each lane's list, as columns.
pub trait Slot: Default {
    /// The item of one lane.
    type Item;

    /// The item in `lane`.
    fn get(&self, lane: usize) -> Self::Item;
    /// Changes it.
    fn set(&mut self, lane: usize, item: Self::Item);
}

/// The first slot holds the first item of every lane's list, the next slot the second, and so on. So a loop over
/// the slots does the work of a loop over each list, in all lanes at once.
#[derive(Clone, Debug, Default)]
pub struct Slots<T> {
    /// Those past the longest list are kept, to be used again.
    slots: Vec<T>,
    /// The lanes that have an item in each slot, as far as any does.
    filled: SmallVec<[LaneSet; 24]>,
    lengths: [u16; MOST_LANES],
}

impl<T: Slot> Slots<T> {
    /// Makes room for lists of `length` items.
    pub fn reserve(&mut self, length: usize) {
        self.slots.reserve_exact(length.saturating_sub(self.slots.len()));
        self.filled.reserve_exact(length.saturating_sub(self.filled.len()));
    }

    /// The slots that are in use.
    #[inline(always)]
    pub fn slots(&self) -> &[T] {
        &self.slots[..self.filled.len()]
    }

    /// One of those, to change it.
    #[inline(always)]
    pub fn slot_mut(&mut self, index: usize) -> &mut T {
        &mut self.slots[index]
    }

    /// The lanes that have an item in each of those.
    #[inline(always)]
    pub fn filled(&self) -> &[LaneSet] {
        &self.filled
    }

    /// Both of these, slot by slot.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (&T, &LaneSet)> {
        self.slots.iter().zip(self.filled.as_slice())
    }

    /// The same, to change the slots.
    #[inline(always)]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&mut T, &LaneSet)> {
        self.slots.iter_mut().zip(self.filled.as_slice())
    }

    /// The length of the list of `lane`.
    #[inline(always)]
    pub fn len(&self, lane: usize) -> usize {
        self.lengths[lane % MOST_LANES].into()
    }

    /// The slots that hold that list.
    #[inline]
    pub fn of(&self, lane: usize) -> &[T] {
        &self.slots[..self.len(lane)]
    }

    /// The same, to change them.
    #[inline]
    pub fn of_mut(&mut self, lane: usize) -> &mut [T] {
        let length = self.len(lane);
        &mut self.slots[..length]
    }

    /// That list.
    #[inline]
    pub fn items(&self, lane: usize) -> impl Iterator<Item = T::Item> {
        self.of(lane).iter().map(move |slot| slot.get(lane))
    }

    /// Adds `item` at its end.
    #[inline(always)]
    pub fn push(&mut self, lane: usize, item: T::Item) {
        let index = self.len(lane);
        if index == self.filled.len() {
            self.add_slot();
        }
        self.filled[index] |= LaneSet::only(lane);
        self.lengths[lane % MOST_LANES] += 1;
        self.slots[index].set(lane, item);
    }

    /// Drops its item at `index`.
    #[inline]
    pub fn remove(&mut self, lane: usize, index: usize) {
        let later = &mut self.of_mut(lane)[index..];
        for place in 1..later.len() {
            let item = later[place].get(lane);
            later[place - 1].set(lane, item);
        }
        self.pop(lane);
    }

    /// Drops all but its first `length` items.
    pub fn truncate(&mut self, lane: usize, length: usize) {
        (length..self.len(lane)).for_each(|_| self.pop(lane));
    }

    #[inline(always)]
    fn pop(&mut self, lane: usize) {
        self.lengths[lane % MOST_LANES] -= 1;
        let last = self.len(lane);
        self.filled[last] -= LaneSet::only(lane);
        if !self.filled[last].any() {
            self.filled.pop();
        }
    }

    #[inline(never)]
    fn add_slot(&mut self) {
        self.filled.push(LaneSet::NONE);
        if self.filled.len() > self.slots.len() {
            self.slots.push(T::default());
        }
    }

    /// Trades it for the list of a single environment.
    pub fn swap_lane<S: Slot<Item = T::Item>>(&mut self, lane: usize, one: &mut Slots<S>) {
        self.reserve(one.slots.capacity());
        let (mine, theirs) = (self.len(lane), one.len(0));
        for index in 0..mine.max(theirs) {
            let own = (index < mine).then(|| self.slots[index].get(lane));
            if index < theirs {
                self.put(lane, index, one.slots[index].get(0));
            }
            if let Some(own) = own {
                one.put(0, index, own);
            }
        }
        self.truncate(lane, theirs);
        one.truncate(0, mine);
    }

    /// Replaces the item at `index`, or adds it if the list ends just there.
    fn put(&mut self, lane: usize, index: usize, item: T::Item) {
        match self.of_mut(lane).get_mut(index) {
            Some(slot) => slot.set(lane, item),
            None => self.push(lane, item),
        }
    }
}

/// The list of a single environment.
impl<T: Slot> FromIterator<T::Item> for Slots<T> {
    fn from_iter<I: IntoIterator<Item = T::Item>>(items: I) -> Self {
        let mut slots = Self::default();
        items.into_iter().for_each(|item| slots.push(0, item));
        slots
    }
}
