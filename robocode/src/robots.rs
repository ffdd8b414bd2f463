//! Where the user keeps Java robots, and finding one by `java:CLASS` or by its jar, with any options.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use sidestep_agents::seat::{self, java_class, label};
use sidestep_agents::{AgentError, listed, store};
use sidestep_core::config::{Any, Config, Spec};
use zip::ZipArchive;

use crate::code::{self, Code, Files};
use crate::java::JavaRobot;

/// More than this is surely not a folder of robots.
const MAX_ENTRIES: usize = 10_000;

sidestep_core::config! {
    /// The options of a Java robot.
    struct Options {
        /// Whether it may fire.
        gun: bool = true, in Any;
    }
}

/// The jars and the compiled classes of the user's folders.
#[derive(Default)]
pub struct Robots {
    /// Each one's path within its folder, and its whole path.
    pub(crate) jars: Vec<(String, PathBuf)>,
    /// Each with the paths of its other files.
    folders: Vec<(PathBuf, Vec<String>)>,
    /// Robocode's own, where a class is looked for last.
    samples: Option<Box<Self>>,
    entries: usize,
}

/// A robot of the class that is looked for.
struct Candidate<'a> {
    robot: JavaRobot,
    source: &'a Path,
    is_compiled: bool,
    /// Robocode itself would overlook a jar in a subfolder.
    is_nested: bool,
}

impl Robots {
    /// Those of `sources`, of which each is a jar, or a folder of jars and packages of classes.
    pub fn new(sources: &[PathBuf]) -> anyhow::Result<Self> {
        let mut robots = Self::default();
        for source in sources {
            let (folder, place) = match source.parent().zip(source.file_name()) {
                Some((folder, name)) if source.is_file() => (folder, name),
                _ => (source.as_path(), "".as_ref()),
            };
            let added = robots.add(folder, place.as_ref());
            added.with_context(|| format!("cannot take robots from {}", source.display()))?;
        }
        Ok(robots)
    }

    /// These, and the package `sample` of the Robocode whose robots are in `folder`.
    pub fn with_samples(self, folder: &Path) -> anyhow::Result<Self> {
        let mut samples = Self::default();
        if folder.join("sample").is_dir() {
            samples.add(folder, "sample".as_ref())?;
        }
        Ok(Self { samples: Some(samples.into()), ..self })
    }

    fn add(&mut self, folder: &Path, place: &Path) -> anyhow::Result<()> {
        let (mut due, mut files) = (vec![place.to_owned()], Vec::new());
        while let Some(place) = due.pop() {
            let (path, name) = (folder.join(&place), place.to_string_lossy().into_owned());
            if path.is_file() && is_jar(&path) {
                self.jars.push((name, path));
            } else if path.is_file() {
                files.push(name);
            } else {
                for entry in path.read_dir()? {
                    self.entries += 1;
                    ensure!(
                        self.entries <= MAX_ENTRIES,
                        "it holds too many files; allowed: up to {MAX_ENTRIES}"
                    );
                    let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
                    // `export` moves old builds to `earlier/1` and so on. No package has such a name.
                    let is_set_aside = place.ends_with(store::EARLIER)
                        && name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
                    if !name.as_encoded_bytes().starts_with(b".")
                        && !is_set_aside
                        && (path.is_file() || path.is_dir())
                    {
                        due.push(place.join(name));
                    }
                }
            }
        }
        self.jars.sort();
        self.folders.push((folder.into(), files));
        Ok(())
    }

    /// The name to show for `text`, and its robot, unless that is no Java robot.
    pub(crate) fn named(&self, text: &str) -> anyhow::Result<Option<(String, JavaRobot)>> {
        let text = text.trim();
        let (name, player) = label(text, seat::Files::from_here());
        if let Some(robot) = java_class(player) {
            let (class, options) = robot.split_at(robot.find(':').unwrap_or(robot.len()));
            let may_fire = may_fire(&format!("java:{}", class.trim()), options)?;
            return Ok(Some((name, JavaRobot { may_fire, ..self.find(class.trim())? })));
        }
        let Some((jar, options)) = split_jar(text) else { return Ok(None) };
        let (name, path) = label(jar, seat::Files::from_here());
        let may_fire = may_fire(path, options)?;
        let robot = JavaRobot::of_jar(path.as_ref())?.with_context(|| format!("`{path}` cannot play"))?;
        Ok(Some((if path == jar { text.into() } else { name }, JavaRobot { may_fire, ..robot })))
    }

