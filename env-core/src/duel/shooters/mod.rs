//! The scripted halves of a [`Controller`](super::Controller): guns that aim, the gunner that fires
//! them, and ways of moving.
//!
//! A new built-in gun is a file that implements [`Gun`] and `BuiltIn`, and a line at the end of
//! `registry.rs`. A gun in another crate needs only [`Gun`] and [`NamedGun::own`].

pub mod simple;

mod anti_surfer;
mod contest;
mod guess_factor;
mod gun;
mod gunner;
mod habits;
mod knn;
mod movement;
mod named;
mod own;
mod pattern;
mod registry;
mod trail;
mod virtual_guns;
mod votes;

pub(crate) use gun::BuiltIn;
pub use gun::{Gun, Sight};
pub use gunner::Gunner;
pub use movement::Movement;
pub(crate) use movement::Mover;
pub(crate) use named::GUNS;
pub use named::NamedGun;
pub(crate) use registry::AnyGun;
pub use registry::GunName;

#[doc(hidden)]
pub use super::Shooter;
