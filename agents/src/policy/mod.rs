//! Learned players: their file, and playing them without libtorch.
//!
//! ```no_run
//! use sidestep_agents::policy::{Policy, PolicyRunner};
//! use sidestep_core::duel::{Duel, DuelConfig};
//! use sidestep_core::random::Purpose;
//! use sidestep_core::{Env, Game};
//!
//! let policy = Policy::load("runs/duel/policy.safetensors".as_ref())?;
//! let config = policy.config::<Duel>(&DuelConfig::default())?;
//! let mut env = Env::<Duel>::new(&config, 1);
//! let mut runner = PolicyRunner::new(policy.into(), 1);
//! runner.start_round(0, env.key().stream(Purpose::Agent));
//! while env.end().is_none() {
//!     runner.act([0], |_, observation| env.game().observe(observation));
//!     env.step(&config, |game| game.command(runner.action(0)), &mut ());
//! }
//! # Ok::<(), sidestep_agents::policy::PolicyError>(())
//! ```

pub mod choice;
pub(crate) mod file;
mod gru;
mod header;
mod layer;
mod network;
mod runner;
mod shelf;
mod shipped;
mod tensors;

use std::path::Path;

use ndarray::Array1;
use sidestep_core::config::{Config, ConfigError};
use sidestep_core::duel::Gunsight;
use sidestep_core::lanes::Real;
use sidestep_core::random::Stream;
use sidestep_core::{Action, ActionSpace, Game};

use crate::GameName;

pub use choice::Choice;
pub use gru::GATES;
pub use header::{FORMAT, Header, Normalisation, RECURRENT_FORMAT};
pub(crate) use layer::Layer;
pub use network::{Activation, Network, Scaling};
pub use runner::{PolicyRunner, PolicyState};
pub use shelf::Shelf;
pub use shipped::LEARNED;
pub(crate) use shipped::Shipped;
pub use tensors::{gru_names, layer_names};

/// The logits of a gun that only aims, and of one that chooses its power too.
const GUN_OUTPUTS: [u32; 2] = [Gunsight::AIMS, Gunsight::AIMS + Gunsight::POWERS];

/// A network, with all that it takes to play it.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    header: Header,
    network: Network,
    /// For a continuous action that is sampled: the logarithm of each axis's deviation.
    log_std: Option<Array1<f32>>,
}

/// Why a policy cannot be played.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum PolicyError {
    #[error("cannot read the policy: {0}")]
    Unreadable(std::io::Error),
    #[error("the policy is damaged, or no safetensors file ({0})")]
    Damaged(String),
    #[error("the policy's header is wrong: {0}")]
    Header(String),
    #[error("the policy's format is {0}, and this version reads up to {FORMAT}; upgrade Sidestep")]
    Newer(u64),
    #[error("the policy's tensor `{name}` {problem}")]
    Tensor { name: String, problem: String },
    #[error("the policy is for the game `{policy}`, not `{game}`")]
    Game { policy: String, game: &'static str },
    #[error("in the policy's header: {0}")]
    Config(ConfigError),
    #[error("the policy takes {takes} floats, but its observation has {has}; was it made for another?")]
    Inputs { takes: usize, has: usize },
    #[error("the policy was made for another observation: its field {index} is `{policy}`, not `{game}`")]
    Field { index: usize, policy: String, game: String },
    #[error("the policy gives {gives} numbers, but its action needs {needs}; was it made for another?")]
    Outputs { gives: usize, needs: usize },
    #[error("the policy samples a continuous action, but has no tensor `log_std`")]
    NoDeviation,
}

impl Policy {
    /// Reads a `.safetensors` file.
    pub fn load(path: &Path) -> Result<Self, PolicyError> {
        Self::from_bytes(&file::read(path).map_err(PolicyError::Unreadable)?)
    }

    /// The policy of an agent as users name it: `learned`, or a path that ends in `.safetensors`.
    /// `None` for any other name.
    pub fn named<G: Game>(agent: &str) -> Option<Result<Self, PolicyError>> {
        let file = || Self::is_path(agent).then(|| Self::load(agent.trim().as_ref()));
        Self::built_in::<G>(agent).map(Ok).or_else(file)
    }

