//! How guns learn where a dodger goes. Surfers use the same means to learn where guns fire.

mod memory;
mod nearest;
mod virtual_waves;

pub use memory::{Memory, Traits};
pub use nearest::Neighbour;
pub(crate) use nearest::nearest;
pub use virtual_waves::VirtualWaves;
