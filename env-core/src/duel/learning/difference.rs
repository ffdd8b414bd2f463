//! How unlike two runs of bytes are: the sum of the bytes' differences. It is the inner loop of every
//! search, and the compiler does not find the instructions that are made for it. So each function
//! here has a plain form, which says what it does, and kernels that are tested against that.
#![allow(unsafe_code, reason = "the language has no safe way to ask for those instructions")]

/// The bytes that [`add_differences`] compares at each place.
pub(crate) const BLOCK: usize = 16;
/// It tries this many places at once.
pub(crate) const STRIDE: usize = 32;
/// It reads this many bytes past the last stride.
pub(crate) const OVERRUN: usize = 32;

#[inline]
pub(crate) fn difference<const N: usize>(a: &[u8; N], b: &[u8; N]) -> u16 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>() as u16
}

/// Writes the difference of each of `entries` from `query` to `out`, which is as long. `N` is 8 or 16.
pub(crate) fn differences<const N: usize>(entries: &[[u8; N]], query: &[u8; N], out: &mut [u16]) {
    #[cfg(target_arch = "x86_64")]
    if crate::cpu::may_use_avx2() {
        // SAFETY: the CPU has just been found to have the feature.
        return unsafe { x86::differences(entries, query, out) };
    }
    plain_differences(entries, query, out);
}

fn plain_differences<const N: usize>(entries: &[[u8; N]], query: &[u8; N], out: &mut [u16]) {
    for (out, entry) in out.iter_mut().zip(entries) {
        *out = difference(entry, query);
    }
}

