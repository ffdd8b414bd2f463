//! How guns learn where a dodger goes. Surfers use the same means to learn where guns fire.

mod difference;
mod memory;
mod nearest;
pub(crate) mod virtual_waves;

pub(crate) use difference::{BLOCK, OVERRUN, STRIDE, add_differences, differences};
pub use memory::{Memory, Traits};
pub use nearest::Neighbour;
pub(crate) use nearest::{Nearest, Search};
pub use virtual_waves::VirtualWaves;
