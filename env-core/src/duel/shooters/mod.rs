//! The scripted halves of a [`Player`](super::Player): guns that aim, the gunner that fires
//! them, and ways of moving.
//!
//! A new built-in gun is a file that implements [`Gun`] and `BuiltIn`, and a line at the end of
//! the list below. A gun in another crate needs only [`Gun`] and [`NamedGun::own`].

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
mod odds;
mod own;
pub(crate) mod pattern;
pub(crate) mod policy;
mod registry;
pub(crate) mod simple;
mod tactician;
pub(crate) mod virtual_guns;
pub(crate) mod votes;

pub(crate) use gun::{BuiltIn, Lesson};
pub use gun::{Gun, Sight};
pub use gunner::Gunner;
pub use movement::Movement;
pub(crate) use movement::Mover;
pub use named::NamedGun;
pub use tactician::{Tactician, lethal_power};

use crate::config::{Config, ConfigError, KeyInfo, Settings};
use crate::duel::Setup;

registry::registry! {
    /// Fires at where the dodger is.
    HeadOn = "head-on": simple::HeadOn,
    /// Supposes that it keeps its velocity.
    Linear = "linear": simple::Linear,
    /// Supposes that it keeps turning as well.
    Circular = "circular": simple::Circular,
    /// Fires anywhere within the escape angle.
    Random = "random": simple::Random,
    /// Fires where the dodger has most often ended up, by its distance and speed.
    GuessFactor = "guess-factor": Box<guess_factor::GuessFactor>,
    /// Finds the dodger's recent moves in its past, and plays what followed forward.
    Pattern = "pattern": Box<super::learning::pattern::Pattern>,
    /// Fires at the densest angle among the nearest past situations.
    Knn = "knn": Box<knn::Knn>,
    /// Learns from its last real shots alone, and expects the dodger to shun where it was hit.
    AntiSurfer = "anti-surfer": Box<anti_surfer::AntiSurfer>,
    /// Scores the eight other fixed guns on every shot, and fires the best.
    VirtualGuns = "virtual-guns": Box<virtual_guns::VirtualGuns>,
    /// One of an endless family of guns, by its seed.
    Generated = "generated": Box<generated::Generated>,
}
