//! How guns learn where a dodger goes. Surfers use the same means to learn where guns fire.

mod memory;
mod virtual_waves;

pub use memory::{Memory, Nearest, Neighbour, Traits, difference};
pub use virtual_waves::VirtualWaves;
