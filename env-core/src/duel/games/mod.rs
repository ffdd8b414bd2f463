//! The games that are played on a two-seat [`Match`].

mod block;
mod config;
mod duel;
mod hints;
mod matches;
mod picture;
mod player;
mod reward;

pub use config::DuelConfig;
pub use duel::Duel;
pub use matches::{DODGER, Match, SHOOTER};
pub use player::Player;
pub(crate) use reward::Reward;
pub use reward::RewardKind;
