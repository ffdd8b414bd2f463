//! What a snapshot holds, in types of its own, so that the games' private fields are free to change.

mod duel;

pub(crate) use duel::{Duel, Shooter};
