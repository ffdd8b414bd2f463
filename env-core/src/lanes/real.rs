//! A float in each lane, and the two such types that have one lane.

use std::fmt::Debug;
use std::hint::select_unpredictable;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use serde::{Deserialize, Serialize};

use super::LaneSet;
use super::macros::{arithmetic, inlined};

/// What comes of a comparison: a truth value in each lane.
pub trait Mask:
    Copy + Debug + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> + From<LaneSet>
{
    /// The lanes in which it is true.
    fn lanes(self) -> LaneSet;

    /// Whether there are any.
    fn any(self) -> bool;
}

/// The four operations, with a `T` on the right.
pub trait Arithmetic<T>:
    Sized + Add<T, Output = Self> + Sub<T, Output = Self> + Mul<T, Output = Self> + Div<T, Output = Self>
{
}

impl<R, T> Arithmetic<T> for R where
    R: Add<T, Output = R> + Sub<T, Output = R> + Mul<T, Output = R> + Div<T, Output = R>
{
}

/// A float in each lane, of either precision. Wherever an operand is an `f64`, it stands for that number in every lane.
pub trait Real:
    Copy
    + Debug
    + Default
    + Send
    + Sync
    + 'static
    + From<f64>
    + Arithmetic<Self>
    + Arithmetic<f64>
    + Neg<Output = Self>
{
    /// What comes of comparing two.
    type Mask: Mask;
    /// How many lanes it has.
    const LANES: usize;
    /// Whether they are `f64`s.
    const IS_DOUBLE: bool;

    /// The number in `lane`.
    fn lane(&self, lane: usize) -> f64;
    /// Changes it.
    fn set_lane(&mut self, lane: usize, value: f64);
    /// `value(lane)` in each lane.
    fn from_fn(value: impl FnMut(usize) -> f64) -> Self;

    /// `yes` where `mask` is true, and `no` elsewhere.
    fn select(mask: Self::Mask, yes: impl Into<Self>, no: impl Into<Self>) -> Self;
    /// Where it is less than `other`.
    fn lt(self, other: impl Into<Self>) -> Self::Mask;
    /// Where it is less or equal.
    fn le(self, other: impl Into<Self>) -> Self::Mask;
    /// Where it is equal.
    fn equals(self, other: impl Into<Self>) -> Self::Mask;
    /// Itself where it is less than `high`, and else `high`, even if it is NaN. That is one instruction.
    fn at_most(self, high: impl Into<Self>) -> Self;
    /// Itself where it is greater than `low`, and else `low`.
    fn at_least(self, low: impl Into<Self>) -> Self;
    /// Its size.
    fn abs(self) -> Self;
    /// Its square root.
    fn sqrt(self) -> Self;
    /// Its size, with the sign of `sign`.
    fn copysign(self, sign: Self) -> Self;
    /// The nearest number that an `f32` can hold.
    fn rounded_to_single(self) -> Self;

    inlined! {
        /// `value` where `mask` is true, and 0 elsewhere. That is quicker than any other choice.
        fn when(mask: Self::Mask, value: impl Into<Self>) -> Self {
            Self::select(mask, value, 0.0)
        }

        /// Where it is greater than `other`.
        fn gt(self, other: impl Into<Self>) -> Self::Mask {
            other.into().lt(self)
        }

        /// Where it is greater or equal.
        fn ge(self, other: impl Into<Self>) -> Self::Mask {
            other.into().le(self)
        }

        /// Itself within [`low`, `high`]. NaN becomes `low`.
        fn bounded(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
            self.at_least(low).at_most(high)
        }

        /// Itself within [−`size`, `size`].
        fn limited(self, size: impl Into<Self>) -> Self {
            let size = size.into();
            self.bounded(-size, size)
        }

        /// 1 or −1, by its sign bit.
        fn sign(self) -> Self {
            Self::from(1.0).copysign(self)
        }

        /// The nearest whole number, if it is of modest size. A sum as large as this has no bits left for a fraction.
        fn nearest_whole(self) -> Self {
            let rounder = if Self::IS_DOUBLE { (3u64 << 51) as f64 } else { f64::from(3 << 22) };
            (self + rounder) - rounder
        }

        /// The greatest whole number that is not above it, if it is of modest size.
        fn whole_part(self) -> Self {
            let nearest = self.nearest_whole();
            nearest - Self::when(nearest.gt(self), 1.0)
        }

        /// Becomes `value` where `mask` is true.
        fn set_where(&mut self, mask: Self::Mask, value: Self) {
            *self = Self::select(mask, value, *self);
        }

        /// Itself in another type: one number in every lane, or doubles as singles.
        fn convert<R: Real + From<Self>>(self) -> R {
            R::from(self)
        }

        /// Trades the number in `lane` for that of a single environment.
        fn swap_lane(&mut self, lane: usize, one: &mut impl Real) {
            let theirs = one.lane(0);
            one.set_lane(0, self.lane(lane));
            self.set_lane(lane, theirs);
        }
    }
}

