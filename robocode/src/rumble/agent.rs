//! Who can be ranked in a rumble.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, anyhow, ensure};
use sidestep_agents::Registry;
use sidestep_agents::league::{identity_of, java_class, label};
use sidestep_agents::seat::{Files, Robot, Role};
use sidestep_agents::versus::Versus;

use super::field::{self, Field};
use crate::engine::Engine;
use crate::java::JavaRobot;
use crate::site::{Errand, PUPPETS};
use crate::{Install, RobotFiles, Site};

/// One of our robots, a jar or a Java class.
pub struct Agent {
    /// Its name in results.
    pub name: String,
    /// What it is: its spelling, or a digest of its files.
    pub(super) identity: String,
    pub(super) kind: Kind,
    /// Empty for one of ours.
    pub(super) files: RobotFiles,
    robot: OnceLock<String>,
}

pub(super) enum Kind {
    /// It plays through a puppet.
    Own(Robot),
    /// With the stem of its file's name.
    Jar(String),
    /// With any version.
    Class(String),
}

/// The name, the spelling and the robot that `text` stands for in `versus`.
pub fn own_robot(text: &str) -> anyhow::Result<(String, String, Robot)> {
    let spelt = Role::Robot.spell(text, Files::from_here())?;
    let (name, spelling) = label(&spelt);
    Ok((name, spelling.into(), Versus::handcrafted(&spelt)?))
}

impl Agent {
    /// The agent that `text` names. A class is looked for in `field`, and among the samples of `install`.
    pub fn named(text: &str, field: &Field, install: &Install) -> anyhow::Result<Self> {
        let text = text.trim();
        let (name, player) = label(text);
        let (name, kind, files) = if let Some(robot) = java_class(player) {
            let JavaRobot { class, may_fire } = JavaRobot::parse(robot)?;
            ensure!(may_fire, "`gun` cannot be off for `java:{class}` in a rumble; allowed: on");
            let mut files = field.holders_of(class.split(' ').next().unwrap_or_default())?;
            if files.is_empty() && install.samples.is_dir() {
                files.add_at("sample".as_ref(), &install.samples)?;
            }
            (name, Kind::Class(class), files)
        } else if field::is_jar(player.trim().as_ref()) {
            let path = Path::new(player.trim());
            ensure!(path.is_file(), "cannot read {}: there is no such file", path.display());
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            (if player == text { text.into() } else { name }, Kind::Jar(stem), field::jar_at("agent", path)?)
        } else {
            let (name, identity, robot) =
                own_robot(text).map_err(|error| anyhow!("{error}; or a jar, or java:CLASS"))?;
            ensure!(
                !robot.has_own_radar(),
                "the action of {name} is `direct`, and the bridge to Robocode locks the radar itself; allowed: any other robot"
            );
            let files = RobotFiles::default();
            return Ok(Self {
                name,
                identity: identity_of(&identity),
                kind: Kind::Own(robot),
                files,
                robot: OnceLock::new(),
            });
        };
        let identity = match &kind {
            Kind::Class(class) => format!("java:{class} in {}", files.digest()?),
            _ => files.digest()?,
        };
        Ok(Self { name, identity, kind, files, robot: OnceLock::new() })
    }

    /// The engine's name for it.
    pub(super) fn robot(&self, site: &Site) -> anyhow::Result<&str> {
        if let Some(robot) = self.robot.get() {
            return Ok(robot);
        }
        let robot = match &self.kind {
            Kind::Own(_) => Ok(PUPPETS[0].into()),
            Kind::Jar(stem) => field::robot_of(site, &self.files, stem)?,
            Kind::Class(class) => {
                let engine = Engine::start(site, Errand::Play(&[&self.files]))?;
                engine.single(engine.find(class)?)
            }
        };
        let robot =
            robot.map_err(anyhow::Error::msg).with_context(|| format!("`{}` cannot play", self.name))?;
        Ok(self.robot.get_or_init(|| robot))
    }
}
