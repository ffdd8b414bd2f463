//! A column of anything that is not a plain number.

use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut, Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Lanes, One};

/// A `T` for each lane, such as a list of events or a gun's memory. At the width [`One`] it derefs to that `T`,
/// and is stored as it.
pub struct Each<T: Send + Sync, L: Lanes = One>(L::Array<T>);

impl<T: Send + Sync, L: Lanes> Each<T, L> {
    /// The column that has `item(lane)` in each lane.
    pub fn from_fn(item: impl FnMut(usize) -> T) -> Self {
        Self(L::array(item))
    }

    /// The items, by lane.
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        self.0.as_ref()
    }

    /// Trades the item in `lane` for that of a single environment.
    #[inline(always)]
    pub fn swap_lane(&mut self, lane: usize, one: &mut Each<T>) {
        std::mem::swap(&mut self[lane], one);
    }
}

impl<T: Send + Sync> Each<T> {
    /// Its one item.
    pub fn into_inner(self) -> T {
        let [item] = self.0;
        item
    }
}

impl<T: Send + Sync, L: Lanes> Index<usize> for Each<T, L> {
    type Output = T;

    /// Widths are powers of two, so the remainder is cheaper than the bounds check that it saves.
    #[inline(always)]
    fn index(&self, lane: usize) -> &T {
        &self.0.as_ref()[lane % L::WIDTH]
    }
}

impl<T: Send + Sync, L: Lanes> IndexMut<usize> for Each<T, L> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut T {
        &mut self.0.as_mut()[lane % L::WIDTH]
    }
}

impl<T: Send + Sync> From<T> for Each<T> {
    fn from(item: T) -> Self {
        Self([item])
    }
}

impl<T: Send + Sync> Deref for Each<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0[0]
    }
}

impl<T: Send + Sync> DerefMut for Each<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0[0]
    }
}

impl<T: Default + Send + Sync, L: Lanes> Default for Each<T, L> {
    fn default() -> Self {
        Self::from_fn(|_| T::default())
    }
}

impl<T: Clone + Send + Sync, L: Lanes> Clone for Each<T, L> {
    fn clone(&self) -> Self {
        Self::from_fn(|lane| self[lane].clone())
    }
}

impl<T: PartialEq + Send + Sync, L: Lanes> PartialEq for Each<T, L> {
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl<T: Debug + Send + Sync, L: Lanes> Debug for Each<T, L> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_slice().fmt(formatter)
    }
}

impl<T: Serialize + Send + Sync> Serialize for Each<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Deserialize<'de> + Send + Sync> Deserialize<'de> for Each<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::from)
    }
}
