//! Help from the CPU that changes how fast a step runs, and never its result.
#![allow(unsafe_code, reason = "the language has no safe way to ask for it")]

use std::sync::atomic::{AtomicBool, Ordering};

static PLAIN: AtomicBool = AtomicBool::new(false);

/// Whether this process may use the vector instructions that it finds at run time. It may at first.
pub fn allow_vector_instructions(allowed: bool) {
    PLAIN.store(!allowed, Ordering::Relaxed);
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn may_use_avx2() -> bool {
    is_x86_feature_detected!("avx2") && !PLAIN.load(Ordering::Relaxed)
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn may_use_avx512() -> bool {
    may_use_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
}

/// Runs `work`, compiled for AVX-512 or AVX2 if the CPU has it. That covers only what is inlined into `work`,
/// which is why the path of a step is marked `inline(always)`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if may_use_avx512() {
        #[target_feature(enable = "avx512f,avx512dq,avx512bw,avx512vl")]
        fn widest<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the CPU has just been found to have the features.
        return unsafe { widest(work) };
    } else if may_use_avx2() {
        #[target_feature(enable = "avx2")]
        fn wide<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the CPU has just been found to have the feature.
        return unsafe { wide(work) };
    }
    plain(work)
}

#[inline(never)]
fn plain<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Starts to bring `value` into the cache. Thousands of environments do not fit there, and waiting
/// for each one's state would take longer than its turn.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value));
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
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn prefetch_bytes(start: *const i8, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..bytes.div_ceil(64) + 1 {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 CPU has this instruction, which reads nothing and takes any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(64 * line)) };
    }
}
