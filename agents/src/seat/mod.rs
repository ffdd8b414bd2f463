//! Reads the spec of a player, such as `LABEL=name:option=value`, and makes the body, gun or robot that it names.

pub mod paths;

mod parser;
mod players;
mod roles;

pub use parser::{Role, SpecParser, spell_out};
pub use paths::Files;
pub use players::{Named, Player};
pub use roles::Body;
pub(crate) use roles::Honest;