impl Mask for bool {
    inlined! {
        fn lanes(self) -> LaneSet { self.into() }
        fn any(self) -> bool { self }
    }
}

impl Real for f64 {
    type Mask = bool;
    const LANES: usize = 1;
    const IS_DOUBLE: bool = true;

    inlined! {
        fn lane(&self, _: usize) -> f64 { *self }
        fn set_lane(&mut self, _: usize, value: f64) { *self = value }
        fn from_fn(mut value: impl FnMut(usize) -> f64) -> Self { value(0) }
        fn select(mask: bool, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
            select_unpredictable(mask, yes.into(), no.into())
        }
        fn lt(self, other: impl Into<Self>) -> bool { self < other.into() }
        fn le(self, other: impl Into<Self>) -> bool { self <= other.into() }
        fn equals(self, other: impl Into<Self>) -> bool { self == other.into() }
        fn at_most(self, high: impl Into<Self>) -> Self { lesser(self, high.into()) }
        fn at_least(self, low: impl Into<Self>) -> Self { greater(self, low.into()) }
        fn abs(self) -> Self { f64::abs(self) }
        fn sqrt(self) -> Self { f64::sqrt(self) }
        fn copysign(self, sign: Self) -> Self { f64::copysign(self, sign) }
        fn rounded_to_single(self) -> Self { f64::from(self as f32) }
    }
}

/// An `f32` as a [`Real`] with one lane. Unlike a bare one, it can be multiplied by an `f64` constant.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, bytemuck::Pod, bytemuck::Zeroable,
)]
#[repr(transparent)]
pub struct Single(pub f32);

impl From<f64> for Single {
    inlined! { fn from(value: f64) -> Self { Self(value as f32) } }
}

arithmetic!([] Single: 0);

impl Real for Single {
    type Mask = bool;
    const LANES: usize = 1;
    const IS_DOUBLE: bool = false;

    inlined! {
        fn lane(&self, _: usize) -> f64 { self.0.into() }
        fn set_lane(&mut self, _: usize, value: f64) { *self = value.into() }
        fn from_fn(mut value: impl FnMut(usize) -> f64) -> Self { value(0).into() }
        fn select(mask: bool, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
            select_unpredictable(mask, yes.into(), no.into())
        }
        fn lt(self, other: impl Into<Self>) -> bool { self.0 < other.into().0 }
        fn le(self, other: impl Into<Self>) -> bool { self.0 <= other.into().0 }
        fn equals(self, other: impl Into<Self>) -> bool { self.0 == other.into().0 }
        fn at_most(self, high: impl Into<Self>) -> Self { Self(lesser(self.0, high.into().0)) }
        fn at_least(self, low: impl Into<Self>) -> Self { Self(greater(self.0, low.into().0)) }
        fn abs(self) -> Self { Self(self.0.abs()) }
        fn sqrt(self) -> Self { Self(self.0.sqrt()) }
        fn copysign(self, sign: Self) -> Self { Self(self.0.copysign(sign.0)) }
        fn rounded_to_single(self) -> Self { self }
    }
}

#[inline(always)]
fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}
