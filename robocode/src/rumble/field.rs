//! The robots that are met: a folder of jars, or some of them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{bail, ensure};
use rayon::prelude::*;
use sidestep_agents::league::digest;
use sidestep_agents::listed;
use sidestep_agents::seat::java_class;

use super::Challenge;
use crate::java::{JavaRobot, is_named_after};
use crate::{Robots, code};

/// The path of each jar, by its name: that within its folder, without the ending.
pub struct Field<'a>(BTreeMap<String, &'a Path>);

/// One jar.
pub struct Opponent {
    /// Its name in the field.
    pub name: String,
    /// Or why it has none.
    pub(super) robot: Result<JavaRobot, String>,
}

impl<'a> Field<'a> {
    /// Every jar of `robots`.
    pub fn new(robots: &'a Robots) -> anyhow::Result<Self> {
        let mut jars = BTreeMap::new();
        for (place, jar) in &robots.jars {
            let known: &Path = jars.entry(without_ending(place).into()).or_insert(jar.as_path());
            let is_same = known == jar || code::read(known)? == code::read(jar)?;
            ensure!(is_same, "{} and {} differ, but have one name", known.display(), jar.display());
        }
        ensure!(!jars.is_empty(), "there is no jar in what --robots names");
        Ok(Self(jars))
    }

    /// Keeps only the jars that are named. Each of `lists` has a name to a line, or commas between them.
    pub fn choose(&mut self, lists: &[String]) -> anyhow::Result<()> {
        let mut wanted = Vec::new();
        for line in lists.iter().flat_map(|list| list.trim_start_matches('\u{feff}').split(['\r', '\n'])) {
            let is_one_name = !self.named(line).is_empty();
            for typed in line.split(|letter| letter == ',' && !is_one_name).map(str::trim) {
                match self.named(typed) {
                    found if !found.is_empty() || typed.is_empty() => wanted.extend(found),
                    _ => bail!("no jar is named `{typed}`; allowed: {}", listed(self.names())),
                }
            }
        }
        ensure!(
            !wanted.is_empty(),
            "`--opponents` cannot be an empty list; allowed: {}",
            listed(self.names())
        );
        self.0.retain(|name, _| wanted.contains(name));
        Ok(())
    }

    /// Keeps only the reference robots of `challenge`, which from then on has their names in the field.
    pub fn choose_for(&mut self, challenge: &mut Challenge) -> anyhow::Result<()> {
        let mut missing = Vec::new();
        for robot in challenge.groups.iter_mut().flat_map(|group| &mut group.robots) {
            let mut found = self.named(robot);
            if robot.contains(' ') {
                // Another version is another robot, even if it begins alike, as `1.0-beta` does.
                found.retain(|name| plain(name).ends_with(&plain(robot)));
            }
            match &found[..] {
                [] => missing.push(format!("{:.200}.jar", robot.replace(' ', "_"))),
                [only] => robot.clone_from(only),
                _ => bail!("the reference robot `{robot}` could be any of {}", listed(found)),
            }
        }
        ensure!(missing.is_empty(), "--robots lacks these jars of the challenge: {}", listed(missing));
        self.0.retain(|name, _| challenge.robots().any(|robot| robot == name));
        Ok(())
    }

    /// Keeps only `size` of them. A larger sample holds every smaller one, and a new jar displaces at most one other.
    pub fn sample(&mut self, size: usize, seed: u64) {
        let mut jars: Vec<_> = std::mem::take(&mut self.0).into_iter().collect();
        jars.sort_by_cached_key(|(name, _)| digest(format!("{seed} {name}").as_bytes()));
        self.0.extend(jars.into_iter().take(size));
    }

    /// In order.
    pub fn names(&self) -> Vec<&str> {
        self.0.keys().map(String::as_str).collect()
    }

    /// Reads the jars.
    pub fn opponents(&self) -> anyhow::Result<Vec<Opponent>> {
        let read = |(name, jar): (&String, &&Path)| {
            let robot = JavaRobot::of_jar(jar)?.map_err(|fault| format!("{fault:#}"));
            Ok(Opponent { name: name.clone(), robot })
        };
        self.0.par_iter().map(read).collect()
    }

    /// The jars that `typed` stands for, by the closest of these that any has: its name or its path, its file's
    /// name, or its class.
    fn named(&self, typed: &str) -> Vec<String> {
        let typed = java_class(typed).unwrap_or(typed).trim();
        let wanted = plain(without_ending(typed));
        let closeness = |name: &str, jar: &Path| {
            let file = plain(name.rsplit('/').next().unwrap_or(name));
            let fits = [
                name == typed || jar == Path::new(typed),
                plain(name) == wanted,
                file == wanted,
                file.rsplit_once('_').is_some_and(|(class, _)| class == wanted),
                is_named_after(&file, &wanted),
            ];
            fits.iter().position(|&fits| fits && !wanted.is_empty())
        };
        let closest = self.0.iter().filter_map(|(name, jar)| closeness(name, jar)).min();
        let found = self.0.iter().filter(|(name, jar)| closest.is_some() && closeness(name, jar) == closest);
        found.map(|(name, _)| name.clone()).collect()
    }
}

/// Robocode shows a version after a space, and stars a robot that is being worked on.
fn plain(name: &str) -> String {
    name.replace('*', "").trim().to_lowercase().replace(' ', "_")
}

fn without_ending(jar: &str) -> &str {
    jar.rsplit_once('.')
        .filter(|(_, ending)| ending.eq_ignore_ascii_case("jar"))
        .map_or(jar, |(stem, _)| stem)
}
