//! The search for the few past moments that are most like the present.

use std::num::NonZero;
use std::ops::Range;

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

/// What a search found, nearest first.
#[derive(Clone, Debug)]
pub(crate) struct Nearest {
    /// Each is a distance, then an age.
    keys: [u32; ROOM],
    ranks: Range<usize>,
}

impl Iterator for Nearest {
    type Item = Neighbour;

    #[inline]
    fn next(&mut self) -> Option<Neighbour> {
        let key = self.keys[self.ranks.next()?];
        Some(Neighbour { distance: key >> 16, age: key & 0xffff })
    }
}

/// The `wanted` nearest of `entries`, nearest first. Ties go to the newer. Distances and ages must
/// fit 16 bits.
#[inline(always)]
pub(crate) fn nearest(entries: impl Iterator<Item = Neighbour>, wanted: usize) -> Nearest {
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
    Nearest { keys, ranks: 0..count.min(wanted) }
}

/// A few of the places in `distances`, among which are the `wanted` nearest and all that tie with
/// them. Of many distances, these are found sooner than each could be looked at.
#[inline(always)]
pub(crate) fn promising(distances: &[u16], wanted: usize) -> impl Iterator<Item = usize> {
    const RUN: usize = 32;
    let least = |distances: &[u16]| distances.iter().copied().fold(u16::MAX, u16::min);
    // Each of `wanted` parts holds one that is no farther than this.
    let bar = match distances.len() / wanted {
        0 => u16::MAX,
        part => distances.chunks_exact(part).take(wanted).map(least).fold(0, u16::max),
    };
    let (runs, rest) = distances.as_chunks::<RUN>();
    let passes = move |run: &[u16]| {
        run.iter().zip(0..).fold(0u32, |bits, (&distance, bit)| bits | u32::from(distance <= bar) << bit)
    };
    runs.iter().map(move |run| passes(run)).chain([passes(rest)]).enumerate().flat_map(|(run, mut bits)| {
        std::iter::from_fn(move || {
            let place = run * RUN + NonZero::new(bits)?.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(place)
        })
    })
}

/// Moves the `wanted` least keys to the front, and returns the greatest of them.
#[inline(never)]
fn thin(keys: &mut [u32], wanted: usize) -> u32 {
    *keys.select_nth_unstable(wanted - 1).1
}
