//! The arena's scales of time, size and speed.

/// As on a Quake III server.
pub const TURNS_PER_SECOND: u32 = 20;
/// Half a body's width. It is a box to walls, and a disc to missiles.
pub const RADIUS: f64 = 15.0;
/// How far a body runs in a turn.
pub const SPEED: f64 = 320.0 / TURNS_PER_SECOND as f64;
