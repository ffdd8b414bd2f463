//! The search for the few past moments that are most like the present.

/// The most neighbours that a search can find.
const MOST_NEIGHBOURS: usize = 128;
/// The most entries that it can search, since an age is kept in 16 bits.
pub(super) const MOST_ENTRIES: usize = 1 << 16;
const ROOM: usize = 2 * MOST_NEIGHBOURS;

/// One of the nearest entries of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbour {
    /// How unlike the present it is.
    pub distance: u32,
    /// How many entries have been made since.
    pub age: u32,
}

/// The `wanted` nearest of `entries`, nearest first. Ties go to the newer. Distances and ages must
/// fit 16 bits.
#[inline]
pub(crate) fn nearest(
    entries: impl Iterator<Item = Neighbour>,
    wanted: usize,
) -> impl Iterator<Item = Neighbour> {
    // Whether an entry is kept cannot be predicted. So each is written down without a branch, and
    // those that have passed the bar are thinned out now and then.
    let wanted = wanted.clamp(1, MOST_NEIGHBOURS);
    let (mut keys, full) = ([0u32; ROOM], (2 * wanted + 16).min(ROOM));
    let (count, _) = entries.fold((0, u32::MAX), |(count, bar), entry| {
        let key = entry.distance << 16 | entry.age;
        keys[count % ROOM] = key;
        let count = count + usize::from(key < bar);
        if count < full { (count, bar) } else { (wanted, thin(&mut keys[..full], wanted)) }
    });
    keys[..count].sort_unstable();
    (0..count.min(wanted)).map(move |rank| Neighbour { distance: keys[rank] >> 16, age: keys[rank] & 0xffff })
}

/// Moves the `wanted` least keys to the front, and returns the greatest of them.
#[inline(never)]
fn thin(keys: &mut [u32], wanted: usize) -> u32 {
    *keys.select_nth_unstable(wanted - 1).1
}
