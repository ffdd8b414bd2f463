//! How unlike two runs of bytes are: the sum of the bytes' differences. It is the inner loop of every
//! search, and the compiler does not find the instructions that are made for it.
#![allow(unsafe_code, reason = "the language has no safe way to ask for them")]

/// The bytes that are compared at once.
pub(crate) const BLOCK: usize = 16;
/// [`add_differences`] tries this many places at once, and reads as many bytes past the last.
pub(crate) const STRIDE: usize = 8;

/// The difference between two blocks.
#[inline(always)]
pub(crate) fn difference(a: &[u8; BLOCK], b: &[u8; BLOCK]) -> u32 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has these instructions, and each load reads one whole array.
    unsafe {
        use std::arch::x86_64::*;
        let halves = _mm_sad_epu8(_mm_loadu_si128(a.as_ptr().cast()), _mm_loadu_si128(b.as_ptr().cast()));
        _mm_cvtsi128_si32(_mm_add_epi64(halves, _mm_unpackhi_epi64(halves, halves))) as u32
    }
    #[cfg(not(target_arch = "x86_64"))]
    plain_difference(a, b)
}

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline]
fn plain_difference(a: &[u8; BLOCK], b: &[u8; BLOCK]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
}

/// Slides `block` along `log`, and adds its difference at each place, times `weight`, to `sums`.
pub(crate) fn add_differences(sums: &mut [[u16; STRIDE]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
    let log = &log[..sums.len() * STRIDE + BLOCK];
    #[cfg(target_arch = "x86_64")]
    if crate::cpu::may_use_avx2() {
        // SAFETY: the CPU has just been found to have the feature.
        return unsafe { wide_add_differences(sums, log, block, weight) };
    }
    plain_add_differences(sums, log, block, weight);
}

fn plain_add_differences(sums: &mut [[u16; STRIDE]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
    for (sum, then) in sums.as_flattened_mut().iter_mut().zip(log.array_windows()) {
        *sum = sum.wrapping_add(weight.wrapping_mul(difference(then, block) as u16));
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn wide_add_differences(sums: &mut [[u16; STRIDE]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
    use std::arch::x86_64::*;
    let load = |bytes: &[u8]| bytemuck::pod_read_unaligned::<__m128i>(bytes);
    let (block, weight) = (load(block), _mm_set1_epi16(weight.cast_signed()));
    for (sums, then) in sums.iter_mut().zip(log.as_chunks::<STRIDE>().0.array_windows::<3>()) {
        let (early, late) = (load(then[..2].as_flattened()), load(then[1..].as_flattened()));
        // Each compares one quarter of the block with eight places.
        let first = _mm_add_epi16(_mm_mpsadbw_epu8::<0>(early, block), _mm_mpsadbw_epu8::<5>(early, block));
        let second = _mm_add_epi16(_mm_mpsadbw_epu8::<2>(late, block), _mm_mpsadbw_epu8::<7>(late, block));
        let added = _mm_mullo_epi16(_mm_add_epi16(first, second), weight);
        *sums = bytemuck::cast(_mm_add_epi16(bytemuck::cast(*sums), added));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn the_kernels_equal_their_plain_forms() {
        let mut dice = Stream::default();
        for _ in 0..1000 {
            let [a, b, c] = [(); 3].map(|()| [(); BLOCK].map(|()| dice.below(256) as u8));
            assert_eq!(difference(&a, &b), plain_difference(&a, &b));

            let (log, weight) = ([a, b].concat(), dice.below(17) as u16);
            let [mut sums, mut plain] = [[[dice.below(100) as u16; STRIDE]; 2]; 2];
            add_differences(&mut sums, &log, &c, weight);
            plain_add_differences(&mut plain, &log, &c, weight);
            assert_eq!(sums, plain);
        }
    }
}
