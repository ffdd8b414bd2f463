//! Help from the CPU that changes how fast a step runs, and never its result.
#![allow(unsafe_code, reason = "the language has no safe way to ask for it")]

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Level;

/// The bytes in a line of the cache.
const LINE: usize = 64;

static VECTORS_ALLOWED: AtomicBool = AtomicBool::new(true);

/// Whether this process may use the vector instructions that it finds at run time. It may at first.
pub fn allow_vector_instructions(allowed: bool) {
    VECTORS_ALLOWED.store(allowed, Ordering::Relaxed);
}

/// The vector instructions that the CPU has, if they may be used.
#[inline]
pub(crate) fn vectors() -> Option<Level> {
    VECTORS_ALLOWED.load(Ordering::Relaxed).then(Level::new)
}

#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn may_use_avx2() -> bool {
    vectors().and_then(Level::as_avx2).is_some()
}

#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn may_use_avx512() -> bool {
    vectors().and_then(Level::as_avx512).is_some()
}

/// Runs `work`, compiled for AVX-512 or AVX2 if the CPU has it. That covers only what is inlined into `work`,
/// which is why the path of a step is marked `inline(always)`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(level) = vectors() {
        use fearless_simd::Simd;
        if let Some(avx512) = level.as_avx512() {
            return avx512.vectorize(work);
        } else if let Some(avx2) = level.as_avx2() {
            return avx2.vectorize(work);
        }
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

/// The same for the line at which the item `N` places after `item` starts, whether its list goes on so far or not.
#[inline(always)]
pub(crate) fn prefetch_ahead<const N: usize, T>(item: &T) {
    prefetch_lines(std::ptr::from_ref(item).wrapping_add(N), 1);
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
