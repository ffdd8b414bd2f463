//! The widths of real CPUs, over `fearless_simd`.
//!
//! No type here can be named outside this file. Other code meets them only as the `L` of a [`Job`], which
//! [`on_widest`] runs once it has found that the CPU has the instructions. So no column needs to carry that proof.
#![allow(unsafe_code, reason = "the proof is made once, as told above")]

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8};

use super::macros::{arithmetic, inlined};
use super::{Job, LaneSet, Lanes, MOST_LANES, Mask, One, Pair, Real};

/// Runs `job` at the widest width that the CPU has, and that this process [may use](crate::allow_vector_instructions).
#[inline]
pub fn on_widest<J: Job>(job: J) -> J::Output {
    on_level(crate::cpu::vectors(), job)
}

/// The most lanes that this CPU has, whether or not they may be used.
pub fn widest() -> usize {
    struct Count;

    impl Job for Count {
        type Output = usize;

        fn run<L: Lanes>(self) -> usize {
            L::WIDTH
        }
    }
    on_level(Some(Level::new()), Count)
}

#[inline]
fn on_level<J: Job>(level: Option<Level>, job: J) -> J::Output {
    match level {
        #[cfg(target_arch = "x86_64")]
        Some(level) if level.as_avx512().is_some() => job.run::<Avx512>(),
        #[cfg(target_arch = "x86_64")]
        Some(level) if level.as_avx2().is_some() => job.run::<Avx2>(),
        #[cfg(target_arch = "aarch64")]
        Some(level) if level.as_neon().is_some() => job.run::<Neon>(),
        _ => job.run::<One>(),
    }
}

/// A set of instructions that the CPU is known to have.
trait Cpu: Lanes {
    type Simd: Simd;
    const SIMD: Self::Simd;
}

macro_rules! cpus {
    ($($name:ident on $arch:literal: $width:literal lanes;)+) => {$(
        #[cfg(target_arch = $arch)]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        struct $name;

        #[cfg(target_arch = $arch)]
        impl Cpu for $name {
            type Simd = fearless_simd::$name;
            // SAFETY: only `on_widest` hands out this type, and only on a CPU that has the instructions.
            const SIMD: Self::Simd = unsafe { fearless_simd::$name::assume_supported() };
        }

        #[cfg(target_arch = $arch)]
        impl Lanes for $name {
            const WIDTH: usize = $width;

            type Double = Pair<Doubles<Self>>;
            type Single = Singles<Self>;
            type Array<T: Send + Sync> = [T; $width];

            inlined! {
                fn array<T: Send + Sync>(item: impl FnMut(usize) -> T) -> [T; $width] { std::array::from_fn(item) }
                fn vectorize<T>(work: impl FnOnce() -> T) -> T { Self::SIMD.vectorize(work) }
                fn from_pairs(pair: impl Fn(usize) -> [f32; 2]) -> [Singles<Self>; 2] { from_pairs(pair) }
                fn write_rows<const LEN: usize>(columns: &[Singles<Self>; LEN], out: &mut [f32], stride: usize) {
                    write_rows(columns, out, stride);
                }
            }
        }
    )+};
}

cpus! {
    Avx2 on "x86_64": 8 lanes;
    Avx512 on "x86_64": 16 lanes;
    Neon on "aarch64": 4 lanes;
}

