//! The arena's scales of time, size and speed.

/// As on a Quake III server.
pub const TURNS_PER_SECOND: u32 = 20;
/// The same as a float.
pub(super) const SECOND: f64 = TURNS_PER_SECOND as f64;
/// Half a body's width. It is a box to walls, and a disc to missiles.
pub const RADIUS: f64 = 15.0;
/// How far a body runs in a turn, unless the config says otherwise.
pub const SPEED: f64 = 320.0 / SECOND;
/// The farthest that a config can make it run. A diagonal step of this length is less than a body's
/// width along each axis, so nobody slips between two walls that touch at a corner.
pub(super) const TOP_SPEED: f64 = 800.0 / SECOND;
