//! Long arrays as several frames.
//!
//! ZeroMQ's heartbeat passes between frames, and never inside one. So on a slow link one long frame
//! looks like a peer that has gone silent.

/// The bytes of each part but an array's last, which is shorter and may be empty.
pub(crate) const PART: usize = 256 << 10;

/// The parts of `array`.
pub(crate) fn split(array: &[u8]) -> impl Iterator<Item = &[u8]> {
    let whole = array.chunks_exact(PART);
    let last = whole.remainder();
    whole.chain([last])
}

/// The arrays that `parts` make. One whose last part is missing is left out.
pub(super) fn join(parts: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let is_last = |part: &Vec<u8>| part.len() != PART;
    parts
        .split_inclusive(is_last)
        .filter(|array| array.last().is_some_and(is_last))
        .map(<[_]>::concat)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_of_any_length_come_back_whole() {
        let lengths = [0, 1, PART - 1, PART, PART + 1, 2 * PART];
        let arrays = lengths.map(|length| (0..length).map(|at| (at % 251) as u8).collect::<Vec<_>>());
        let parts: Vec<_> = arrays.iter().flat_map(|array| split(array)).map(<[u8]>::to_vec).collect();
        assert!(parts.iter().all(|part| part.len() <= PART));
        assert!(join(&parts) == arrays);
        assert_eq!(join(&parts[..parts.len() - 1]).len(), arrays.len() - 1);
    }
}
