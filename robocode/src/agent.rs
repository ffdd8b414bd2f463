//! Who is ranked in the real engine: a dodger in a league, or a whole robot in a rumble.

use anyhow::{Context, bail, ensure};
use sidestep_agents::AgentError;
use sidestep_agents::league::{Fixture, OWN};
use sidestep_agents::robots::Robot;
use sidestep_agents::seat::{AgentKind, ParsedAgent, Player, SpecParser};
use sidestep_agents::versus::Versus;
use sidestep_core::config::Settings;
use sidestep_core::duel::{Duel, ObservationKind};

use crate::Robots;
use crate::java::JavaRobot;

/// A Java robot, or a player `P` of Sidestep's, and its name in the result.
pub struct Agent<P> {
    /// The name.
    pub name: String,
    /// What it is: its spec, the digest of its weights, or its class and the digest of its code.
    pub identity: String,
    pub(crate) driver: Driver<P>,
}

/// What gives an agent's commands.
pub(crate) enum Driver<P> {
    Java(JavaRobot),
    /// It plays through a puppet.
    Native(P),
    /// A policy that the calling program plays over standard input and output.
    Outside,
}

/// An agent of a league.
pub type Dodger = Agent<AgentKind<Duel>>;

/// The name, the spec and the robot that `text` stands for in `versus`.
pub fn own_robot(text: &str) -> anyhow::Result<(String, String, Robot)> {
    match SpecParser::from_here().agent::<Versus>(text)? {
        ParsedAgent { name, spec, kind: AgentKind::Handcrafted(robot) } => Ok((name, spec, robot)),
        ParsedAgent { name, .. } => {
            bail!("`{name}` is none of Sidestep's robots; allowed: {}", Robot::allowed())
        }
    }
}

impl<P> Agent<P> {
    pub(crate) fn of_java((name, robot): (String, JavaRobot)) -> Self {
        Self { name, identity: robot.identity(), driver: Driver::Java(robot) }
    }

    pub(crate) fn java(&self) -> Option<&JavaRobot> {
        if let Driver::Java(robot) = &self.driver { Some(robot) } else { None }
    }

    pub(crate) fn native(&self) -> Option<&P> {
        if let Driver::Native(player) = &self.driver { Some(player) } else { None }
    }

    /// Whether the engine is to let it fire.
    pub(crate) fn may_fire(&self) -> bool {
        self.java().is_none_or(|robot| robot.may_fire)
    }
}

impl Dodger {
    /// The agent that `text` names: a jar, a class in `robots`, or what [`SpecParser::agent`] reads.
    pub fn named(text: &str, robots: &Robots) -> anyhow::Result<Self> {
        if let Some(java) = robots.named(text)? {
            return Ok(Self::of_java(java));
        }
        let agent = SpecParser::from_here().agent(text).map_err(|mut error| {
            if let AgentError::Unknown { allowed, .. } = &mut error {
                allowed.insert(allowed.len() - 1, "a jar, java:CLASS");
            }
            error
        })?;
        Ok(Self { identity: agent.identity(), name: agent.name, driver: Driver::Native(agent.kind) })
    }

    /// A policy that the calling program plays over standard input and output.
    pub fn outside(name: &str) -> Self {
        Self { name: name.into(), identity: OWN.into(), driver: Driver::Outside }
    }

    /// Whether it is a dodger that needs to see the bullets.
    pub fn cheats(&self) -> bool {
        matches!(self.native(), Some(AgentKind::Handcrafted(dodger)) if Robot::from(dodger.clone()).cheats())
    }

    /// `fixture` under this agent's own observation, action and frame skip.
    pub(crate) fn adapt(&self, fixture: &Fixture<Duel>) -> anyhow::Result<Fixture<Duel>> {
        let name = &self.name;
        let (fixture, observes) = match &self.driver {
            Driver::Native(AgentKind::Policy(policy)) => {
                let config = policy.config::<Duel>(&fixture.config).with_context(|| name.clone())?;
                (Fixture { config, ..fixture.clone() }, true)
            }
            Driver::Outside => (fixture.clone(), true),
            _ => (fixture.under(&Settings::default().and("frame_skip", 1))?, false),
        };
        let cheats = self.cheats() || (observes && fixture.config.observation == ObservationKind::Oracle);
        ensure!(!cheats, "`{name}` needs to see the bullets, which no real robot can; play it with `eval`");
        Ok(fixture)
    }
}
