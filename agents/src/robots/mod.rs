//! Whole robots, and the bodies that they are made of: `champion`, the sparring partners, any DODGER+GUN, and policies.

mod blueprint;
pub(crate) mod champion;
mod learner;
mod robot;
mod shielder;

pub use blueprint::NoTwin;
pub use robot::Robot;
