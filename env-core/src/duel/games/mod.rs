//! The games of two robots. Each is a preset of one [`Match`]: it says who sits in the two seats, what the learner sees
//! and does, what it is paid, and when a round is over.
//!
//! | Game | First seat | Second seat |
//! |---|---|---|
//! | [`Duel`] | The learner drives | A scripted movement and gun |
//! | [`GunGame`] | A dodger | The learner aims |
//! | [`Versus`] | The learner drives, aims or both | A whole robot, or a second learner |
//!
//! This crate has no dodgers or robots. `gun` and `versus` are handed them as [`Script`]s, by a [`Lineup`].

mod config;
mod duel;
mod gun;
mod harness;
mod hints;
mod matches;
mod picture;
mod player;
mod referee;
mod reward;
mod script;
mod stored;
mod versus;
mod viewer;

pub use config::{DuelConfig, GunKeys, GunReward, VersusKeys, VersusReward};
pub use duel::Duel;
pub use gun::GunGame;
pub use harness::{Harness, Interface, Order};
pub use matches::Match;
pub use player::Player;
pub use referee::{DODGER, Referee, SHOOTER};
pub use reward::RewardKind;
pub use script::{Candidate, Lineup, Script};
pub use versus::Versus;
