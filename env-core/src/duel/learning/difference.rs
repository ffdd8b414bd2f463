//! How unlike two runs of bytes are: the sum of the bytes' differences. It is the inner loop of a search
//! through a log, and the compiler does not find the instructions that are made for it. So each function
//! here has a plain form, which says what it does, and kernels that are tested against that.
#![allow(unsafe_code, reason = "the language has no safe way to ask for those instructions")]

use super::RUN;

/// The bytes that [`add_differences`] compares at each place.
pub(crate) const BLOCK: usize = 16;
/// Its kernels read this many bytes past the last run of places.
const OVERRUN: usize = 32;

#[inline]
pub(crate) fn difference<const N: usize>(a: &[u8; N], b: &[u8; N]) -> u16 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>() as u16
}

/// Writes the difference of each of `entries` from `query` to `out`, which is as long.
pub(crate) fn differences(entries: &[[u8; 8]], query: &[u8; 8], out: &mut [u16]) {
    #[cfg(target_arch = "x86_64")]
    if crate::cpu::may_use_avx2() {
        // SAFETY: the CPU has just been found to have the feature.
        return unsafe { x86::differences(entries, query, out) };
    }
    plain_differences(entries, query, out);
}

fn plain_differences(entries: &[[u8; 8]], query: &[u8; 8], out: &mut [u16]) {
    for (out, entry) in out.iter_mut().zip(entries) {
        *out = difference(entry, query);
    }
}

/// Slides `block` along `log`, and adds its difference at each place, times `weight`, to `sums`. The last run of
/// those may reach past the log, which then counts as 0.
pub(crate) fn add_differences(sums: &mut [[u16; RUN]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
    let (inside, at_end) = sums.split_at_mut(sums.len().min(log.len().saturating_sub(OVERRUN) / RUN));
    if !inside.is_empty() {
        add_differences_inside(inside, log, block, weight);
    }
    if !at_end.is_empty() {
        let (rest, mut padded) = (&log[inside.len() * RUN..], [0; 2 * RUN + OVERRUN]);
        padded[..rest.len()].copy_from_slice(rest);
        add_differences_inside(at_end, &padded, block, weight);
    }
}

/// The same where the log goes on for [`OVERRUN`] bytes after the last place.
fn add_differences_inside(sums: &mut [[u16; RUN]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
    let log = &log[..sums.len() * RUN + OVERRUN];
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

fn plain_add_differences(sums: &mut [[u16; RUN]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
    for (sum, then) in sums.as_flattened_mut().iter_mut().zip(log.array_windows()) {
        *sum = sum.wrapping_add(weight.wrapping_mul(difference(then, block)));
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, pod_read_unaligned as load};

    use super::{BLOCK, RUN, plain_differences};

    /// Sixteen entries at a time.
    #[target_feature(enable = "avx2")]
    pub fn differences(entries: &[[u8; 8]], query: &[u8; 8], out: &mut [u16]) {
        let repeated = _mm256_set1_epi64x(cast(*query));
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
            *out = cast(eights(group.as_flattened()));
        }
        plain_differences(rest, query, rest_out);
    }

    /// Each `mpsadbw` compares one quarter of the block with eight places in each half of a vector, whose places lie
    /// sixteen apart.
    #[target_feature(enable = "avx2")]
    pub fn wide_add_differences(sums: &mut [[u16; RUN]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
        let block = _mm256_broadcastsi128_si256(load(block));
        let weight = _mm256_set1_epi16(weight.cast_signed());
        let sixteen = |early: __m256i, late: __m256i| {
            let first = _mm256_add_epi16(
                _mm256_mpsadbw_epu8::<0o00>(early, block),
                _mm256_mpsadbw_epu8::<0o55>(early, block),
            );
            let second = _mm256_add_epi16(
                _mm256_mpsadbw_epu8::<0o22>(late, block),
                _mm256_mpsadbw_epu8::<0o77>(late, block),
            );
            _mm256_mullo_epi16(_mm256_add_epi16(first, second), weight)
        };
        for (sums, then) in sums.iter_mut().zip(log.as_chunks::<RUN>().0.array_windows::<2>()) {
            let from = |byte: usize| load(&then.as_flattened()[byte..byte + 32]);
            let (even, odd) = (sixteen(from(0), from(8)), sixteen(from(8), from(16)));
            let [low, high]: [__m256i; 2] = cast(*sums);
            *sums = cast([
                _mm256_add_epi16(low, _mm256_permute2x128_si256::<0x20>(even, odd)),
                _mm256_add_epi16(high, _mm256_permute2x128_si256::<0x31>(even, odd)),
            ]);
        }
    }

    /// Each `dbsad` does the same four times over, once each 128 bits hold the bytes of their own
    /// eight places.
    #[target_feature(enable = "avx512f,avx512bw")]
    pub fn widest_add_differences(sums: &mut [[u16; RUN]], log: &[u8], block: &[u8; BLOCK], weight: u16) {
        const FROM_BYTE_0: i32 = 0b10_01_01_00;
        const FROM_BYTE_4: i32 = 0b11_10_10_01;
        let [a, b, c, d] = cast::<_, [i32; 4]>(*block).map(|quarter| _mm512_set1_epi32(quarter));
        let weight = _mm512_set1_epi16(weight.cast_signed());
        for (sums, then) in sums.iter_mut().zip(log.as_chunks::<RUN>().0.array_windows::<2>()) {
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

    fn bytes<const N: usize>(rng: &mut Stream) -> [u8; N] {
        std::array::from_fn(|_| rng.below(256) as u8)
    }

    fn check_differences(rng: &mut Stream) {
        let entries: Vec<[u8; 8]> = (0..rng.below(70)).map(|_| bytes(rng)).collect();
        let query = bytes(rng);
        let mut found = vec![0; entries.len()];
        differences(&entries, &query, &mut found);
        assert!(found.into_iter().eq(entries.iter().map(|entry| difference(entry, &query))));
    }

    #[test]
    fn the_kernels_equal_their_plain_forms() {
        let mut rng = Stream::default();
        for _ in 0..300 {
            check_differences(&mut rng);

            let log = bytes::<{ 2 * RUN + OVERRUN }>(&mut rng);
            let block = bytes(&mut rng);
            let weight = rng.below(17) as u16;
            let start = [[rng.below(100) as u16; RUN]; 2];
            let after = |add: &dyn Fn(&mut [[u16; RUN]])| {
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
