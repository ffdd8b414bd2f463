//! Where what a user types becomes an agent. Every command, the server and the real engine ask here.

use std::path::Path;
use std::sync::Arc;

use sidestep_core::Game;
use sidestep_core::config::{Spec, canonical};
use sidestep_core::weights::Policies;

use super::{LeagueError, digest, identity_of};
use crate::policy::{FIRST, LEARNED, Policy};
use crate::seat::{Files, Role, SpecParser};
use crate::versus::Versus;
use crate::{AgentError, Registry};

/// What the name of an agent stands for.
#[derive(Clone)]
pub enum AgentKind<G: Registry> {
    /// A built-in dodger that has learned nothing yet.
    Handcrafted(G::Handcrafted),
    /// A policy, which is known to fit the game.
    Policy(Arc<Policy>),
    /// The class of a robot that only the real engine can play, and any options after it.
    Java(String),
}

impl<G: Registry> AgentKind<G> {
    /// The name to show for `text`, and what it stands for: a name, a name with options, the path of
    /// a policy, or `java:CLASS`. `LABEL=` before any of these is the name to show.
    pub fn parse(text: &str) -> Result<(String, Self), LeagueError> {
        Self::parse_with(text, &mut SpecParser::from_here())
    }

    pub(super) fn parse_with(text: &str, parser: &mut SpecParser<'_>) -> Result<(String, Self), LeagueError> {
        if G::NAME == Versus::NAME {
            let resolved = parser.resolve(Role::Robot, text)?;
            let (name, robot) = label_of_name(&resolved);
            return Ok((name, Self::built_in_among(robot, parser.policies())?));
        }
        let (name, agent) = label(text.trim());
        let kind = match Policy::named::<G>(agent).filter(|_| java_class(agent).is_none()) {
            Some(policy) => Self::policy(text.trim(), policy)?,
            None => Self::built_in(agent)?,
        };
        Ok((name, kind))
    }

    /// The same without looking at any file, as a server must.
    pub fn parse_built_in(text: &str) -> Result<(String, Self), LeagueError> {
        let (name, agent) = label_of_name(text.trim());
        Ok((name, Self::built_in(agent)?))
    }

    /// What the agent that was typed as `text` is. See [`Leaderboard::identify`](super::Leaderboard::identify).
    pub fn identity(&self, text: &str) -> String {
        match self {
            Self::Policy(policy) => digest(&policy.to_bytes()),
            _ => identity_of(&label_of_name(Spec::split_label(text).1).0),
        }
    }

    /// What a name with no label stands for, without looking at any file.
    pub fn built_in(name: &str) -> Result<Self, LeagueError> {
        Self::built_in_among(name, &Policies::default())
    }

    /// The same for a robot that may be made of `policies`.
    pub fn built_in_among(name: &str, policies: &Policies) -> Result<Self, LeagueError> {
        if let Some(class) = java_class(name) {
            return Ok(Self::Java(class.into()));
        }
        if let Some(policy) = Policy::built_in::<G>(name) {
            return Self::policy(name, Ok(policy));
        }
        let dodger = G::handcrafted_among(name, policies).map_err(|mut error| {
            if let AgentError::Unknown { allowed, .. } = &mut error {
                allowed.extend([LEARNED, FIRST, "or the path of a .safetensors policy"]);
            }
            error
        });
        Ok(Self::Handcrafted(dodger?))
    }

    /// A policy that has been read, once it is sure to fit the game. Errors call it `name`.
    pub fn policy(name: &str, read: Result<Policy, crate::policy::PolicyError>) -> Result<Self, LeagueError> {
        let fitting = read.and_then(|policy| policy.config::<G>(&G::Config::default()).map(|_| policy));
        let policy = fitting.map_err(|problem| LeagueError::Policy { agent: name.into(), problem })?;
        Ok(Self::Policy(policy.into()))
    }

    /// The agents of a list that was cut at every comma, though one may also stand between two
    /// options, or within a path.
    pub fn split_list(pieces: &[String]) -> Vec<String> {
        let list = pieces.join(",");
        let filled =
            Files::from_here().split_list(&list).into_iter().filter(|piece| !piece.trim().is_empty());
        Spec::split_list(filled, |text| G::handcrafted(label(text).1).is_ok())
    }
}

/// The class that `name` gives, and any options after it, if it has the form `java:CLASS`.
pub fn java_class(name: &str) -> Option<&str> {
    let (prefix, class) = name.split_once(':')?;
    prefix.trim().eq_ignore_ascii_case("java").then_some(class.trim())
}

/// Splits `text` into the name to show and the agent.
pub fn label(text: &str) -> (String, &str) {
    if Path::new(text).is_file() { (text.into(), text) } else { label_of_name(text) }
}

/// The same for a `text` that is not itself the path of a file.
pub(crate) fn label_of_name(text: &str) -> (String, &str) {
    let name = match (Spec::split_label(text), java_class(text), text.split_once(':')) {
        ((Some(label), agent), ..) => return (label.into(), agent),
        (_, Some(robot), _) => match robot.split_once(':') {
            Some((class, options)) => format!("java:{}:{}", class.trim(), options.to_lowercase()),
            None => format!("java:{robot}"),
        },
        (_, _, Some((name, options))) => format!("{}:{}", canonical(name, '-'), options.to_lowercase()),
        _ => canonical(text, '-'),
    };
    (name, text)
}
