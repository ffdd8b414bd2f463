//! Help from the CPU that changes how fast a step runs, and never its result.
#![allow(unsafe_code, reason = "the language has no safe way to ask for it")]

use std::sync::atomic::{AtomicU8, Ordering};

/// The bytes in a line of the cache.
const LINE: usize = 64;

/// The widest vector instructions that may be used, once the CPU has been asked.
static WIDEST: AtomicU8 = AtomicU8::new(UNKNOWN);
const UNKNOWN: u8 = 0;
const PLAIN: u8 = 1;
#[cfg(target_arch = "x86_64")]
const AVX2: u8 = 2;
#[cfg(target_arch = "x86_64")]
const AVX512: u8 = 3;

/// Whether this process may use the vector instructions that it finds at run time. It may at first.
pub fn allow_vector_instructions(allowed: bool) {
    WIDEST.store(if allowed { UNKNOWN } else { PLAIN }, Ordering::Relaxed);
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn widest() -> u8 {
    #[cold]
    fn ask() -> u8 {
        let avx512 = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl");
        let found = match is_x86_feature_detected!("avx2") {
            true if avx512 => AVX512,
            true => AVX2,
            false => PLAIN,
        };
        // Unless they have been forbidden meanwhile.
        WIDEST
            .compare_exchange(UNKNOWN, found, Ordering::Relaxed, Ordering::Relaxed)
            .map_or_else(|set| set, |_| found)
    }
    match WIDEST.load(Ordering::Relaxed) {
        UNKNOWN => ask(),
        known => known,
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn may_use_avx2() -> bool {
    widest() >= AVX2
}

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn may_use_avx2() -> bool {
    false
}

#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn may_use_avx512() -> bool {
    widest() == AVX512
}

/// Runs `work`, compiled for AVX-512 or AVX2 if the CPU has it. That covers only what is inlined into `work`,
/// which is why the path of a step is marked `inline(always)`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    vectorised_on(
        &mut (),
        #[inline(always)]
        |()| work(),
    )
}

/// The same for work on `state`. Passed apart like this, it is known to overlap nothing else that
/// `work` reads, and a loop that writes to it can run on vectors.
#[inline(always)]
pub(crate) fn vectorised_on<S, T>(state: &mut S, work: impl FnOnce(&mut S) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if may_use_avx512() {
        #[target_feature(enable = "avx512f,avx512dq,avx512bw,avx512vl")]
        fn on_avx512<S, T>(state: &mut S, work: impl FnOnce(&mut S) -> T) -> T {
            work(state)
        }
        // SAFETY: the CPU has just been found to have the features.
        return unsafe { on_avx512(state, work) };
    } else if may_use_avx2() {
        #[target_feature(enable = "avx2")]
        fn on_avx2<S, T>(state: &mut S, work: impl FnOnce(&mut S) -> T) -> T {
            work(state)
        }
        // SAFETY: the CPU has just been found to have the feature.
        return unsafe { on_avx2(state, work) };
    }
    plain(state, work)
}

#[inline(never)]
fn plain<S, T>(state: &mut S, work: impl FnOnce(&mut S) -> T) -> T {
    work(state)
}

/// Starts to bring `value` into the cache. Thousands of environments do not fit there, and waiting
/// for each one's state would take longer than its turn.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value));
}

/// The same for all from the field `first` of a struct to `bytes` into its later field `last`.
#[inline(always)]
pub(crate) fn prefetch_between<A, B>(first: &A, last: &B, bytes: usize) {
    let (first, last) = (std::ptr::from_ref(first), std::ptr::from_ref(last));
    prefetch_bytes(first.cast(), last.addr().saturating_sub(first.addr()) + bytes);
}

/// The same for the first `N` places of a list, filled or not: a loop over its true length would
/// be mispredicted.
#[inline(always)]
pub(crate) fn prefetch_first<const N: usize, T>(items: &[T]) {
    prefetch_bytes(items.as_ptr().cast(), N * size_of::<T>());
}

/// The same for the place at which a list grows.
#[inline(always)]
pub(crate) fn prefetch_end<T>(items: &[T]) {
    prefetch_bytes(items.as_ptr_range().end.cast(), 0);
}

#[inline(always)]
fn prefetch_bytes(start: *const i8, bytes: usize) {
    prefetch_lines(start, bytes.div_ceil(LINE));
    prefetch_lines(start.wrapping_add(bytes.saturating_sub(1)), 1);
}

/// The same for whole lines of the cache.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn prefetch_lines<T>(start: *const T, lines: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..lines {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has this instruction, which reads nothing and takes any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_byte_add(LINE * line).cast()) };
    }
}
