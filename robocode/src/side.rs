//! Who can play in the real engine.

use anyhow::{Context, ensure};
use sidestep_agents::duel::Handcrafted;
use sidestep_agents::league::{Fixture, label};
use sidestep_agents::policy::{LEARNED, Policy};
use sidestep_agents::{AgentError, Dodger, Registry};
use sidestep_core::config::Settings;
use sidestep_core::duel::{Duel, DuelConfig, ObservationKind};
use sidestep_core::random::Key;

use crate::learned::Learned;

/// An agent, and its name on the leaderboard.
pub struct Agent {
    /// The name.
    pub name: String,
    kind: Kind,
}

enum Kind {
    Handcrafted(Handcrafted),
    Learned(Box<Policy>),
    Java(String),
}

/// The class that `name` gives, if it has the form `java:CLASS`.
pub fn java_class(name: &str) -> Option<&str> {
    let (prefix, class) = name.split_once(':')?;
    prefix.trim().eq_ignore_ascii_case("java").then_some(class.trim())
}

impl Agent {
    /// The agent that `text` names, as for `eval`, or as `java:CLASS`.
    pub fn named(text: &str) -> anyhow::Result<Self> {
        let (mut name, agent) = label(text.trim());
        let kind = if let Some(class) = java_class(agent) {
            if java_class(text).is_some() {
                name = format!("java:{class}");
            }
            Kind::Java(class.into())
        } else if let Some(policy) = Policy::named::<Duel>(agent) {
            Kind::Learned(policy.with_context(|| agent.to_owned())?.into())
        } else {
            Kind::Handcrafted(Duel::handcrafted(agent).map_err(|mut error| {
                if let AgentError::Unknown { allowed, .. } = &mut error {
                    allowed.extend([LEARNED, "the path of a .safetensors policy", "java:CLASS"]);
                }
                error
            })?)
        };
        Ok(Self { name, kind })
    }

    /// Whether it needs to see the bullets.
    pub fn cheats(&self) -> bool {
        matches!(&self.kind, Kind::Handcrafted(dodger) if dodger.clone().honest().is_none())
    }

    /// Its class, if it is a Java robot.
    pub fn class(&self) -> Option<&str> {
        if let Kind::Java(class) = &self.kind { Some(class) } else { None }
    }

    /// `fixture` under this agent's own observation, action and frame skip.
    pub(crate) fn adapt(&self, fixture: &Fixture<Duel>) -> anyhow::Result<Fixture<Duel>> {
        let (fixture, cheats) = match &self.kind {
            Kind::Learned(policy) => {
                let config = policy.config::<Duel>(&fixture.config).with_context(|| self.name.clone())?;
                let cheats = config.observation == ObservationKind::Oracle;
                (Fixture { config, ..fixture.clone() }, cheats)
            }
            _ => (fixture.under(&Settings::default().and("frame_skip", 1))?, self.cheats()),
        };
        ensure!(
            !cheats,
            "`{}` needs to see the bullets, which no real robot can; play it with `eval`",
            self.name
        );
        Ok(fixture)
    }

    /// A dodger that has learned nothing yet, unless this is a Java robot.
    pub(crate) fn dodger<'a>(
        &'a self,
        config: &'a DuelConfig,
        battle: Key,
    ) -> Option<Box<dyn Dodger<Duel> + 'a>> {
        match &self.kind {
            Kind::Handcrafted(dodger) => dodger.clone().honest().map(|dodger| dodger as _),
            Kind::Learned(policy) => Some(Box::new(Learned::new(policy, config, battle))),
            Kind::Java(_) => None,
        }
    }
}
