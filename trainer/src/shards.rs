//! How the rows of a tensor are shared among threads.
//!
//! The networks are too small for libtorch's own threads, which would only wait for each other. So each
//! thread takes some rows through a whole network. The shards depend on the number of rows alone, so the
//! number of threads changes no bit. A tensor's numbers can be shared between threads but its handle
//! cannot, so each shard is given handles of its own.

use tch::Device;

/// The fewest rows of one step that are worth handing to another thread.
pub(crate) const PLAYED: i64 = 128;
/// The fewest rows of a minibatch, whose gradients have to be added up. Their activations fit a core's cache.
pub(crate) const LEARNED: i64 = 1024;
const MOST: i64 = 8;

/// The first row and the length of each shard of `rows`, none shorter than `least` unless it is the only one.
pub(crate) fn of(rows: i64, least: i64, device: Device) -> impl Iterator<Item = (i64, i64)> {
    let count = if device == Device::Cpu { (rows / least).clamp(1, MOST) } else { 1 };
    let start = move |shard| shard * rows / count;
    (0..count).map(move |shard| (start(shard), start(shard + 1) - start(shard)))
}
