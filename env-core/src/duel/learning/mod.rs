//! How guns learn where a dodger goes. Surfers use the same means to learn where guns fire.

mod difference;
mod memory;
mod nearest;
pub(crate) mod virtual_waves;

pub(crate) use difference::{BLOCK, STRIDE, add_differences, difference};
pub use memory::{Memory, Traits};
pub use nearest::Neighbour;
pub(crate) use nearest::{Nearest, nearest, promising};
pub use virtual_waves::VirtualWaves;
