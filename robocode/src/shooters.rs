//! Who can shoot in the real engine.

use anyhow::ensure;
use sidestep_agents::league::{java_class, label};
use sidestep_agents::seat::{Files, Role};
use sidestep_core::config::Spelling;
use sidestep_core::duel::NamedGun;

use crate::java::JavaRobot;

/// The shooters that each agent meets. With none, they are the config's.
#[derive(Default)]
pub struct Shooters {
    pub(crate) guns: Vec<NamedGun>,
    pub(crate) robots: Vec<JavaShooter>,
}

/// A Java robot in the shooter's seat. No config can name one.
#[derive(PartialEq)]
pub(crate) struct JavaShooter {
    pub name: String,
    pub class: String,
}

impl Shooters {
    /// The shooters of a list that was cut at every comma: guns as [`NamedGun::named`] reads them,
    /// `java:CLASS` with any label, and the names of guns that are `outside`.
    pub fn parse(pieces: &[String], outside: &[String]) -> anyhow::Result<Self> {
        let mut shooters = Self::default();
        let list = pieces.join(",");
        let filled =
            Files::from_here().split_list(&list).into_iter().filter(|piece| !piece.trim().is_empty());
        for text in Spelling::split_list(filled, |text| NamedGun::named(text).is_ok()) {
            let (name, player) = label(&text);
            if outside.contains(&text) {
                shooters.guns.push(NamedGun::outside(&text)?);
            } else if let Some(robot) = java_class(player) {
                let JavaRobot { class, may_fire } = JavaRobot::parse(robot)?;
                ensure!(may_fire, "`gun` cannot be off for the shooter `java:{class}`; allowed: on");
                let robot = JavaShooter { name, class };
                if !shooters.robots.contains(&robot) {
                    shooters.robots.push(robot);
                }
            } else {
                shooters.guns.push(NamedGun::named(&Role::Gun.spell(&text, Files::from_here())?)?);
            }
        }
        ensure!(
            pieces.is_empty() || !shooters.is_empty(),
            "`shooter` cannot be an empty list; allowed: guns, and java:CLASS"
        );
        shooters.check_names()?;
        Ok(shooters)
    }

    /// The name and the class of each Java robot.
    pub fn classes(&self) -> Vec<(&str, &str)> {
        self.robots.iter().map(|robot| (robot.name.as_str(), robot.class.as_str())).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.guns.is_empty() && self.robots.is_empty()
    }

    /// The league checks the guns' names against each other.
    fn check_names(&self) -> anyhow::Result<()> {
        let mut taken: Vec<_> = self.guns.iter().map(NamedGun::name).collect();
        for JavaShooter { name, .. } in &self.robots {
            ensure!(!taken.contains(name), "two different shooters are named `{name}`");
            taken.push(name.clone());
        }
        Ok(())
    }
}
