//! Bodies, guns and robots as the values of config keys.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use sidestep_core::config::{List, NamedPlayer, Spec, fault_in};
use sidestep_core::duel::games::Candidate;
use sidestep_core::weights::Policies;

use super::{Files, Role, SpecParser, label};

/// A body, a gun or a robot.
pub trait Player: Clone + Send + Sync + 'static {
    /// Which of those.
    const ROLE: Role;
    /// The names that it takes, in words.
    fn allowed() -> String;
    /// One that has learned nothing yet, or why there is none. `spec` has no label, and no path but the digests of
    /// `policies`.
    fn named(spec: &str, policies: &Policies) -> Result<Self, String>;
}

/// A player as a config has it.
#[derive(Clone)]
pub struct Named<T> {
    /// With its label, options and digests.
    spec: Arc<str>,
    novice: Arc<T>,
    policies: Policies,
}

impl<T: Player> Named<T> {
    /// The built-in players of these `names`.
    pub(crate) fn built_in<const N: usize>(names: [&str; N]) -> List<Self> {
        List::of(names.map(|name| Self::parse(name, &Policies::default()).expect("the names are built in")))
    }

    /// As it starts a battle.
    pub fn novice(&self) -> &T {
        &self.novice
    }

    /// As a game is handed it.
    pub(crate) fn candidate(&self) -> Candidate<'_, T> {
        (&self.spec, &self.novice)
    }
}

impl<T: Player> NamedPlayer for Named<T> {
    const PLURAL: &'static str = "players";
    /// Each is made as the list is read.
    const MOST: usize = 256;

    fn allowed() -> String {
        T::allowed()
    }

    fn parse(text: &str, policies: &Policies) -> Result<Self, String> {
        let mut parser = SpecParser::new(Files::Closed, policies);
        let resolved = parser.resolve(T::ROLE, text).map_err(|error| error.to_string())?;
        let (name, player) = label(&resolved, Files::Closed);
        let novice = T::named(player, parser.policies()).map_err(|fault| fault_in(&name, fault))?;
        let has_label = Spec::split_label(&resolved).0.is_some();
        let spec = if has_label { format!("{name}={}", label(player, Files::Closed).0) } else { name };
        Ok(Self { policies: parser.policies().named_in(&spec), spec: spec.into(), novice: novice.into() })
    }

    fn name(&self) -> String {
        Spec::split_label(&self.spec).0.unwrap_or(&self.spec).into()
    }

    fn collect_policies(&self, policies: &mut Policies) {
        policies.extend(self.policies.iter());
    }
}

impl<T> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.spec)
    }
}

impl<T> PartialEq for Named<T> {
    fn eq(&self, other: &Self) -> bool {
        self.spec == other.spec
    }
}

impl<T> fmt::Debug for Named<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.fmt(formatter)
    }
}
