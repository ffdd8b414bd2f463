//! The duel: Robocode one on one, where bullets are invisible and a shot is only heard in the
//! enemy's energy.
//!
//! A [`Match`] plays a turn of its [`World`] by the [`rules`], and tells each seat its [`Percepts`], which that seat's
//! [`Player`] answers. The dodger's body is outside: its percept goes to a handcrafted dodger, or through the
//! [`Observer`] to a policy, and comes back as a [`Drive`]. All of these hold one duel for each of their
//! [`lanes`](crate::lanes), and a single duel by default.

pub mod direct;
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
mod block;
mod config;
mod game;
pub(crate) mod gunsight;
mod hints;
mod matches;
pub(crate) mod observation;
mod percept;
mod percepts;
mod picture;
mod player;
mod reward;
mod target;

pub use action::ActionKind;
pub use belief::{Belief, BelievedWave};
pub use config::{COOLING_RATES, DuelConfig, FIELDS, Power};
pub use game::Duel;
pub use gunsight::Gunsight;
pub use matches::{DODGER, Match, SHOOTER};
pub use observation::{ObservationKind, Observer};
pub use percept::{Command, Drive, Event, Percept, Scan, Sighting, Status};
pub use percepts::Percepts;
pub use player::Player;
pub(crate) use reward::Reward;
pub use reward::RewardKind;
pub use rules::{Motion, Rules, Setup, Span, World};
pub use shooters::{Gun, GunName, Movement, NamedGun, Sight};
pub use target::{Situation, Target};
pub use tracker::{Tracker, Wave};
