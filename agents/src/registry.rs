//! The dodgers that a game has by name.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sidestep_core::Game;
use sidestep_core::config::{Config, ConfigError, KeyInfo, Settings, Spec, canonical};
use sidestep_core::duel::{Drive, Duel, GunsightKind};
use sidestep_core::random::Key;
use sidestep_core::weights::Policies;

use crate::Privileged;
use crate::policy::PolicyError;
use crate::take::Record;

/// Takes in a game before each turn, with the round's key on its first.
pub type Observe<G> = Box<dyn FnMut(&G, Option<Key>) + Send>;

/// A game that is the duel, and what a drive is as its command.
pub type AsDuel<'a, G> = (&'a Duel, fn(Drive) -> <G as Game>::Command);

/// A game with handcrafted dodgers.
pub trait Registry: Record {
    /// Any one of them. An enum and not a boxed trait, so that a snapshot can hold it.
    type Handcrafted: Privileged<Self> + Clone + Sync + Serialize + DeserializeOwned;

    /// Their names and options.
    fn roster() -> Vec<AgentInfo>;

    /// A fresh dodger by name, with any options after colons: `surfer:flattener=off:waves=1`.
    fn handcrafted(agent: &str) -> Result<Self::Handcrafted, AgentError> {
        Self::handcrafted_among(agent, &Policies::default())
    }

    /// The same in a game whose players may be made of `policies`.
    fn handcrafted_among(agent: &str, policies: &Policies) -> Result<Self::Handcrafted, AgentError>;

    /// What `dodger` would do in the coming turn if its command, as the nearest action, were held
    /// for `frame_skip` turns. Call it on every turn, in place of [`Privileged::play`].
    fn label(
        dodger: &mut Self::Handcrafted,
        game: &Self,
        new_round: Option<Key>,
        _frame_skip: u32,
    ) -> Self::Command {
        dodger.play(game, new_round)
    }

    /// `policy` as one that has an observation of its own, in a game that can make it one.
    fn embody(_policy: &crate::policy::Policy) -> Option<Self::Handcrafted> {
        None
    }

    /// This game as the duel, the one game in which a teacher's observation may differ from its learner's.
    fn as_duel(&self) -> Option<AsDuel<'_, Self>> {
        None
    }

    /// A copy of what the game keeps up on every turn for a policy's observation, for the league to time.
    fn observer(_config: &Self::Config) -> Option<Observe<Self>> {
        None
    }

    /// Refuses a `dodger` whose labels would mean nothing under the config of its `learner`.
    fn can_teach(_dodger: &Self::Handcrafted, _learner: &Self::Config) -> Result<(), AgentError> {
        Ok(())
    }

    /// The policies that `dodger` is made of.
    fn policies_of(_dodger: &Self::Handcrafted) -> Policies {
        Policies::default()
    }

    /// About the most bytes that `dodger` keeps.
    fn dodger_footprint(_dodger: &Self::Handcrafted) -> usize {
        USUAL_FOOTPRINT
    }
}

/// That of a surfer, whose memories are most of it.
pub(crate) const USUAL_FOOTPRINT: usize = 256 << 10;

/// One dodger of a registry.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AgentInfo {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// Its options.
    pub options: Vec<KeyInfo>,
    /// Whether it keeps what it has learned from round to round.
    #[serde(skip)]
    pub adapts: bool,
}

/// Why there is no such dodger.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum AgentError {
    #[error(transparent)]
    Gun(ConfigError),
    #[error("{agent}: {problem}")]
    Policy { agent: String, problem: PolicyError },
    #[error("unknown agent `{name}`; allowed: {}", allowed.join(", "))]
    Unknown { name: String, allowed: Vec<&'static str> },
    #[error("in the options of `{name}`: {problem}")]
    Option { name: String, problem: ConfigError },
    #[error("`java:{class}` needs the real engine; play it with `sidestep robocode`")]
    Java { class: String },
    #[error("the teacher's `gunsight` is {teacher}, and its learner's is {learner}; allowed: the same")]
    Gunsight { teacher: GunsightKind, learner: GunsightKind },
    #[error("{0}")]
    Robot(String),
}

impl AgentError {
    /// This error, with `others` among the names that it lists as allowed.
    pub(crate) fn also_allowing(mut self, others: impl IntoIterator<Item = &'static str>) -> Self {
        if let Self::Unknown { allowed, .. } = &mut self {
            allowed.extend(others);
        }
        self
    }
}

/// The agent that `make` gives for the name and the options in `spec`. It gives `None` for an unknown name.
pub(crate) fn look_up<G: Registry>(
    spec: &str,
    make: impl FnOnce(&str, Settings) -> Option<Result<G::Handcrafted, ConfigError>>,
) -> Result<G::Handcrafted, AgentError> {
    let name = canonical(spec.split([':', ',']).next().unwrap_or_default(), '-');
    let bad_option = |problem| AgentError::Option { name: name.clone(), problem };
    match make(&name, spec.parse::<Spec>().map_err(bad_option)?.options) {
        Some(dodger) => dodger.map_err(bad_option),
        None => {
            Err(AgentError::Unknown { name, allowed: G::roster().iter().map(|agent| agent.name).collect() })
        }
    }
}

/// What a registry knows of each of its dodgers.
pub(crate) trait FromOptions: Sized {
    /// `()` if it has none.
    type Options: Config;
    /// Whether it keeps what it has learned from round to round, so that a new seed makes it forget.
    const ADAPTS: bool = true;

    fn new(options: Self::Options) -> Self;
}

pub(crate) fn info<D: FromOptions>(name: &'static str, about: &'static str) -> AgentInfo {
    AgentInfo { name, about: about.trim(), options: D::Options::keys(), adapts: D::ADAPTS }
}

pub(crate) fn boxed<D: FromOptions>(options: &Settings) -> Result<Box<D>, ConfigError> {
    Config::from_settings(options).map(|options| Box::new(D::new(options)))
}

/// Declares the enum of a game's dodgers and implements [`Registry`] with it. Each is a [`FromOptions`],
/// and `Box` of each is a [`Privileged`].
macro_rules! registry {
    ($game:ty, $($(#[doc = $about:literal])+ $variant:ident = $name:literal: $dodger:ty,)+ $(; $($own:item)+)?) => {
        /// Any one of this game's handcrafted dodgers.
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        pub enum Handcrafted {
            $($(#[doc = $about])+ $variant(Box<$dodger>)),+
        }

        impl $crate::Privileged<$game> for Handcrafted {
            fn play(
                &mut self,
                game: &$game,
                new_round: Option<sidestep_core::random::Key>,
            ) -> <$game as sidestep_core::Game>::Command {
                match self { $(Self::$variant(dodger) => dodger.play(game, new_round)),+ }
            }

            fn belief(&self, game: &$game) -> Option<<$game as sidestep_core::Game>::Belief> {
                match self { $(Self::$variant(dodger) => $crate::Privileged::belief(dodger, game)),+ }
            }
        }

        impl $crate::Registry for $game {
            type Handcrafted = Handcrafted;

            $($($own)+)?

            fn roster() -> Vec<$crate::AgentInfo> {
                vec![$($crate::registry::info::<$dodger>($name, concat!($($about),+))),+]
            }

            fn handcrafted_among(spec: &str, _: &sidestep_core::weights::Policies) -> Result<Handcrafted, $crate::AgentError> {
                $crate::registry::look_up::<Self>(spec, |name, options| match name {
                    $($name => Some($crate::registry::boxed(&options).map(Handcrafted::$variant)),)+
                    _ => None,
                })
            }
        }
    };
}

pub(crate) use registry;
