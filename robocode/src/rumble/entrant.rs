//! Sidestep's own players in a rumble: whole robots, and in a challenge also half of one.

use anyhow::{anyhow, ensure};
use sidestep_agents::league::identity_of;
use sidestep_agents::robots::Robot;
use sidestep_agents::seat::{Body, Files, Player, Role, SpecParser, label};
use sidestep_core::duel::games::Script;
use sidestep_core::duel::rules::MAX_POWER;
use sidestep_core::duel::shooters::Tactician;
use sidestep_core::duel::{Belief, Command, Drive, Percept, Power};
use sidestep_core::random::Key;

use super::Scoring;
use crate::agent::Driver;
use crate::{Agent, Robots, own_robot};

/// What plays through the agent's puppet.
#[derive(Clone)]
pub enum Entrant {
    /// A whole robot, or a dodger alone, which never fires.
    Robot(Box<Robot>),
    /// A gun alone, which stands still and fires at full power.
    Gun(Box<Tactician>),
}

impl Entrant {
    /// As [`Robot::decide`].
    pub(super) fn decide(&mut self, percept: &Percept, new_round: Option<Key>) -> Command {
        match self {
            Self::Robot(robot) => robot.decide(percept, new_round),
            Self::Gun(gun) => {
                if let Some(key) = new_round {
                    gun.start_gun(&percept.setup, Power::fixed(MAX_POWER), key);
                }
                gun.gunner.decide(percept, Drive::default())
            }
        }
    }

    /// Where it thinks that the enemy's bullets are.
    pub(super) fn belief(&self, percept: &Percept) -> Option<Belief> {
        match self {
            Self::Robot(robot) => robot.belief(percept),
            Self::Gun(_) => None,
        }
    }
}

impl Agent<Entrant> {
    /// The agents of a list that was cut at every comma: jars, classes in `robots`, and robots of `versus`. A
    /// challenge, which has a `scoring`, also takes guns and dodgers.
    pub fn entrants(
        pieces: &[String],
        robots: &Robots,
        scoring: Option<Scoring>,
    ) -> anyhow::Result<Vec<Self>> {
        // Some names, such as `learned`, fit several roles. The one that the challenge measures comes first.
        let roles: &[Role] = match scoring {
            None => &[Role::Robot],
            Some(Scoring::BulletDamage) => &[Role::Gun, Role::Robot, Role::Body],
            Some(Scoring::MovementChallenge) => &[Role::Body, Role::Robot, Role::Gun],
            Some(_) => &[Role::Robot, Role::Body, Role::Gun],
        };
        let specs = SpecParser::from_here().split_specs(pieces, |text| Self::own(text, roles).is_ok());
        let agent = |text: &String| match robots.named(text)? {
            Some(java) => Ok(Self::of_java(java)),
            None => Self::own(text.trim(), roles),
        };
        specs.iter().map(agent).collect()
    }

    /// The player that `text` names in the first of `roles` that has one.
    fn own(text: &str, roles: &[Role]) -> anyhow::Result<Self> {
        let mut faults = Vec::new();
        for role in roles {
            let agent = match role {
                Role::Robot => Self::whole(text),
                Role::Body => Self::dodger(text).map_err(|fault| anyhow!("as a dodger alone: {fault}")),
                Role::Gun => Self::gun(text).map_err(|fault| anyhow!("as a gun alone: {fault}")),
            };
            match agent {
                Ok(agent) => return Ok(agent),
                Err(fault) => faults.push(fault.to_string()),
            }
        }
        Err(anyhow!(faults.join("\n")))
    }

    fn whole(text: &str) -> anyhow::Result<Self> {
        let (name, spec, robot) =
            own_robot(text).map_err(|error| anyhow!("{error}; or a jar, or java:CLASS"))?;
        ensure!(
            !robot.has_own_radar(),
            "the action of {name} is `direct`, and the bridge to Robocode locks the radar itself; allowed: any other robot"
        );
        Ok(Self { name, identity: identity_of(&spec), driver: Driver::Native(Entrant::Robot(robot.into())) })
    }

    fn dodger(text: &str) -> anyhow::Result<Self> {
        let (name, identity, body) = half::<Body>(text)?;
        ensure!(!body.robot().cheats(), "`{name}` needs to see the bullets, which no real robot can");
        let driver = Driver::Native(Entrant::Robot(body.robot().clone().into()));
        Ok(Self { name, identity: format!("the dodger {identity}"), driver })
    }

    fn gun(text: &str) -> anyhow::Result<Self> {
        let (name, identity, gun) = half::<Tactician>(text)?;
        let driver = Driver::Native(Entrant::Gun(gun.into()));
        Ok(Self { name, identity: format!("the gun {identity}"), driver })
    }
}

/// The name, the identity and the player that `text` stands for.
fn half<P: Player>(text: &str) -> anyhow::Result<(String, String, P)> {
    let mut parser = SpecParser::from_here();
    let resolved = parser.resolve(P::ROLE, text)?;
    let (name, spec) = label(&resolved, Files::Closed);
    let player = P::named(spec, parser.policies()).map_err(anyhow::Error::msg)?;
    Ok((name, identity_of(&label(spec, Files::Closed).0), player))
}
