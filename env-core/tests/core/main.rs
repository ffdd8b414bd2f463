//! The core's tests, as one binary, which links once.

mod common;
mod conformance;
mod duel;
mod games;
mod generated;
mod memory;
mod observations;
mod seats;
mod stored;

/// The core's own games name no policies.
fn with_policies(settings: sidestep_core::config::Settings) -> sidestep_core::config::Settings {
    settings
}