    /// Whether `agent` is meant as the path of a policy.
    pub(crate) fn is_path(agent: &str) -> bool {
        Path::new(agent.trim()).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("safetensors"))
    }

    /// What it was made for.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its network.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The floats of its observation.
    pub fn inputs(&self) -> usize {
        self.network.inputs()
    }

    /// `base`, with this policy's own observation, action and frame skip, once it is sure to fit them.
    pub fn config<G: Game>(&self, base: &G::Config) -> Result<G::Config, PolicyError> {
        let game = G::policy_game(base);
        if !self.header.is_for(game) {
            return Err(PolicyError::Game { policy: self.header.game.clone(), game });
        }
        let config = base.with(&self.header.settings::<G>()?).map_err(PolicyError::Config)?;

        let fields = G::fields(&config);
        if fields.len() != self.inputs() {
            return Err(PolicyError::Inputs { takes: self.inputs(), has: fields.len() });
        }
        let mut names = self.header.fields.iter().zip(fields).enumerate();
        if let Some((index, (policy, field))) = names.find(|(_, (name, field))| **name != field.name) {
            return Err(PolicyError::Field { index, policy: policy.clone(), game: field.name });
        }

        let space = G::action_space(&config);
        let (gives, needs) = (self.network.outputs(), outputs::<G>(&config));
        // A gun plays under any `power`, whether or not it chooses one.
        let is_gun = game == GameName::Gun.name() && GUN_OUTPUTS.contains(&(gives as u32));
        if gives != needs && !is_gun {
            return Err(PolicyError::Outputs { gives, needs });
        }
        match (space, &self.log_std) {
            (ActionSpace::Continuous, None) if self.header.choice == Choice::Sample => {
                Err(PolicyError::NoDeviation)
            }
            (ActionSpace::Discrete(_), Some(_)) => Err(PolicyError::Tensor {
                name: "log_std".into(),
                problem: "needs a continuous action".into(),
            }),
            _ => Ok(config),
        }
    }

    /// The action for one observation under [`config`](Self::config). It has the same bits on any
    /// CPU. `rng` should be the round's `Purpose::Agent` stream, and is left alone unless the
    /// policy samples.
    ///
    /// A policy with a [memory](Network::memory) answers as in a battle's first step. A [`PolicyRunner`]
    /// carries that memory from step to step.
    pub fn act(&self, observation: &[f32], rng: &mut Stream) -> Action {
        self.choose(&mut self.network.forward(observation), rng)
    }

    /// The same, with the `memory` of [`Network::step`].
    pub(crate) fn step(&self, observation: &[f32], memory: &mut [f32], rng: &mut Stream) -> Action {
        self.choose(&mut self.network.step(observation, memory), rng)
    }

    /// The action for the network's `outputs`, which may be overwritten.
    fn choose(&self, outputs: &mut [f32], rng: &mut Stream) -> Action {
        match (self.header.choice, self.header.is_continuous()) {
            (how, false) => {
                Action::Discrete(choice::of_parts(how, self.header.parts(outputs.len()), outputs, rng))
            }
            (choice, true) => Action::Continuous(std::array::from_fn(|axis| {
                let log_std = self.log_std.as_ref().filter(|_| choice == Choice::Sample);
                let noise = log_std.map_or(0.0, |log_std| choice::noise(log_std[axis], rng));
                f64::from(outputs[axis] + noise).limited(1.0) as f32
            })),
        }
    }
}

/// How many numbers a network gives for an action under `config`.
pub fn outputs<G: Game>(config: &G::Config) -> usize {
    match (G::action_space(config), G::action_parts(config).iter().sum::<u32>()) {
        (ActionSpace::Discrete(count), 0) | (ActionSpace::Discrete(_), count) => count as usize,
        (ActionSpace::Continuous, _) => Action::AXES,
    }
}
