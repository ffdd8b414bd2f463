//! What a policy file says about itself.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sidestep_core::Game;
use sidestep_core::config::{Config, Settings};
use sidestep_core::duel::{ActionKind, Gunsight, GunsightKind, direct};

use super::{Activation, Choice, PolicyError};
use crate::GameName;

/// The newest format of policy files.
pub const FORMAT: u64 = RECURRENT_FORMAT;
/// What a policy without memory is written in, so that every release plays it.
pub(super) const MLP_FORMAT: u64 = 1;
/// The first format that holds a GRU.
pub const RECURRENT_FORMAT: u64 = 2;

sidestep_core::names! {
    /// What is done to an observation before the first layer.
    pub enum Normalisation {
        /// Nothing.
        None = "none",
        /// The tensor `observation_mean` is taken off, and the rest divided by `observation_std`.
        Standard = "standard",
    }
}

/// The JSON document under the key `sidestep` of the file's metadata.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    /// The version of the file's layout.
    pub format: u64,
    /// The game that it plays.
    pub game: String,
    /// The config's `observation`, in a game that has a choice of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observation: Option<String>,
    /// The config's `action`, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The config's `gunsight`, for a policy that aims. The default is left out, so that every release plays the file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gunsight: GunsightKind,
    /// The config's `frame_skip`.
    pub frame_skip: serde_json::Number,
    /// What follows each linear layer but the last.
    pub activation: Activation,
    /// What precedes the first.
    #[serde(default)]
    pub normalisation: Normalisation,
    /// Whether it samples, or takes the best action.
    pub choice: Choice,
    /// The names of its inputs. If given, they must be those of the observation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<String>,
    /// Anything about how it was made. Playing ignores it.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub training: Value,
}

fn is_default(gunsight: &GunsightKind) -> bool {
    *gunsight == GunsightKind::default()
}

impl Header {
    /// The header of a ReLU MLP that takes the best action under `config`.
    pub fn new<G: Game>(config: &G::Config) -> Self {
        let settings = config.settings();
        let game = G::policy_game(config);
        let name = |key| {
            settings
                .get(key)
                .and_then(Value::as_str)
                .filter(|_| game != GameName::Gun.name())
                .map(str::to_owned)
        };
        let gunsight = settings.get("gunsight").filter(|_| G::aim_part(config).is_some());
        Self {
            format: MLP_FORMAT,
            game: game.into(),
            observation: name("observation"),
            action: name("action"),
            gunsight: gunsight.and_then(|name| name.as_str()?.parse().ok()).unwrap_or_default(),
            frame_skip: G::schedule(config).frame_skip.into(),
            activation: Activation::Relu,
            normalisation: Normalisation::None,
            choice: Choice::Best,
            fields: G::fields(config).into_iter().map(|field| field.name).collect(),
            training: Value::Null,
        }
    }

    /// The format is read first, as a newer header may hold anything.
    pub(super) fn parse(text: &str) -> Result<Self, PolicyError> {
        let wrong = |error: serde_json::Error| PolicyError::Header(error.to_string());
        let document: Value = serde_json::from_str(text).map_err(wrong)?;
        match document["format"].as_u64() {
            Some(format) if format > FORMAT => Err(PolicyError::Newer(format)),
            Some(1..) => Self::deserialize(document).map_err(wrong),
            _ => Err(PolicyError::Header(format!(
                "`format` is {}; allowed: 1 to {FORMAT}",
                document["format"]
            ))),
        }
    }

    /// The config keys that the policy must be played under.
    pub fn settings<G: Game>(&self) -> Result<Settings, PolicyError> {
        let mut settings = Settings::default().and("frame_skip", self.frame_skip.clone());
        for (key, name) in [("observation", &self.observation), ("action", &self.action)] {
            match name {
                Some(name) => settings.set(key, name.as_str()),
                None if !self.is_for(GameName::Gun.name())
                    && G::Config::keys().iter().any(|known| known.name == key) =>
                {
                    return Err(PolicyError::Header(format!("missing field `{key}`")));
                }
                None => {}
            }
        }
        if self.is_for(GameName::Gun.name()) || self.is_for(GameName::Versus.name()) {
            settings.set("gunsight", self.gunsight.name());
        }
        Ok(settings)
    }

    pub(crate) fn is_for(&self, game: &str) -> bool {
        self.game.trim().eq_ignore_ascii_case(game)
    }

    /// The choices in each part of a discrete action, for a network with so many `outputs`.
    pub(super) fn parts(&self, outputs: usize) -> impl Iterator<Item = usize> + use<> {
        let [aims, powers] = [Gunsight::AIMS, Gunsight::POWERS].map(|count| count as usize);
        let controls = direct::PARTS.map(|choices| choices as usize);
        let parts = if self.acts(ActionKind::Direct) && outputs == controls.iter().sum::<usize>() {
            controls
        } else if self.is_for(GameName::Versus.name()) && outputs > aims + powers {
            [outputs - aims - powers, aims, powers, 0, 0]
        } else if self.is_for(GameName::Gun.name()) && outputs > aims {
            [aims, outputs - aims, 0, 0, 0]
        } else {
            [outputs, 0, 0, 0, 0]
        };
        parts.into_iter().filter(|&choices| choices > 0)
    }

    pub(super) fn is_continuous(&self) -> bool {
        self.acts(ActionKind::Continuous)
    }

    fn acts(&self, kind: ActionKind) -> bool {
        self.action.as_deref().is_some_and(|name| name.trim().eq_ignore_ascii_case(kind.name()))
    }
}
