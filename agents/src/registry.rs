//! The dodgers that a game has by name.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sidestep_core::Game;
use sidestep_core::config::{ConfigError, KeyInfo, Settings, Spec, canonical};
use sidestep_core::duel::{Drive, Duel};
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

    /// A fresh dodger, if `name` is registered.
    #[doc(hidden)]
    fn recruit(name: &str, options: &Settings) -> Option<Result<Self::Handcrafted, ConfigError>>;

    /// A fresh dodger by name, with any options after colons: `surfer:flattener=off:waves=1`.
    fn handcrafted(agent: &str) -> Result<Self::Handcrafted, AgentError> {
        Self::handcrafted_among(agent, &Policies::default())
    }

    /// The same in a game whose players may be made of `policies`.
    fn handcrafted_among(agent: &str, _policies: &Policies) -> Result<Self::Handcrafted, AgentError> {
        let name = canonical(agent.split([':', ',']).next().unwrap_or_default(), '-');
        let bad_option = |problem| AgentError::Option { name: name.clone(), problem };
        let options = agent.parse::<Spec>().map_err(bad_option)?.options;
        match Self::recruit(&name, &options) {
            Some(dodger) => dodger.map_err(bad_option),
            None => Err(AgentError::Unknown {
                name,
                allowed: Self::roster().iter().map(|agent| agent.name).collect(),
            }),
        }
    }

    /// What `dodger` would do in the coming turn if its command, as the nearest action, were held
    /// for `frame_skip` turns. Call it on every turn, in place of [`Privileged::play`].
    fn advise(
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

    /// Refuses a `dodger` whose advice would mean nothing under the config keys of its `pupil`.
    fn can_teach(_dodger: &Self::Handcrafted, _pupil: &Settings) -> Result<(), AgentError> {
        Ok(())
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
    #[error("{0}")]
    Robot(String),
}

/// How a registry makes one of its dodgers.
pub(crate) trait FromOptions: Sized {
    /// `()` if it has none.
    type Options: sidestep_core::config::Config;

    fn new(options: Self::Options) -> Self;
}

/// Declares the enum of a game's dodgers and implements [`Registry`] with it. Each is a [`FromOptions`],
/// and `Box` of each is a [`Privileged`].
macro_rules! registry {
    ($game:ty, $($(#[doc = $about:literal])+ $variant:ident = $name:literal: $dodger:ty,)+ $(; $($own:item)+)?) => {
        /// Any one of this game's handcrafted dodgers.
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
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
                use sidestep_core::config::Config;
                vec![$($crate::AgentInfo {
                    name: $name,
                    about: concat!($($about),+).trim(),
                    options: <<$dodger as $crate::registry::FromOptions>::Options>::keys(),
                }),+]
            }

            fn recruit(
                name: &str,
                options: &sidestep_core::config::Settings,
            ) -> Option<Result<Handcrafted, sidestep_core::config::ConfigError>> {
                use sidestep_core::config::Config;
                match name {
                    $($name => Some(Config::from_settings(options).map(|options| {
                        Handcrafted::$variant(Box::new(<$dodger as $crate::registry::FromOptions>::new(options)))
                    })),)+
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use registry;
