//! Who can shoot in the real engine.

use anyhow::ensure;
use sidestep_agents::seat::SpecParser;
use sidestep_core::duel::NamedGun;

use crate::Robots;
use crate::java::JavaRobot;

/// The shooters that each agent meets. With none, they are the config's.
#[derive(Default)]
pub struct Shooters {
    pub(crate) guns: Vec<NamedGun>,
    /// Each with its name. No config can name one.
    pub(crate) robots: Vec<(String, JavaRobot)>,
}

impl Shooters {
    /// The shooters of a list that was cut at every comma: guns as [`NamedGun::named`] reads them,
    /// Java robots, and the names of guns that are `outside`.
    pub fn parse(pieces: &[String], outside: &[String], robots: &Robots) -> anyhow::Result<Self> {
        let mut shooters = Self::default();
        let mut parser = SpecParser::from_here();
        for text in parser.split_specs(pieces, |text| NamedGun::named(text).is_ok()) {
            if outside.contains(&text) {
                shooters.guns.push(NamedGun::outside(&text)?);
            } else if let Some((name, robot)) = robots.named(&text)? {
                ensure!(robot.may_fire, "`gun` cannot be off for the shooter `{name}`; allowed: on");
                if !shooters.identities().contains(&(&name, robot.identity())) {
                    shooters.robots.push((name, robot));
                }
            } else {
                shooters.guns.push(parser.gun(&text)?);
            }
        }
        ensure!(
            pieces.is_empty() || !shooters.is_empty(),
            "`shooter` cannot be an empty list; allowed: guns, jars and java:CLASS"
        );
        shooters.check_names()?;
        Ok(shooters)
    }

    /// The name and the identity of each Java robot.
    pub fn identities(&self) -> Vec<(&str, String)> {
        self.robots.iter().map(|(name, robot)| (name.as_str(), robot.identity())).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.guns.is_empty() && self.robots.is_empty()
    }

    /// The league checks the guns' names against each other.
    fn check_names(&self) -> anyhow::Result<()> {
        let mut taken: Vec<_> = self.guns.iter().map(NamedGun::name).collect();
        for (name, _) in &self.robots {
            ensure!(!taken.contains(name), "two different shooters are named `{name}`");
            taken.push(name.clone());
        }
        Ok(())
    }
}
