//! Sidestep's ZeroMQ protocol and server. docs/protocol.md describes what goes over the wire.
//!
//! One thread owns the socket and never simulates. Each session, such as a client's batch of
//! environments, has threads of its own, so a long or broken request holds up nobody else.

mod connections;
mod endpoint;
mod envs;
mod huge_pages;
mod league;
mod limits;
mod policies;
mod protocol;
mod server;
mod session;
mod shared_buffer;
mod spaces;

pub use endpoint::{BindError, Endpoint};
pub use limits::Limits;
pub use protocol::PROTOCOL;
pub use server::{Server, Stopper};
