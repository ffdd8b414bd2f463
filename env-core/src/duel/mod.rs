//! The duel: Robocode one on one, where bullets are invisible and a shot is only heard in the
//! enemy's energy.
//!
//! A turn runs from the [`World`], through the [`rules`], to a [`Percept`] for each robot. The
//! [`Shooter`] answers its own. The dodger's goes to a handcrafted dodger, or through the
//! [`Observer`] to a policy, and comes back as a [`Drive`].

pub mod learning;
pub mod rules;
pub mod shooters;
pub mod steering;
pub mod trace;
pub mod tracker;

mod action;
mod belief;
mod config;
mod game;
mod observation;
mod percept;
mod reward;
mod target;

pub use action::ActionKind;
pub use belief::{Belief, BelievedWave};
pub use config::{DuelConfig, Power};
pub use game::{DODGER, Duel, SHOOTER};
pub use observation::{ObservationKind, Observer};
pub use percept::{Command, Drive, Event, Percept, Scan, Sighting, Status};
pub use reward::RewardKind;
pub use rules::{Motion, Rules, Setup, Span, World};
pub use shooters::{GunName, Movement, Shooter};
pub use target::{Situation, Target};
pub use tracker::{Tracker, Wave};
