//! Who can be ranked in a rumble.

use anyhow::{anyhow, ensure};
use sidestep_agents::Registry;
use sidestep_agents::league::{identity_of, label};
use sidestep_agents::seat::{Files, Robot, Role};
use sidestep_agents::versus::Versus;

use crate::Robots;
use crate::java::JavaRobot;

/// One of our robots, or a Java robot.
pub struct Agent {
    /// Its name in results.
    pub name: String,
    /// What it is: its spec, or its class and a digest of its code.
    pub(super) identity: String,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    /// It plays through a puppet.
    Own(Robot),
    Java(JavaRobot),
}

/// The name, the spelling and the robot that `text` stands for in `versus`.
pub fn own_robot(text: &str) -> anyhow::Result<(String, String, Robot)> {
    let spelt = Role::Robot.spell(text, Files::from_here())?;
    let (name, spelling) = label(&spelt);
    Ok((name, spelling.into(), Versus::handcrafted(&spelt)?))
}

impl Agent {
    /// The agent that `text` names. A class is looked for in `robots`.
    pub fn named(text: &str, robots: &Robots) -> anyhow::Result<Self> {
        if let Some((name, robot)) = JavaRobot::named(text, robots)? {
            return Ok(Self { name, identity: robot.identity(), kind: Kind::Java(robot) });
        }
        let (name, identity, robot) =
            own_robot(text.trim()).map_err(|error| anyhow!("{error}; or a jar, or java:CLASS"))?;
        ensure!(
            !robot.has_own_radar(),
            "the action of {name} is `direct`, and the bridge to Robocode locks the radar itself; allowed: any other robot"
        );
        Ok(Self { name, identity: identity_of(&identity), kind: Kind::Own(robot) })
    }

    pub(super) fn java(&self) -> Option<&JavaRobot> {
        if let Kind::Java(robot) = &self.kind { Some(robot) } else { None }
    }
}