    /// The robot `typed`: a class in any letter case, with any version, and with a `*` if it is in no jar.
    fn find(&self, typed: &str) -> anyhow::Result<JavaRobot> {
        let mut found = self.candidates(typed)?;
        if let Some(samples) = self.samples.as_ref().filter(|_| found.is_empty()) {
            found = samples.candidates(typed)?;
        }
        let rank = |one: &Candidate<'_>| (!typed.starts_with(&one.robot.class), one.is_nested);
        let best = found.iter().map(rank).min();
        found.retain(|one| Some(rank(one)) == best);

        let Some(first) = found.first() else {
            bail!(
                "unknown robot `java:{typed}`; --robots names the folder that holds its jar, or the top folder \
                 of its compiled package. Allowed now: {}",
                listed(self.classes().iter().map(|class| format!("java:{class}")))
            )
        };
        ensure!(
            found.iter().all(|one| one.robot.identity() == first.robot.identity()),
            "`java:{typed}` could be any of these, whose code differs: {}. Name one so, or by its jar's path, or \
             leave the others out of --robots",
            listed(found.iter().map(Candidate::describe))
        );
        Ok(found.swap_remove(0).robot)
    }

    fn candidates(&self, typed: &str) -> anyhow::Result<Vec<Candidate<'_>>> {
        let (must_be_compiled, typed) = (typed.contains('*'), typed.replace('*', ""));
        let (class, version) = typed.split_once(' ').unwrap_or((&typed, ""));
        let fits = |path: &str| code::name_of(path, ".class").filter(|own| own.eq_ignore_ascii_case(class));

        let mut found = Vec::new();
        for (source, paths) in &self.folders {
            for (path, class) in paths.iter().filter_map(|path| Some((path, fits(path)?))) {
                let robot = JavaRobot::new(Code::Compiled(Files::of_packages(source, paths, path)?), class)?;
                found.push(Candidate { robot, source, is_compiled: true, is_nested: false });
            }
        }
        for (place, source) in self.jars.iter().filter(|_| !must_be_compiled) {
            for class in paths_in(source).iter().filter_map(|path| fits(path)) {
                let code = Code::Jar(code::read(source)?);
                let packaged = code.files().with_context(|| source.display().to_string())?.packaged();
                // Another robot's jar may hold the class only to build on it.
                if packaged.is_empty() || packaged.contains(&class) {
                    let robot = JavaRobot::new(code, class)?;
                    found.push(Candidate {
                        robot,
                        source,
                        is_compiled: false,
                        is_nested: place.contains('/'),
                    });
                }
            }
        }
        let is_wanted = |own: &String| own.eq_ignore_ascii_case(version.trim());
        found.retain(|one| version.is_empty() || one.robot.version.as_ref().is_some_and(is_wanted));
        Ok(found)
    }

    /// Those of all robots that can be read, the user's first.
    fn classes(&self) -> Vec<String> {
        let mut classes = Vec::new();
        for (folder, paths) in &self.folders {
            let class_files = paths.iter().filter(|path| path.ends_with(".class"));
            let read = |path: &String| Some((path.clone(), code::read(&folder.join(path)).ok()?));
            classes.extend(Files(class_files.filter_map(read).collect()).robots());
        }
        for (_, jar) in &self.jars {
            classes.extend(
                code::read(jar).and_then(|jar| Ok(Code::Jar(jar).files()?.robots())).unwrap_or_default(),
            );
        }
        classes.sort();
        classes.dedup();
        classes.extend(self.samples.iter().flat_map(|samples| samples.classes()));
        classes
    }
}

impl Candidate<'_> {
    fn describe(&self) -> String {
        let version = self.robot.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        let star = if self.is_compiled { "*" } else { "" };
        format!("`java:{}{version}{star}` in {}", self.robot.class, self.source.display())
    }
}

/// A jar's path with any label, and from the colon on any options.
fn split_jar(text: &str) -> Option<(&str, &str)> {
    let (jar, options) = text.split_at(text.to_ascii_lowercase().rfind(".jar")? + ".jar".len());
    (options.is_empty() || options.starts_with(':')).then_some((jar, options))
}

fn may_fire(robot: &str, options: &str) -> Result<bool, AgentError> {
    let options = format!("robot{options}").parse::<Spec>();
    let options = options.and_then(|spec| Options::from_settings(&spec.options));
    Ok(options.map_err(|problem| AgentError::Option { name: robot.into(), problem })?.gun)
}

/// A damaged jar has none, so it troubles only whoever names it.
fn paths_in(jar: &Path) -> Vec<String> {
    let Some(jar) = File::open(jar).ok().and_then(|jar| ZipArchive::new(jar).ok()) else { return Vec::new() };
    jar.file_names().flatten().map(Into::into).collect()
}

fn is_jar(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"))
}
