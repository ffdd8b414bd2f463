//! A Java robot: its code, and the class that plays.

use std::fs;
use std::path::Path;

use anyhow::{bail, ensure};
use sidestep_agents::league::digest;
use sidestep_agents::listed;

use crate::code::{self, Code, Files};

pub(crate) struct JavaRobot {
    pub class: String,
    pub version: Option<String>,
    pub may_fire: bool,
    pub code: Code,
    pub is_packaged: bool,
    /// Of its files. It is the same however they are packed.
    pub digest: String,
}

impl JavaRobot {
    /// The robot that a jar is named after, or else its only one. The inner error is the jar's own fault.
    pub fn of_jar(path: &Path) -> anyhow::Result<anyhow::Result<Self>> {
        let code = Code::Jar(code::read(path)?);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(code.files().and_then(|files| main_class(&files, &stem)).and_then(|class| Self::new(code, class)))
    }

    pub fn new(code: Code, class: String) -> anyhow::Result<Self> {
        let files = code.files()?;
        let properties = files.properties(&class);
        let (version, is_packaged) = (properties.and_then(version), properties.is_some());
        // The packager dates that file.
        let dated = code::path_of(&class, ".properties");
        let others = files.0.iter().filter(|(path, _)| **path != dated);
        let lines: String = others.map(|(path, bytes)| format!("{} {path}\n", digest(bytes))).collect();
        Ok(Self { class, version, may_fire: true, digest: digest(lines.as_bytes()), is_packaged, code })
    }

    /// What it is, whatever it is called.
    pub fn identity(&self) -> String {
        let options = if self.may_fire { "" } else { ":gun=off" };
        format!("java:{}{options} in {}", self.class, self.digest)
    }

    /// Puts its files where the engine in `home` finds them, apart from those of its `enemy`.
    pub fn install(&self, home: &Path, place: &str, enemy: Option<&Self>) -> anyhow::Result<()> {
        // The engine overlooks a jar that its packager did not make, and gives two jars of one class one data folder.
        let plays_packed = self.is_packaged && enemy.is_none_or(|enemy| enemy.class != self.class);
        Ok(match &self.code {
            Code::Jar(jar) if plays_packed => fs::write(home.join(format!("robots/{place}.jar")), jar),
            code => code.files()?.write_to(&home.join(place)),
        }?)
    }
}

/// The class that plays from a jar whose file is called `stem`.
fn main_class(files: &Files, stem: &str) -> anyhow::Result<String> {
    let namesake = |ending| {
        let names = files.names(ending).into_iter().filter(|name| is_named_after(stem, name));
        names.max_by_key(|name| (name.len(), stem.starts_with(name)))
    };
    let class = namesake(".class");
    let is_team = namesake(".team").is_some() || !files.names(".team").is_empty() && class.is_none();
    ensure!(!is_team, "a team cannot play; allowed: one robot to a side");
    let packaged = files.packaged();
    let robots = if packaged.is_empty() { files.robots() } else { packaged };
    match (class, &robots[..]) {
        (Some(class), _) if robots.is_empty() || robots.contains(&class) => Ok(class),
        (_, [only]) => Ok(only.clone()),
        (_, []) => bail!("it holds no robot"),
        _ => bail!("it is named after none of its robots: {}", listed(robots)),
    }
}

/// Whether `stem` is `class`, or that and a version.
pub(crate) fn is_named_after(stem: &str, class: &str) -> bool {
    stem.split_at_checked(class.len()).is_some_and(|(start, version)| {
        start.eq_ignore_ascii_case(class) && (version.is_empty() || version.starts_with(['_', ' ', '-']))
    })
}

fn version(properties: &[u8]) -> Option<String> {
    String::from_utf8_lossy(properties).split(['\r', '\n']).find_map(|line| {
        let (key, value) = line.split_once(['=', ':'])?;
        (key.trim() == "robot.version").then(|| value.trim().replace('\\', ""))
    })
}
