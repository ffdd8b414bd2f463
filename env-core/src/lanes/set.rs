//! Some of a block's lanes.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// A set of lanes, with a bit for each. It is how a block keeps a flag for each environment.
///
/// Environments are stored one at a time, so it is stored as the flag of its first lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "bool", into = "bool")]
pub struct LaneSet(pub(super) u32);

impl LaneSet {
    /// No lane.
    pub const NONE: Self = Self(0);

    /// The first `count` lanes.
    #[inline(always)]
    pub const fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    /// That lane alone.
    #[inline(always)]
    pub fn only(lane: usize) -> Self {
        Self(1 << lane)
    }

    /// That lane alone if `flag` is set, and else none.
    #[inline(always)]
    pub fn only_if(lane: usize, flag: bool) -> Self {
        Self(u32::from(flag) << lane)
    }

    /// Whether `lane` is in it.
    #[inline(always)]
    pub fn has(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    /// Whether any lane is.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// Puts `lane` in, or takes it out.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, flag: bool) {
        self.0 = self.0 & !(1 << lane) | u32::from(flag) << lane;
    }

    /// Makes the lanes `on` what they are in `flags`, and leaves the others.
    #[inline(always)]
    pub fn set_where(&mut self, on: Self, flags: Self) {
        *self = (*self - on) | (flags & on);
    }

    /// Trades the flag of `lane` for that of a single environment.
    #[inline(always)]
    pub fn swap_lane(&mut self, lane: usize, one: &mut Self) {
        let theirs = std::mem::replace(one, self.has(lane).into());
        self.set(lane, theirs.has(0));
    }
}

/// The flag of a single environment.
impl From<bool> for LaneSet {
    #[inline(always)]
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

impl From<LaneSet> for bool {
    #[inline(always)]
    fn from(lanes: LaneSet) -> Self {
        lanes.has(0)
    }
}

impl IntoIterator for LaneSet {
    type Item = usize;
    type IntoIter = LaneIter;

    #[inline(always)]
    fn into_iter(self) -> LaneIter {
        LaneIter(self.0)
    }
}

/// The lanes of a set, in order.
pub struct LaneIter(u32);

impl Iterator for LaneIter {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

impl BitAnd for LaneSet {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for LaneSet {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The lanes of the first that are not in the second.
impl Sub for LaneSet {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitAndAssign for LaneSet {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for LaneSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for LaneSet {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
