//! Two vectors as one.

use std::ops::{BitAnd, BitOr, Not};

use super::macros::{arithmetic, inlined};
use super::{LaneSet, Mask, Real};

/// The lanes of the first, and then those of the second. Doubles come in pairs, so that they are as many as singles.
/// A long chain of dependent steps gains too, since the CPU works on one half while it waits for the other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pair<R>(pub R, pub R);

/// The mask of a [`Pair`].
#[derive(Clone, Copy, Debug)]
pub struct Masks<R: Real>(R::Mask, R::Mask);

impl<R: Real> From<f64> for Pair<R> {
    inlined! { fn from(value: f64) -> Self { Self(value.into(), value.into()) } }
}

arithmetic!([R: Real] Pair<R>: 0 1);

/// Methods of two pairs, which are done for each half.
macro_rules! by_halves {
    ($($method:ident -> $output:ident;)+) => {$(
        #[inline(always)]
        fn $method(self, other: impl Into<Self>) -> $output<R> {
            let other: Self = other.into();
            $output(self.0.$method(other.0), self.1.$method(other.1))
        }
    )+};
}

impl<R: Real> Real for Pair<R> {
    type Mask = Masks<R>;
    const LANES: usize = 2 * R::LANES;
    const IS_DOUBLE: bool = R::IS_DOUBLE;

    by_halves! { lt -> Masks; le -> Masks; equals -> Masks; at_most -> Pair; at_least -> Pair; }

    inlined! {
        fn lane(&self, lane: usize) -> f64 {
            std::hint::select_unpredictable(lane & R::LANES == 0, &self.0, &self.1).lane(lane % R::LANES)
        }
        fn set_lane(&mut self, lane: usize, value: f64) {
            let half = std::hint::select_unpredictable(lane & R::LANES == 0, &mut self.0, &mut self.1);
            half.set_lane(lane % R::LANES, value);
        }
        fn from_fn(mut value: impl FnMut(usize) -> f64) -> Self {
            Self(R::from_fn(&mut value), R::from_fn(#[inline(always)] |lane| value(R::LANES + lane)))
        }
        fn select(mask: Masks<R>, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
            let (yes, no): (Self, Self) = (yes.into(), no.into());
            Self(R::select(mask.0, yes.0, no.0), R::select(mask.1, yes.1, no.1))
        }
        fn when(mask: Masks<R>, value: impl Into<Self>) -> Self {
            let value: Self = value.into();
            Self(R::when(mask.0, value.0), R::when(mask.1, value.1))
        }
        fn set_where(&mut self, mask: Masks<R>, value: Self) {
            self.0.set_where(mask.0, value.0);
            self.1.set_where(mask.1, value.1);
        }
        fn abs(self) -> Self { Self(self.0.abs(), self.1.abs()) }
        fn sqrt(self) -> Self { Self(self.0.sqrt(), self.1.sqrt()) }
        fn copysign(self, sign: Self) -> Self { Self(self.0.copysign(sign.0), self.1.copysign(sign.1)) }
        fn rounded_to_single(self) -> Self { Self(self.0.rounded_to_single(), self.1.rounded_to_single()) }
    }
}

impl<R: Real> Mask for Masks<R> {
    inlined! {
        fn lanes(self) -> LaneSet { LaneSet(self.0.lanes().0 | self.1.lanes().0 << R::LANES) }
        fn any(self) -> bool { (self.0 | self.1).any() }
    }
}

impl<R: Real> From<LaneSet> for Masks<R> {
    inlined! { fn from(lanes: LaneSet) -> Self { Self(lanes.into(), LaneSet(lanes.0 >> R::LANES).into()) } }
}

impl<R: Real> BitAnd for Masks<R> {
    type Output = Self;
    inlined! { fn bitand(self, other: Self) -> Self { Self(self.0 & other.0, self.1 & other.1) } }
}

impl<R: Real> BitOr for Masks<R> {
    type Output = Self;
    inlined! { fn bitor(self, other: Self) -> Self { Self(self.0 | other.0, self.1 | other.1) } }
}

impl<R: Real> Not for Masks<R> {
    type Output = Self;
    inlined! { fn not(self) -> Self { Self(!self.0, !self.1) } }
}