macro_rules! vectors {
    ($($name:ident, $masks:ident: $float:ty, $vector:ident, $mask:ident, $integers:ident, $rounded:expr;)+) => {$(
        /// One of the CPU's own vectors.
        #[derive(Clone, Copy, Debug)]
        struct $name<C: Cpu>(<C::Simd as Simd>::$vector);

        #[derive(Clone, Copy)]
        struct $masks<C: Cpu>(<C::Simd as Simd>::$mask);

        arithmetic!([C: Cpu] $name<C>: 0);

        impl<C: Cpu> From<f64> for $name<C> {
            inlined! { fn from(value: f64) -> Self { Self(SimdBase::splat(C::SIMD, value as $float)) } }
        }

        impl<C: Cpu> Default for $name<C> {
            inlined! { fn default() -> Self { Self::from(0.0) } }
        }

        impl<C: Cpu> Real for $name<C> {
            type Mask = $masks<C>;
            const LANES: usize = <C::Simd as Simd>::$vector::LEN;
            const IS_DOUBLE: bool = size_of::<$float>() == 8;

            inlined! {
                fn lane(&self, lane: usize) -> f64 { self.0.as_slice()[lane % Self::LANES].into() }
                fn set_lane(&mut self, lane: usize, value: f64) {
                    self.0.as_mut_slice()[lane % Self::LANES] = value as $float;
                }
                fn from_fn(mut value: impl FnMut(usize) -> f64) -> Self {
                    let mut floats = [0.0; MOST_LANES];
                    for (lane, float) in floats[..Self::LANES].iter_mut().enumerate() {
                        *float = value(lane) as $float;
                    }
                    Self(SimdBase::from_slice(C::SIMD, &floats[..Self::LANES]))
                }
                fn select(mask: $masks<C>, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
                    Self(mask.0.select(yes.into().0, no.into().0))
                }
                fn when(mask: $masks<C>, value: impl Into<Self>) -> Self {
                    Self((value.into().0.bitcast::<<C::Simd as Simd>::$integers>() & mask.0.to_vector()).bitcast())
                }
                fn lt(self, other: impl Into<Self>) -> $masks<C> { $masks(self.0.simd_lt(other.into().0)) }
                fn le(self, other: impl Into<Self>) -> $masks<C> { $masks(self.0.simd_le(other.into().0)) }
                fn equals(self, other: impl Into<Self>) -> $masks<C> { $masks(self.0.simd_eq(other.into().0)) }
                // Only x86's own minimum treats NaN and the two zeros as the scalar form does.
                fn at_most(self, high: impl Into<Self>) -> Self {
                    let high: Self = high.into();
                    if cfg!(target_arch = "x86_64") { Self(self.0.min(high.0)) } else { Self::select(self.lt(high), self, high) }
                }
                fn at_least(self, low: impl Into<Self>) -> Self {
                    let low: Self = low.into();
                    if cfg!(target_arch = "x86_64") { Self(self.0.max(low.0)) } else { Self::select(self.gt(low), self, low) }
                }
                // A choice that is stored where it was read from is compiled as a masked store, which AMD's CPUs take
                // twenty times as long over. The minimum changes nothing, but hides where the old value came from.
                fn set_where(&mut self, mask: $masks<C>, value: Self) {
                    *self = Self::select(mask, value, self.at_most(*self));
                }
                fn abs(self) -> Self { Self(self.0.abs()) }
                fn sqrt(self) -> Self { Self(self.0.sqrt()) }
                fn copysign(self, sign: Self) -> Self { Self(self.0.copysign(sign.0)) }
                fn rounded_to_single(self) -> Self { $rounded(self) }
            }
        }

        impl<C: Cpu> Mask for $masks<C> {
            inlined! {
                fn lanes(self) -> LaneSet { LaneSet(self.0.to_bitmask() as u32) }
                fn any(self) -> bool { self.0.any_true() }
            }
        }

        impl<C: Cpu> From<LaneSet> for $masks<C> {
            inlined! { fn from(lanes: LaneSet) -> Self { Self(SimdMask::from_bitmask(C::SIMD, lanes.0.into())) } }
        }

        impl<C: Cpu> BitAnd for $masks<C> {
            type Output = Self;
            inlined! { fn bitand(self, other: Self) -> Self { Self(self.0 & other.0) } }
        }

        impl<C: Cpu> BitOr for $masks<C> {
            type Output = Self;
            inlined! { fn bitor(self, other: Self) -> Self { Self(self.0 | other.0) } }
        }

        impl<C: Cpu> Not for $masks<C> {
            type Output = Self;
            inlined! { fn not(self) -> Self { Self(!self.0) } }
        }

        impl<C: Cpu> std::fmt::Debug for $masks<C> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.lanes().fmt(formatter)
            }
        }
    )+};
}

vectors! {
    Doubles, DoubleMasks: f64, f64s, mask64s, i64s, through_single;
    Singles, SingleMasks: f32, f32s, mask32s, i32s, std::convert::identity;
}

#[inline(always)]
fn through_single<C: Cpu>(doubles: Doubles<C>) -> Doubles<C> {
    Doubles(doubles.0.narrow(doubles.0).widen().0)
}

