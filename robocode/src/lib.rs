//! Plays a league or the [`rumble`] in the real Robocode engine, and [`export`]s robots for it. The Java
//! side, the bridge, is in `java/`, and that of an exported robot in `robot/`.
//!
//! A [`Workspace`] is a scratch folder with the compiled bridge. Each engine is a JVM that runs in
//! it and plays one battle at a time. In either seat is a Java robot, or the bridge's puppet,
//! behind which sits the same `Player` as in the simulation.

pub mod export;
pub mod rumble;

mod agent;
mod battle;
mod caller;
mod class_file;
mod code;
mod engine;
mod film;
mod install;
mod java;
mod messages;
mod robots;
mod score;
mod scratch;
mod seats;
mod shooters;
mod tournament;
mod workspace;

pub use agent::{Agent, Dodger, own_robot};
pub use install::Install;
pub use robots::Robots;
pub use shooters::Shooters;
pub use tournament::Tournament;
pub use workspace::{Stopper, Workspace};
