//! Who can dodge in the real engine.

use anyhow::{Context, ensure};
use sidestep_agents::AgentError;
use sidestep_agents::league::{AgentKind, Fixture, LeagueError};
use sidestep_core::config::Settings;
use sidestep_core::duel::{Duel, ObservationKind};

use crate::Robots;
use crate::java::JavaRobot;

/// An agent, and its name on the leaderboard.
pub struct Agent {
    /// The name.
    pub name: String,
    /// What it is, unless the name says so.
    pub identity: Option<String>,
    /// None is outside.
    pub(crate) kind: Option<AgentKind<Duel>>,
    /// Its code, if it is a Java robot.
    pub(crate) robot: Option<JavaRobot>,
}

impl Agent {
    /// The agent that `text` names: a jar, a class in `robots`, or what [`AgentKind::parse`] reads.
    pub fn named(text: &str, robots: &Robots) -> anyhow::Result<Self> {
        if let Some((name, robot)) = JavaRobot::named(text, robots)? {
            let kind = Some(AgentKind::Java(robot.class.clone()));
            return Ok(Self { name, identity: Some(robot.identity()), kind, robot: Some(robot) });
        }
        let (name, kind) = AgentKind::parse(text).map_err(|mut error| {
            if let LeagueError::Agent(AgentError::Unknown { allowed, .. }) = &mut error {
                allowed.insert(allowed.len() - 1, "a jar, java:CLASS");
            }
            error
        })?;
        Ok(Self { identity: Some(kind.identity(text)), name, kind: Some(kind), robot: None })
    }

    /// A policy that the calling program plays over standard input and output.
    pub fn outside(name: &str) -> Self {
        Self { name: name.into(), identity: None, kind: None, robot: None }
    }

    /// Whether it is a dodger that needs to see the bullets.
    pub fn cheats(&self) -> bool {
        matches!(&self.kind, Some(AgentKind::Handcrafted(dodger)) if dodger.clone().honest().is_none())
    }

    /// `fixture` under this agent's own observation, action and frame skip.
    pub(crate) fn adapt(&self, fixture: &Fixture<Duel>) -> anyhow::Result<Fixture<Duel>> {
        let name = &self.name;
        let fixture = match &self.kind {
            Some(AgentKind::Policy(policy)) => {
                let config = policy.config::<Duel>(&fixture.config).with_context(|| name.clone())?;
                Fixture { config, ..fixture.clone() }
            }
            Some(_) => fixture.under(&Settings::default().and("frame_skip", 1))?,
            None => fixture.clone(),
        };
        let observes = matches!(self.kind, None | Some(AgentKind::Policy(_)));
        let cheats = self.cheats() || (observes && fixture.config.observation == ObservationKind::Oracle);
        ensure!(!cheats, "`{name}` needs to see the bullets, which no real robot can; play it with `eval`");
        Ok(fixture)
    }
}
