//! Sidestep against the real engines: their traces, and live battles in Robocode.

#[path = "../common/mod.rs"]
mod common;

mod builds;
mod challenge;
mod export;
mod points;
mod recording;
mod robocode;
mod rumble;
mod traces;
mod twin;
