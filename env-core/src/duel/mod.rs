//! The duel: Robocode one on one, where bullets are invisible and a shot is only heard in the
//! enemy's energy.
//!
//! A [`Match`](games::Match) plays a turn of its [`World`] by the [`rules`], and tells each seat its [`Percepts`], which that
//! seat's [`Player`] answers. The [`games`] are presets of it. In the [`Duel`], the dodger's body is outside: its percept goes
//! to a handcrafted dodger, or through the [`Observer`] to a policy, and comes back as a [`Drive`]. All of these hold one
//! duel for each of their [`lanes`](crate::lanes), and a single duel by default.

pub mod direct;
pub mod family;
pub mod games;
pub mod learning;
#[doc(hidden)]
pub mod profile;
pub mod rules;
pub mod shooters;
pub mod steering;
#[doc(hidden)]
pub mod surf;
pub mod trace;
pub mod tracker;

mod action;
mod aiming;
mod battlefield;
mod belief;
mod gunsight;
pub(crate) mod observation;
mod percepts;
mod power;
mod target;

pub use action::ActionKind;
pub use battlefield::Battlefield;
pub use belief::{Belief, BelievedWave};
pub use games::{DODGER, Duel, DuelConfig, Player, RewardKind, SHOOTER};
pub use gunsight::{Gunsight, GunsightKind};
pub use observation::{AimedView, ObservationKind, Observer};
pub use percepts::Percepts;
pub use power::Power;
pub use rules::{Command, Drive, Event, Motion, Percept, Rules, Scan, Setup, Sighting, Span, Status, World};
pub use shooters::{Gun, GunName, Movement, NamedGun, Sight};
pub use surf::Pace;
pub use target::{Situation, Target};
pub use tracker::{Tracker, Wave};
