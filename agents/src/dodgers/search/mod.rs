//! The ways in which surfers search their futures for the safest.

mod go_to;
mod true_surfing;

pub use go_to::{Legs, Plan};
pub use true_surfing::true_surf;
