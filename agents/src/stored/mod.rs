//! Format 1 of what this crate's players and games remember.
//!
//! It is declared as the core's is, for the same reasons: see `stored/mod.rs` in `sidestep-core`.

mod seats;
