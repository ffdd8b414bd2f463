//! The scripted halves of a [`Player`](super::Player): guns that aim, the gunner that fires
//! them, and ways of moving.
//!
//! A new built-in gun is a file that implements [`Gun`] and `BuiltIn`, and a line at the end of
//! `registry.rs`. A gun in another crate needs only [`Gun`] and [`NamedGun::own`].

pub mod generated;

pub(crate) mod anti_surfer;
pub(crate) mod armament;
pub(crate) mod backlog;
pub(crate) mod contest;
pub(crate) mod guess_factor;
mod gun;
pub(crate) mod gunner;
pub(crate) mod habits;
pub(crate) mod knn;
pub(crate) mod movement;
mod named;
mod own;
pub(crate) mod pattern;
pub(crate) mod policy;
mod registry;
pub(crate) mod simple;
pub(crate) mod trail;
pub(crate) mod virtual_guns;
pub(crate) mod votes;

pub(crate) use backlog::Lesson;
pub(crate) use gun::BuiltIn;
pub use gun::{Gun, Sight};
pub use gunner::Gunner;
pub use movement::Movement;
pub(crate) use movement::Mover;
pub(crate) use named::GUNS;
pub use named::NamedGun;
pub(crate) use registry::AnyGun;
pub use registry::GunName;
