//! Trains a policy for any game with PPO, in libtorch.
//!
//! A [`TrainPlan`] says what to train and how, and a [`Run`] carries it
//! through its budget and keeps its folder. The algorithm itself is in `ppo/`.

pub mod forecast;

mod auxiliary;
mod config;
mod distribution;
mod environments;
mod folder;
mod gru;
mod hardware;
mod hindsight;
mod inputs;
mod metrics;
mod mlp;
mod network;
mod normaliser;
mod optimiser;
mod plan;
mod ppo;
mod run;
mod shards;
mod tensorboard;
mod test_battles;
mod test_guns;

use std::path::PathBuf;

use sidestep_core::config::ConfigError;

pub use config::{FORMAT, TrainConfig, default_settings};
pub use folder::Folder;
pub use hardware::{DeviceName, Precision};
pub use metrics::Report;
pub use plan::TrainPlan;
pub use ppo::{inherited_settings, init_that_fits};
pub use run::{Progress, Run};

/// Why a run could not start, or could not go on.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum TrainError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("{0}")]
    Plan(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{0} already holds a run; continue it with --resume, or choose another --out")]
    Occupied(PathBuf),
    #[error("another run is training in {0}")]
    Busy(PathBuf),
    #[error("{0} holds no checkpoint to resume; leave out --resume to start a run there")]
    NothingToResume(PathBuf),
    #[error("cannot read the checkpoint {path}: {problem}")]
    Checkpoint { path: PathBuf, problem: String },
    #[error("the format is {0}, and this version reads up to {FORMAT}; upgrade Sidestep")]
    Newer(u64),
    #[error(
        "`{key}` is {was} in the run to resume, not {now}; only its budget, checkpoints and `choice` may change"
    )]
    Changed { key: String, was: String, now: String },
    #[error(
        "libtorch finds no CUDA GPU; use --device cpu. If there is one, the trainer needs CUDA's libraries, \
         which `SIDESTEP_CUDA=1 ./x train --device cuda` fetches and links"
    )]
    NoGpu,
    #[error("the loss turned NaN or infinite after {steps} steps; the last good checkpoint is kept")]
    Diverged { steps: u64 },
    #[error("cannot start from {policy}: {problem}")]
    Init { policy: String, problem: String },
    #[error("in `rival`: {0}")]
    Rival(Box<TrainError>),
    #[error("in `teacher`: {0}")]
    Teacher(String),
    #[error("the file of the teacher {0} has changed since the run began; put the old one back to resume")]
    TeacherChanged(String),
}
