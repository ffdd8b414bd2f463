//! Where Robocode is.

use std::path::{Path, PathBuf};

use anyhow::ensure;

const DEBIAN_HOME: &str = "/usr/share/games/robocode";
/// Debian keeps the jars apart from the rest.
const DEBIAN_JAR: &str = "/usr/share/java/robocode.jar";

/// An installed Robocode, which is only ever read.
pub struct Install {
    /// The engine's API, which finds the other jars.
    pub jar: PathBuf,
    /// The package `sample`.
    pub samples: PathBuf,
}

impl Install {
    /// The one in `home`, or else Debian's.
    pub fn find(home: Option<&Path>) -> anyhow::Result<Self> {
        let home = std::path::absolute(home.unwrap_or(DEBIAN_HOME.as_ref()))?;
        let jar =
            if home == Path::new(DEBIAN_HOME) { DEBIAN_JAR.into() } else { home.join("libs/robocode.jar") };
        ensure!(
            jar.is_file(),
            "Robocode was not found: there is no {}. Install it with `apt install robocode`, or name the \
             folder that holds libs/robocode.jar with --robocode-home",
            jar.display()
        );
        Ok(Self { jar, samples: home.join("robots/sample") })
    }
}
