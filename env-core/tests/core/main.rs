//! The core's tests, as one binary, which links once.

mod common;
mod conformance;
mod duel;
mod games;
mod generated;
mod memory;
mod observations;
mod seats;
