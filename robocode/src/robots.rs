//! The files of users' Java robots. The engine writes beside its robots, so it is given copies.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use anyhow::{Context, ensure};
use sidestep_agents::league::digest;

/// More than this is surely not a folder of robots.
const MAX_ENTRIES: usize = 10_000;

/// Each file's place in the engine's folder of robots, and where it comes from.
#[derive(Default)]
pub struct RobotFiles {
    files: BTreeMap<PathBuf, PathBuf>,
    entries: usize,
}

impl RobotFiles {
    /// Adds a jar, or a folder of jars and packages of classes.
    pub fn add(&mut self, source: &Path) -> anyhow::Result<()> {
        let place = source.file_name().filter(|_| source.is_file()).unwrap_or_default();
        self.add_at(place.as_ref(), source)
            .with_context(|| format!("cannot take robots from {}", source.display()))
    }

    /// Adds a file, or a folder and all in it but what is hidden, under the name `place`.
    pub fn add_at(&mut self, place: &Path, source: &Path) -> anyhow::Result<()> {
        if source.is_file() {
            self.files.insert(place.into(), source.into());
            return Ok(());
        }
        for entry in source.read_dir()? {
            self.entries += 1;
            ensure!(self.entries <= MAX_ENTRIES, "it holds too many files; allowed: up to {MAX_ENTRIES}");
            let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
            // The database is another engine's index, and names the originals.
            let is_wanted = !name.as_encoded_bytes().starts_with(b".") && name != "robot.database";
            if is_wanted && (path.is_file() || path.is_dir()) {
                self.add_at(&place.join(name), &path)?;
            }
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Each file's place, and where it comes from.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&PathBuf, &PathBuf)> {
        self.files.iter()
    }

    /// A digest of what the files hold.
    pub(crate) fn digest(&self) -> anyhow::Result<String> {
        let read =
            |source: &PathBuf| fs::read(source).with_context(|| format!("cannot read {}", source.display()));
        Ok(digest(&self.files.values().map(read).collect::<anyhow::Result<Vec<_>>>()?.concat()))
    }

    /// Each file's place, size and time of change: enough to notice that a robot was built again.
    pub fn stamps(&self) -> io::Result<Vec<(String, u64, SystemTime)>> {
        let stamp = |(place, source): (&PathBuf, &PathBuf)| {
            let metadata = source.metadata()?;
            Ok((place.display().to_string(), metadata.len(), metadata.modified()?))
        };
        self.files.iter().map(stamp).collect()
    }

    /// Copies them all into `folder`.
    pub fn copy_to(&self, folder: &Path) -> anyhow::Result<()> {
        self.files.iter().try_for_each(|(place, source)| {
            let copy = folder.join(place);
            fs::create_dir_all(copy.parent().unwrap_or(folder))
                .and_then(|()| fs::copy(source, &copy))
                .map(drop)
                .with_context(|| format!("cannot copy {}", source.display()))
        })
    }
}
