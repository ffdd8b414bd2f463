//! Arithmetic on several environments at once.
//!
//! A vector instruction does the same arithmetic in each of its *lanes*. So a block of environments keeps each number of
//! its state as a *column*, with a lane for each environment, and one pass over the code plays a turn in all.
//!
//! That code is written once, over [`Real`] for the numbers and [`Lanes`] for the width. A plain `f64` is a `Real`
//! with one lane, so a single environment runs the same source at the width [`One`]. Each operation is IEEE's own
//! and none is fused, so every width gives the same bits.
//!
//! Three habits make such code:
//!
//! - A choice is a [`Real::select`] between two results, where scalar code would branch.
//! - Something rare, such as a hit, is found for all lanes at once, and then handled in a loop over that [`LaneSet`].
//!   The lanes that are `on` have a game. The others are played along with them, and may hold anything.
//! - Only what is inlined into [`Lanes::vectorize`] is compiled for the CPU's vectors. So those functions are marked
//!   `inline(always)`, and use `for` loops, since an iterator's closures may stay out of line.

mod each;
mod lists;
mod macros;
mod pair;
mod real;
mod set;
mod slots;
mod vector;

use std::fmt::Debug;

pub use each::Each;
pub use lists::{Lists, ListsView};
pub use pair::Pair;
pub use real::{Mask, Real, Single};
pub use set::LaneSet;
pub use slots::{Slot, Slots};
pub use vector::{on_widest, widest};

/// The most lanes that any CPU has.
pub const MOST_LANES: usize = 16;

/// A width, and the types that have so many lanes.
pub trait Lanes: Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// How many lanes.
    const WIDTH: usize;
    /// All of them.
    const ALL: LaneSet = LaneSet::first(Self::WIDTH);

    /// An `f64` in each lane, which the rules need.
    type Double: Real;
    /// An `f32` in each lane, which is enough for an observation and twice as fast.
    type Single: Real + From<Self::Double>;
    /// What an [`Each`] holds.
    type Array<T: Send + Sync>: AsRef<[T]> + AsMut<[T]> + Send + Sync;

    /// The array that has `item(lane)` in each lane.
    fn array<T: Send + Sync>(item: impl FnMut(usize) -> T) -> Self::Array<T>;

    /// Runs `work`, compiled with the instructions of this width.
    fn vectorize<T>(work: impl FnOnce() -> T) -> T;

    /// The first and the second of `pair(lane)` in each lane. Two neighbours in a table cost only one load.
    fn from_pairs(pair: impl Fn(usize) -> [f32; 2]) -> [Self::Single; 2];

    /// Writes each lane of `columns` as a row of `out`. The rows start `stride` floats apart, and those
    /// that would lie beyond `out` are left out.
    fn write_rows<const LEN: usize>(columns: &[Self::Single; LEN], out: &mut [f32], stride: usize);
}

/// Work that can be done at any width. [`on_widest`] picks the width.
pub trait Job {
    /// What comes of it.
    type Output;

    /// Does it at the width `L`.
    fn run<L: Lanes>(self) -> Self::Output;
}

/// The width of a single environment, and of all of them on a CPU without wide vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct One;

impl Lanes for One {
    const WIDTH: usize = 1;

    type Double = f64;
    type Single = Single;
    type Array<T: Send + Sync> = [T; 1];

    fn array<T: Send + Sync>(item: impl FnMut(usize) -> T) -> [T; 1] {
        std::array::from_fn(item)
    }

    #[inline(always)]
    fn vectorize<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn from_pairs(pair: impl Fn(usize) -> [f32; 2]) -> [Single; 2] {
        pair(0).map(Single)
    }

    #[inline(always)]
    fn write_rows<const LEN: usize>(columns: &[Single; LEN], out: &mut [f32], _: usize) {
        out[..LEN].copy_from_slice(bytemuck::cast_slice(columns));
    }
}
