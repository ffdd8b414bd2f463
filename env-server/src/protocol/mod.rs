//! Requests and replies: a JSON header, then a raw frame for each array that it lists.

mod array;
pub(crate) mod parts;
mod refusal;
mod reply;
mod request;

pub(crate) use array::Array;
pub(crate) use refusal::{Refusal, RefusalKind};
pub(crate) use reply::Reply;
pub(crate) use request::{MOST_FRAMES, Op, Request};

/// The version of the protocol. It changes only when an older client would be misled.
pub const PROTOCOL: u32 = 1;

const _: () = assert!(cfg!(target_endian = "little"), "arrays go over the wire as they lie in memory");
