//! Reads the spec of a player, such as `LABEL=name:option=value`, and makes the agent, body, gun or robot that it
//! names. Every command starts from a [`SpecParser`].

pub mod paths;

mod agent;
mod names;
mod parser;
mod players;
mod roles;

pub use agent::{AgentKind, ParsedAgent};
pub use names::{java_class, label};
pub use parser::{Role, SpecParser, spell_out};
pub use paths::Files;
pub use players::{Named, Player};
pub use roles::Body;
pub(crate) use roles::Honest;
