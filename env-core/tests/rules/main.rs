//! The duel's rules where the real engines' traces are silent, and what holds in any round.

mod classic;
mod properties;
mod tank_royale;