/// Slides `block` along `log`, and adds its difference at each place, times `weight`, to `sums`.
pub(crate) fn add_differences(sums: &mut [[u16; STRIDE]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
    let log = &log[..sums.len() * STRIDE + OVERRUN];
    #[cfg(target_arch = "x86_64")]
    if crate::cpu::may_use_avx512() {
        // SAFETY: the CPU has just been found to have the feature.
        return unsafe { x86::widest_add_differences(sums, log, block, weight) };
    } else if crate::cpu::may_use_avx2() {
        // SAFETY: likewise.
        return unsafe { x86::wide_add_differences(sums, log, block, weight) };
    }
    plain_add_differences(sums, log, block, weight);
}

fn plain_add_differences(sums: &mut [[u16; STRIDE]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
    for (sum, then) in sums.as_flattened_mut().iter_mut().zip(log.array_windows()) {
        *sum = sum.wrapping_add(weight.wrapping_mul(difference(then, block)));
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, pod_read_unaligned as load};

    use super::{BLOCK, STRIDE, plain_differences};

    /// Sixteen entries at a time.
    #[target_feature(enable = "avx2")]
    pub fn differences<const N: usize>(entries: &[[u8; N]], query: &[u8; N], out: &mut [u16]) {
        const { assert!(N == 8 || N == 16) };
        let repeated: __m256i = cast(std::array::from_fn::<u8, 32, _>(|byte| query[byte % N]));
        // One instruction sums each eight bytes of a vector, into 64 bits. This packs sixteen such sums.
        let eights = |bytes: &[u8]| {
            let sums = |vector: usize| _mm256_sad_epu8(load(&bytes[32 * vector..][..32]), repeated);
            let (first, second) =
                (_mm256_packus_epi32(sums(0), sums(1)), _mm256_packus_epi32(sums(2), sums(3)));
            let in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
            _mm256_permutevar8x32_epi32(_mm256_packus_epi32(first, second), in_order)
        };
        let (groups, rest) = entries.as_chunks::<16>();
        let (outs, rest_out) = out.as_chunks_mut::<16>();
        for (out, group) in outs.iter_mut().zip(groups) {
            let bytes = group.as_flattened();
            *out = cast(if N == 8 {
                eights(bytes)
            } else {
                _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_hadd_epi16(
                    eights(bytes),
                    eights(&bytes[128..]),
                ))
            });
        }
        plain_differences(rest, query, rest_out);
    }

    /// Each `mpsadbw` compares one quarter of the block with eight places.
    #[target_feature(enable = "avx2")]
    pub fn wide_add_differences(sums: &mut [[u16; STRIDE]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
        let block = load(block);
        let weight = _mm_set1_epi16(weight.cast_signed());
        let eights = sums.as_flattened_mut().as_chunks_mut::<8>().0;
        for (sums, then) in eights.iter_mut().zip(log.as_chunks::<8>().0.array_windows::<3>()) {
            let (early, late) = (load(then[..2].as_flattened()), load(then[1..].as_flattened()));
            let first =
                _mm_add_epi16(_mm_mpsadbw_epu8::<0>(early, block), _mm_mpsadbw_epu8::<5>(early, block));
            let second =
                _mm_add_epi16(_mm_mpsadbw_epu8::<2>(late, block), _mm_mpsadbw_epu8::<7>(late, block));
            let added = _mm_mullo_epi16(_mm_add_epi16(first, second), weight);
            *sums = cast(_mm_add_epi16(cast(*sums), added));
        }
    }

    /// Each `dbsad` does the same four times over, once each 128 bits hold the bytes of their own
    /// eight places.
    #[target_feature(enable = "avx512f,avx512bw")]
    pub fn widest_add_differences(sums: &mut [[u16; STRIDE]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
        const FROM_BYTE_0: i32 = 0b10_01_01_00;
        const FROM_BYTE_4: i32 = 0b11_10_10_01;
        let [a, b, c, d] = cast::<_, [i32; 4]>(*block).map(|quarter| _mm512_set1_epi32(quarter));
        let weight = _mm512_set1_epi16(weight.cast_signed());
        for (sums, then) in sums.iter_mut().zip(log.as_chunks::<STRIDE>().0.array_windows::<2>()) {
            let spread = |order| _mm512_permutexvar_epi64(order, load(then.as_flattened()));
            let early = spread(_mm512_setr_epi64(0, 1, 1, 2, 2, 3, 3, 4));
            let late = spread(_mm512_setr_epi64(1, 2, 2, 3, 3, 4, 4, 5));
            let first = _mm512_add_epi16(
                _mm512_dbsad_epu8::<FROM_BYTE_0>(a, early),
                _mm512_dbsad_epu8::<FROM_BYTE_4>(b, early),
            );
            let second = _mm512_add_epi16(
                _mm512_dbsad_epu8::<FROM_BYTE_0>(c, late),
                _mm512_dbsad_epu8::<FROM_BYTE_4>(d, late),
            );
            let added = _mm512_mullo_epi16(_mm512_add_epi16(first, second), weight);
            *sums = cast(_mm512_add_epi16(cast(*sums), added));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    fn bytes<const N: usize>(dice: &mut Stream) -> [u8; N] {
        std::array::from_fn(|_| dice.below(256) as u8)
    }

    fn check_differences<const N: usize>(dice: &mut Stream) {
        let entries: Vec<[u8; N]> = (0..dice.below(70)).map(|_| bytes(dice)).collect();
        let query = bytes(dice);
        let mut found = vec![0; entries.len()];
        differences(&entries, &query, &mut found);
        assert!(found.into_iter().eq(entries.iter().map(|entry| difference(entry, &query))));
    }

    #[test]
    fn the_kernels_equal_their_plain_forms() {
        let mut dice = Stream::default();
        for _ in 0..300 {
            check_differences::<8>(&mut dice);
            check_differences::<16>(&mut dice);

            let log = bytes::<{ 2 * STRIDE + OVERRUN }>(&mut dice);
            let block = bytes(&mut dice);
            let weight = dice.below(17) as u16;
            let start = [[dice.below(100) as u16; STRIDE]; 2];
            let after = |add: &dyn Fn(&mut [[u16; STRIDE]])| {
                let mut sums = start;
                add(&mut sums);
                sums
            };
            let plain = after(&|sums| plain_add_differences(sums, &log, &block, weight));
            assert_eq!(after(&|sums| add_differences(sums, &log, &block, weight)), plain);
            #[cfg(target_arch = "x86_64")]
            if crate::cpu::may_use_avx2() {
                // SAFETY: the CPU has just been found to have the feature.
                assert_eq!(
                    after(&|sums| unsafe { x86::wide_add_differences(sums, &log, &block, weight) }),
                    plain
                );
            }
        }
    }
}
