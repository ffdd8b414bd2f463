//! The robots that are met: a folder of jars, or some of them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use sidestep_agents::league::{digest, java_class};
use zip::ZipArchive;

use crate::engine::{Breakdown, Engine};
use crate::site::{Errand, PUPPETS};
use crate::{RobotFiles, Site};

/// All files of the user's folders.
pub struct Field {
    files: RobotFiles,
    /// The path of each jar among them, by its name.
    jars: BTreeMap<String, PathBuf>,
}

/// One jar.
pub struct Opponent {
    /// Its file's, without the ending.
    pub name: String,
    pub(super) files: RobotFiles,
    pub(super) digest: String,
}

impl Field {
    /// The field of these folders and jars.
    pub fn new(sources: &[PathBuf]) -> anyhow::Result<Self> {
        let mut files = RobotFiles::default();
        let mut jars = BTreeMap::<String, PathBuf>::new();
        for source in sources {
            files.add(source)?;
            for (place, jar) in files.iter().filter(|(place, _)| is_jar(place)) {
                let known = jars.entry(place.with_extension("").display().to_string()).or_insert(jar.clone());
                let is_same = known == jar || fs::read(&known)? == fs::read(jar)?;
                ensure!(is_same, "{} and {} differ, but have one name", known.display(), jar.display());
            }
        }
        ensure!(
            !jars.is_empty(),
            "there is no jar in {}",
            list(sources.iter().map(|source| source.display()))
        );
        Ok(Self { files, jars })
    }

    /// The jars that `names` name, or with none all of them. Of those, any `sample` is drawn by `seed`.
    pub fn opponents(
        &self,
        names: &[String],
        sample: Option<usize>,
        seed: u64,
    ) -> anyhow::Result<Vec<Opponent>> {
        let mut jars: Vec<_> = self.jars.iter().collect();
        if !names.is_empty() {
            let wanted =
                names.iter().map(|typed| self.named(typed)).collect::<anyhow::Result<Vec<_>>>()?.concat();
            jars.retain(|(name, _)| wanted.contains(&name.as_str()));
        }
        if let Some(size) = sample {
            // So a larger sample holds every smaller one, and a new jar displaces at most one other.
            jars.sort_by_cached_key(|(name, _)| digest(format!("{seed} {name}").as_bytes()));
            jars.truncate(size);
            jars.sort();
        }
        let opponent = |(name, source): (&String, &PathBuf)| {
            let files = jar_at("opponent", source)?;
            Ok(Opponent { name: name.clone(), digest: files.digest()?, files })
        };
        jars.into_iter().map(opponent).collect()
    }

    /// The jars and the compiled package that hold `class`, in any letter case.
    pub(super) fn holders_of(&self, class: &str) -> anyhow::Result<RobotFiles> {
        let (file, mut holders) = (file_of(class), RobotFiles::default());
        for (index, (_, source)) in self.jars.iter().enumerate().filter(|(_, (_, jar))| holds(jar, class)) {
            holders.add_at(format!("agent-{index}.jar").as_ref(), source)?;
        }
        if let Some((found, _)) =
            self.files.iter().find(|(place, _)| place.as_os_str().eq_ignore_ascii_case(&file))
        {
            for (place, source) in
                self.files.iter().filter(|(place, _)| place.iter().next() == found.iter().next())
            {
                holders.add_at(place, source)?;
            }
        }
        Ok(holders)
    }

    /// The names of the jars that `typed` stands for: a jar's, a class in any version, or a list of those.
    fn named(&self, typed: &str) -> anyhow::Result<Vec<&str>> {
        let names = || self.jars.keys().map(String::as_str);
        let wanted = java_class(typed).unwrap_or(typed).trim().to_lowercase().replace(' ', "_");
        let wanted = wanted.strip_suffix(".jar").unwrap_or(&wanted);
        let mut found: Vec<_> =
            names().filter(|name| name.to_lowercase().replace(' ', "_") == wanted).collect();
        if found.is_empty() && typed.contains(',') {
            let pieces = typed.split(',').filter(|piece| !piece.trim().is_empty());
            found = pieces.map(|piece| self.named(piece)).collect::<anyhow::Result<Vec<_>>>()?.concat();
        } else if found.is_empty() {
            found.extend(names().filter(|name| class_of(name).to_lowercase() == wanted));
        }
        ensure!(!found.is_empty(), "no jar is named `{typed}`; allowed: {}", list(names()));
        Ok(found)
    }
}

impl Opponent {
    /// The engine's name for its robot, or why it has none.
    pub(super) fn robot(&self, site: &Site) -> anyhow::Result<Result<String, String>> {
        robot_of(site, &self.files, self.name.rsplit('/').next().unwrap_or_default())
    }
}

/// The robot of a jar that is called `stem`: its only one, or the one that it is named after. Else why it has none.
pub(super) fn robot_of(site: &Site, jar: &RobotFiles, stem: &str) -> anyhow::Result<Result<String, String>> {
    let engine = match Engine::start(site, Errand::Play(&[jar])) {
        Ok(engine) => engine,
        Err(error) => return Ok(Err(error.downcast::<Breakdown>()?.0)),
    };
    let (robots, class) = (engine.robots(), class_of(stem));
    let own: Vec<_> = (0..robots.len()).filter(|&robot| !PUPPETS.contains(&robots[robot].as_str())).collect();
    let is_namesake =
        |robot: &&usize| robots[**robot].split(' ').next().is_some_and(|own| own.eq_ignore_ascii_case(class));
    Ok(match (own.iter().find(is_namesake), &own[..]) {
        (Some(&robot), _) => engine.single(robot),
        (None, &[robot]) if !jar.iter().any(|(_, jar)| holds(jar, class)) => engine.single(robot),
        (None, [] | [_]) => Err("it has no robot that this Robocode and this Java can load".into()),
        _ => Err(format!(
            "it is named after none of its robots: {}",
            list(own.iter().map(|&robot| &robots[robot]))
        )),
    })
}

/// The class of a jar that is named as on the ladder.
fn class_of(stem: &str) -> &str {
    stem.rsplit_once('_').map_or(stem, |(class, _)| class)
}

fn holds(jar: &Path, class: &str) -> bool {
    let (jar, file) = (File::open(jar).ok().and_then(|jar| ZipArchive::new(jar).ok()), file_of(class));
    jar.is_some_and(|jar| jar.file_names_raw().any(|name| name.eq_ignore_ascii_case(file.as_bytes())))
}

fn file_of(class: &str) -> String {
    class.replace('.', "/") + ".class"
}

/// The jar at `source`, under a name that the other side's cannot have.
pub(super) fn jar_at(side: &str, source: &Path) -> anyhow::Result<RobotFiles> {
    let mut files = RobotFiles::default();
    files.add_at(format!("{side}.jar").as_ref(), source)?;
    Ok(files)
}

pub(super) fn is_jar(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"))
}

/// The first few of `items`.
fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST: usize = 12;
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let more = if items.len() > MOST { format!(" and {} more", items.len() - MOST) } else { String::new() };
    items[..items.len().min(MOST)].join(", ") + &more
}