impl<C: Cpu> From<Pair<Doubles<C>>> for Singles<C> {
    inlined! { fn from(Pair(low, high): Pair<Doubles<C>>) -> Self { Self(low.0.narrow(high.0)) } }
}

#[inline(always)]
fn from_pairs<C: Cpu>(pair: impl Fn(usize) -> [f32; 2]) -> [Singles<C>; 2] {
    let mut pairs = [0; MOST_LANES];
    for (lane, both) in pairs[..C::WIDTH].iter_mut().enumerate() {
        *both = bytemuck::cast::<_, u64>(pair(lane));
    }
    let (low, high) = bytemuck::cast_slice(&pairs[..C::WIDTH]).split_at(C::WIDTH);
    let low: <C::Simd as Simd>::f32s = SimdBase::from_slice(C::SIMD, low);
    let (firsts, seconds) = low.deinterleave(<C::Simd as Simd>::f32s::from_slice(C::SIMD, high));
    [Singles(firsts), Singles(seconds)]
}

/// Turns squares of four by four, two side by side. Wider ones would move floats between the halves of a vector, which is slower.
#[inline(always)]
fn write_rows<C: Cpu, const LEN: usize>(columns: &[Singles<C>; LEN], out: &mut [f32], stride: usize) {
    const { assert!(LEN >= 4) };
    for lane in (0..C::WIDTH).step_by(4) {
        let Some(out) = out.get_mut(lane * stride..(lane + 3) * stride + LEN) else {
            return write_last_rows(columns, lane, out, stride);
        };
        let (first, out) = out.split_at_mut(stride);
        let (second, out) = out.split_at_mut(stride);
        let (third, fourth) = out.split_at_mut(stride);
        let mut rows = [&mut first[..LEN], &mut second[..LEN], &mut third[..LEN], &mut fourth[..LEN]];
        for (index, eight) in columns.as_chunks::<8>().0.iter().enumerate() {
            for (row, floats) in rows.iter_mut().zip(squares(&eight[..4], &eight[4..], lane)) {
                floats.store_slice(&mut row[8 * index..8 * index + 8]);
            }
        }
        if !LEN.is_multiple_of(8) {
            // The last squares overlap others, so that no row is written past its end.
            let (left, right) = ((LEN - LEN % 8).min(LEN - 4), LEN - 4);
            for (row, floats) in rows.iter_mut().zip(squares(&columns[left..], &columns[right..], lane)) {
                floats.split().0.store_slice(&mut row[left..left + 4]);
                floats.split().1.store_slice(&mut row[right..right + 4]);
            }
        }
    }
}

/// The four rows from `lane` on, each with four floats of the columns `left` and four of `right`.
#[inline(always)]
fn squares<C: Cpu>(left: &[Singles<C>], right: &[Singles<C>], lane: usize) -> [f32x8<C::Simd>; 4] {
    let half = |column: &Singles<C>| f32x4::from_slice(C::SIMD, &column.0.as_slice()[lane..lane + 4]);
    let column = |index: usize| half(&left[index]).combine(half(&right[index]));
    let (even, odd) = (zip_halves(column(0), column(2)), zip_halves(column(1), column(3)));
    let (low, high) = (zip_halves(even.0, odd.0), zip_halves(even.1, odd.1));
    [low.0, low.1, high.0, high.1]
}

/// Interleaves the first halves of two vectors, and beside them the second halves.
#[inline(always)]
fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    cfg_select! {
        // The compiler does not find these two instructions by itself.
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
            let (simd, a, b) = (a.simd, a.into(), b.into());
            // SAFETY: each `Cpu` of this architecture has AVX.
            unsafe { (_mm256_unpacklo_ps(a, b).simd_into(simd), _mm256_unpackhi_ps(a, b).simd_into(simd)) }
        }
        _ => {
            let (first, second) = (a.split().0.interleave(b.split().0), a.split().1.interleave(b.split().1));
            (first.0.combine(second.0), first.1.combine(second.1))
        }
    }
}

/// Writes the few rows that `out` has from `first` on.
#[cold]
fn write_last_rows<C: Cpu>(columns: &[Singles<C>], first: usize, out: &mut [f32], stride: usize) {
    for (lane, row) in out.chunks_mut(stride).enumerate().skip(first) {
        row.iter_mut().zip(columns).for_each(|(float, column)| *float = column.0.as_slice()[lane]);
    }
}
