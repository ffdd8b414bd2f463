//! The duel: Robocode one on one, where bullets are invisible and a shot is only heard in the
//! enemy's energy.
//!
//! A turn runs from the [`World`], through the [`rules`], to a [`Percept`] for each seat, which its
//! [`Controller`] answers. The dodger's body is outside: its percept goes to a handcrafted dodger, or
//! through the [`Observer`] to a policy, and comes back as a [`Drive`].

pub mod learning;
pub mod rules;
pub mod shooters;
pub mod steering;
#[doc(hidden)]
pub mod surf;
pub mod trace;
pub mod tracker;

mod action;
mod belief;
mod config;
mod controller;
mod game;
pub(crate) mod gunsight;
mod hints;
pub(crate) mod observation;
mod percept;
mod picture;
mod reward;
mod target;

pub use action::ActionKind;
pub use belief::{Belief, BelievedWave};
pub use config::{COOLING_RATES, DuelConfig, FIELDS, Power};
pub use controller::{Controller, Shooter};
pub use game::{DODGER, Duel, SHOOTER};
pub use gunsight::Gunsight;
pub use observation::{ObservationKind, Observer};
pub use percept::{Command, Drive, Event, Percept, Scan, Sighting, Status};
pub(crate) use reward::Reward;
pub use reward::RewardKind;
pub use rules::{Motion, Rules, Setup, Span, World};
pub use shooters::{Gun, GunName, Movement, NamedGun, Sight};
pub use target::{Situation, Target};
pub use tracker::{Tracker, Wave};
