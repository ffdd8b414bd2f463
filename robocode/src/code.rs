//! The files of one Java robot. They are read as a run starts, so a later build cannot take their place.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::Context;
use zip::ZipArchive;

use crate::class_file;

/// What each file holds, by its path within the jar or the folder.
#[derive(Clone, Default)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

pub enum Code {
    /// It stays packed, since a field can have thousands.
    Jar(Vec<u8>),
    Compiled(Files),
}

impl Code {
    pub fn files(&self) -> anyhow::Result<Cow<'_, Files>> {
        match self {
            Self::Jar(bytes) => Ok(Cow::Owned(Files::of_jar(bytes).context("cannot read the jar")?)),
            Self::Compiled(files) => Ok(Cow::Borrowed(files)),
        }
    }
}

impl Files {
    fn of_jar(bytes: &[u8]) -> anyhow::Result<Self> {
        let (mut jar, mut files) = (ZipArchive::new(Cursor::new(bytes))?, Self::default());
        for index in 0..jar.len() {
            let (mut file, mut bytes) = (jar.by_index(index)?, Vec::new());
            let path = file.enclosed_name().map(|path| path.to_string_lossy().into_owned());
            if let Some(path) = path.filter(|path| file.is_file() && is_played(path)) {
                file.read_to_end(&mut bytes)?;
                files.0.insert(path, bytes);
            }
        }
        Ok(files)
    }

    /// Of the `paths` within `folder`, the top package of the file `first`, and each that those refer to.
    pub fn of_packages(folder: &Path, paths: &[String], first: &str) -> anyhow::Result<Self> {
        let mut packages = BTreeMap::<_, Vec<_>>::new();
        for path in paths.iter().filter(|path| is_played(path)) {
            packages.entry(top_package(path)).or_default().push(path);
        }
        let (mut files, mut due) = (Self::default(), packages.remove(top_package(first)).unwrap_or_default());
        while let Some(path) = due.pop() {
            let bytes = read(&folder.join(path))?;
            let texts = class_file::texts(&bytes);
            let named = packages.extract_if(.., |package, _| texts.iter().any(|text| text.contains(package)));
            due.extend(named.flat_map(|(_, paths)| paths));
            files.0.insert(path.clone(), bytes);
        }
        Ok(files)
    }

    pub fn write_to(&self, folder: &Path) -> std::io::Result<()> {
        self.0.iter().try_for_each(|(path, bytes)| {
            let copy = folder.join(path);
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            fs::write(copy, bytes)
        })
    }

    /// The names, as of classes, of the files with this `ending`.
    pub fn names(&self, ending: &str) -> Vec<String> {
        self.0.keys().filter_map(|path| name_of(path, ending)).collect()
    }

    /// The file that Robocode's packager puts beside a robot's class.
    pub fn properties(&self, class: &str) -> Option<&[u8]> {
        self.0.get(&path_of(class, ".properties")).map(Vec::as_slice)
    }

    /// The robots that Robocode's packager has put here.
    pub fn packaged(&self) -> Vec<String> {
        self.names(".class").into_iter().filter(|class| self.properties(class).is_some()).collect()
    }

    /// The classes that descend from one of Robocode's robots, and are not abstract.
    pub fn robots(&self) -> Vec<String> {
        let heading = |class: &str| class_file::heading(self.0.get(&path_of(class, ".class"))?);
        let is_robot = |class: &String| {
            let line = std::iter::successors(heading(class), |child| heading(&child.parent));
            // Damaged classes can descend from each other.
            let root = line.take(self.0.len()).last().map(|eldest| eldest.parent).unwrap_or_default();
            root.starts_with("robocode/")
                && root.ends_with("Robot")
                && heading(class).is_some_and(|own| !own.is_abstract)
        };
        self.names(".class").into_iter().filter(is_robot).collect()
    }
}

pub fn read(file: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

pub fn path_of(class: &str, ending: &str) -> String {
    class.replace('.', "/") + ending
}

/// The reverse of [`path_of`]. An inner class has no name that could play.
pub fn name_of(path: &str, ending: &str) -> Option<String> {
    path.strip_suffix(ending).filter(|stem| !stem.contains('$')).map(|stem| stem.replace('/', "."))
}

/// Whether the file can matter to how a robot plays.
fn is_played(path: &str) -> bool {
    !path.starts_with("META-INF/") && !path.ends_with(".java")
}

/// How a class would begin to name what is at `path`: `me/` for `me/Bot.class`, and `Bot` for `Bot$1.class`.
fn top_package(path: &str) -> &str {
    match path.find(['/', '.', '$']) {
        Some(end) if path[end..].starts_with('/') => &path[..=end],
        Some(end) => &path[..end],
        None => path,
    }
}
