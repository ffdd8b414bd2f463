//! Who sits in the seats of the games [`gun`](crate::gun) and [`versus`](crate::versus), and how a config
//! names them.

pub mod paths;

pub(crate) mod body;
pub(crate) mod harness;
pub(crate) mod learner;
pub(crate) mod robot;
pub(crate) mod shielder;
pub(crate) mod tactician;
pub(crate) mod tricks;

mod parser;
mod players;

use serde::{Deserialize, Serialize};
use sidestep_core::Action;
use sidestep_core::duel::Command;

pub use crate::blueprint::NoTwin;
pub use body::Body;
pub use parser::{Role, SpecParser, spell_out};
pub use paths::Files;
pub use players::{Named, Player};
pub use robot::Robot;
pub use tactician::Tactician;

/// What the agent of either game does in one turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// A policy's action, which the game's scripts carry out.
    Action(Action),
    /// What a script has decided for itself.
    Direct {
        /// In `gun`, its drive is ignored.
        command: Command,
        /// The power of its next shot, for a pupil to copy.
        power: f64,
    },
    /// What a robot has decided that turns a radar of its own.
    Controls(Command),
}

impl Default for Order {
    fn default() -> Self {
        Self::Action(Action::Discrete(0))
    }
}
