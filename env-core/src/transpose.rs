//! Turns columns of floats into rows. Compilers move them one at a time.
#![allow(unsafe_code, reason = "the language has no safe way to ask for vector instructions")]

use crate::columns::LANES;

/// Fills `out` with the rows of as many lanes as it has room for.
pub(crate) fn columns_to_rows(columns: &[[f32; LANES]], out: &mut [f32]) {
    #[cfg(target_arch = "x86_64")]
    if columns.len() >= LANES && out.len() == LANES * columns.len() && crate::cpu::may_use_avx2() {
        // SAFETY: the CPU has just been found to have the feature.
        return unsafe { in_squares(columns, out) };
    }
    one_by_one(columns, out);
}

fn one_by_one(columns: &[[f32; LANES]], out: &mut [f32]) {
    for (lane, row) in out.chunks_exact_mut(columns.len()).enumerate() {
        for (float, column) in row.iter_mut().zip(columns) {
            *float = column[lane];
        }
    }
}

/// Eight columns at a time. The last square overlaps the one before it.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn in_squares(columns: &[[f32; LANES]], out: &mut [f32]) {
    use std::arch::x86_64::*;
    let width = columns.len();
    for start in (0..width).step_by(LANES).map(|start| start.min(width - LANES)) {
        let square: &[[f32; LANES]; LANES] = columns[start..].first_chunk().expect("a square fits");
        let [a, b, c, d, e, f, g, h]: [__m256; LANES] = bytemuck::cast(*square);
        // Zipping twice transposes each quarter of the square. Then two quarters change places.
        let zip = |x, y| (_mm256_unpacklo_ps(x, y), _mm256_unpackhi_ps(x, y));
        let quarters = |a, b, c, d| {
            let (ac, bd) = (zip(a, c), zip(b, d));
            let (low, high) = (zip(ac.0, bd.0), zip(ac.1, bd.1));
            [low.0, low.1, high.0, high.1]
        };
        let (left, right) = (quarters(a, b, c, d), quarters(e, f, g, h));
        let mut write = |lane: usize, floats: __m256| {
            out[lane * width + start..][..LANES].copy_from_slice(&bytemuck::cast::<_, [f32; LANES]>(floats));
        };
        for lane in 0..LANES / 2 {
            write(lane, _mm256_permute2f128_ps::<0x20>(left[lane], right[lane]));
            write(lane + LANES / 2, _mm256_permute2f128_ps::<0x31>(left[lane], right[lane]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kernel_equals_its_plain_twin() {
        for width in 1..40 {
            let columns: Vec<[f32; LANES]> =
                (0..width).map(|column| std::array::from_fn(|lane| (100 * lane + column) as f32)).collect();
            let mut fast = vec![0.0; LANES * width];
            let mut plain = fast.clone();
            columns_to_rows(&columns, &mut fast);
            one_by_one(&columns, &mut plain);
            assert_eq!(fast, plain);
            assert_eq!(fast[width], 100.0);
        }
    }
}
