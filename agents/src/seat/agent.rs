//! Where what a user types becomes an agent. Every command, the server and the real engine ask here.

use std::sync::Arc;

use sidestep_core::weights::Policies;

use super::names::{java_class, label};
use super::{Files, Role, SpecParser};
use crate::policy::{Policy, PolicyError, Shipped};
use crate::{AgentError, GameName, Registry};

/// An agent as its spec describes it.
pub struct ParsedAgent<G: Registry> {
    /// What results call it.
    pub name: String,
    /// Its spec in canonical form, without a label. A robot's has digests in place of paths.
    pub spec: String,
    /// What that stands for.
    pub kind: AgentKind<G>,
}

/// What the spec of an agent stands for.
#[derive(Clone)]
pub enum AgentKind<G: Registry> {
    /// A built-in dodger that has learned nothing yet.
    Handcrafted(G::Handcrafted),
    /// A policy, which is known to fit the game.
    Policy(Arc<Policy>),
    /// The class of a robot that only the real engine can play, and any options after it.
    Java(String),
}

impl SpecParser<'_> {
    /// The agent of `text`: a name, a name with options, the path of a policy, `java:CLASS`, or in `versus`
    /// DODGER+GUN. `LABEL=` before any of these is the name to show.
    pub fn agent<G: Registry>(&mut self, text: &str) -> Result<ParsedAgent<G>, AgentError> {
        // A robot may be an opponent too, so it is resolved as one, and then names no file.
        let (text, files) = if G::NAME == GameName::Versus.name() {
            (self.resolve(Role::Robot, text)?, Files::Closed)
        } else {
            (text.trim().into(), self.files())
        };
        let (name, spec) = label(&text, files);
        let kind = match files {
            Files::In(folder) if Policy::is_path(spec) && java_class(spec).is_none() => {
                AgentKind::policy(&text, Policy::load(&folder.join(spec)))?
            }
            _ => AgentKind::built_in(spec, self.policies())?,
        };
        Ok(ParsedAgent { name, spec: label(spec, Files::Closed).0, kind })
    }

    /// The specs in a list of agents that was cut at every comma.
    pub fn split_agents<G: Registry>(&self, pieces: &[String]) -> Vec<String> {
        self.split_specs(pieces, |text| G::handcrafted(label(text, self.files()).1).is_ok())
    }
}

impl<G: Registry> AgentKind<G> {
    /// What a `spec` with no label stands for, without looking at any file. A robot may be made of `policies`.
    pub fn built_in(spec: &str, policies: &Policies) -> Result<Self, AgentError> {
        if let Some(class) = java_class(spec) {
            return Ok(Self::Java(class.into()));
        }
        if let Some(policy) = Policy::built_in::<G>(spec) {
            return Self::policy(spec, Ok(policy));
        }
        let shipped = G::NAME.parse().into_iter().flat_map(Shipped::names);
        let others = shipped.chain(["or the path of a .safetensors policy"]);
        G::handcrafted_among(spec, policies)
            .map(Self::Handcrafted)
            .map_err(|error| error.also_allowing(others))
    }

    /// A policy that has been read, once it is sure to fit the game. Errors call it `name`.
    pub fn policy(name: &str, read: Result<Policy, PolicyError>) -> Result<Self, AgentError> {
        let fitting = read.and_then(|policy| policy.config::<G>(&G::Config::default()).map(|_| policy));
        let policy = fitting.map_err(|problem| AgentError::Policy { agent: name.into(), problem })?;
        Ok(Self::Policy(policy.into()))
    }
}
