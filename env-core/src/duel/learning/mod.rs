//! How guns learn where a dodger goes. Surfers use the same means to learn where guns fire.
//!
//! Every nearest-neighbour search runs on a [`Memory`]. The surfers and `champion` weigh what it finds through an
//! [`Ensemble`]. The scripted guns draw random weights, and so they read the memory themselves.

pub mod bumps;
mod difference;
mod knn;
pub mod math;
mod memory;
mod nearest;
pub(crate) mod pattern;
mod place;
mod search;
pub(crate) mod trail;
mod traits;
mod virtual_waves;

pub(crate) use difference::{BLOCK, add_differences, differences};
pub use knn::{Ensemble, Falloff, KnnModel, Neighbourhood, Query, Source};
pub use memory::Memory;
pub(crate) use nearest::{FARTHEST, RUN};
pub use nearest::{MOST_NEIGHBOURS, Nearest, Neighbour};
pub use place::{Place, Scale};
pub(crate) use search::Search;
pub use traits::Traits;
pub use virtual_waves::VirtualWaves;

/// The most lines of the cache that are asked for at once. A CPU drops the requests that it has no room to track.
const BURST: usize = 20;

/// The instructions for this folder's kernels. Where none may be chosen, they are those that every CPU has.
#[inline]
fn level() -> fearless_simd::Level {
    crate::cpu::vectors().unwrap_or(fearless_simd::Level::baseline())
}
