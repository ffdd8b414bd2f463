//! Sidestep against the real engines: their traces, and live battles in Robocode.

#[path = "../common/mod.rs"]
mod common;

mod points;
mod robocode;
mod traces;
