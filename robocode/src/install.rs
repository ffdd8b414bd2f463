//! Where Robocode is.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde::Serialize;
use sidestep_agents::store;

const DEBIAN_HOME: &str = "/usr/share/games/robocode";
/// Debian keeps the jars apart from the rest.
const DEBIAN_JAR: &str = "/usr/share/java/robocode.jar";

/// An installed Robocode, which is only ever read.
pub struct Install {
    /// The engine's API.
    pub jar: PathBuf,
    /// The class path that the install's own start script gives Java.
    pub class_path: PathBuf,
    /// The folder of the package `sample`.
    pub robots: PathBuf,
}

impl Install {
    /// The one in `home`, or else Debian's.
    pub fn find(home: Option<&Path>) -> anyhow::Result<Self> {
        let home = std::path::absolute(home.unwrap_or(DEBIAN_HOME.as_ref()))?;
        let is_debians = home == Path::new(DEBIAN_HOME);
        let jar = if is_debians { DEBIAN_JAR.into() } else { home.join("libs/robocode.jar") };
        ensure!(
            jar.is_file(),
            "Robocode was not found: there is no {}. Install it with `apt install robocode`, or name the \
             folder that holds libs/robocode.jar with --robocode-home",
            jar.display()
        );
        // Upstream's API jar finds the others only from its own folder, or if its path lacks "build".
        let class_path = if is_debians { jar.clone() } else { home.join("libs/*") };
        Ok(Self { jar, class_path, robots: home.join("robots") })
    }

    /// What tells this install from any other, and from itself after an upgrade.
    pub fn stamp(&self) -> io::Result<impl Serialize + use<>> {
        Ok((self.jar.display().to_string(), store::stamp(&self.jar)?))
    }
}
