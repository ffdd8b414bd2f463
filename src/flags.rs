//! The flags that several commands share, and reading the files that they name.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use sidestep_agents::GameName;
use sidestep_agents::seat::{Files, spell_out};
use sidestep_core::config::Settings;

use crate::maps::read_maps;

/// Which game, and its config.
#[derive(clap::Args)]
pub struct GameFlags {
    /// The game: duel, arena, gun or versus
    #[arg(long, default_value_t)]
    pub game: GameName,
    /// A TOML file of config keys, which `sidestep list` shows
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Set one config key, over the file; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Settings>,
}

impl GameFlags {
    /// The file's keys, with those of `--set` over them.
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings = self.config.as_deref().map(read_settings).transpose()?.unwrap_or_default();
        for later in &self.set {
            settings.extend(&read_named(later, Path::new(""))?);
        }
        Ok(settings)
    }
}

/// How many threads to work on.
#[derive(clap::Args)]
pub struct Threads {
    /// Threads to work on; results never depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl Threads {
    /// A pool of that many.
    pub fn pool(&self) -> anyhow::Result<rayon::ThreadPool> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0).into()).build()?)
    }
}

/// The most that one kind of file may hold. Past it, a file is taken for a mistake and is not read.
#[derive(Clone, Copy)]
pub struct Limit {
    kind: &'static str,
    mebibytes: u64,
}

impl Limit {
    /// A config, a suite or a training plan, with room for the text of many maps.
    pub const SETTINGS: Self = Self { kind: "a config or a suite", mebibytes: 16 };
    /// A map. The largest that `sidestep path` takes is 4 MiB.
    pub const MAP: Self = Self { kind: "a map", mebibytes: 8 };
    /// A Moving AI scenario: about a million problems.
    pub const SCENARIO: Self = Self { kind: "a scenario", mebibytes: 64 };
    /// A training run's `metrics.csv`.
    pub const METRICS: Self = Self { kind: "a run's metrics", mebibytes: 256 };
    /// A saved result: about three million battles.
    pub const RESULT: Self = Self { kind: "a result", mebibytes: 512 };
    /// A trace or a recorded round, both before and after it is unzipped.
    pub const TRACE: Self = Self { kind: "a trace or a recording", mebibytes: 512 };

    /// Opens a file, unless its size is already known to be too large.
    pub fn open(self, path: &Path) -> anyhow::Result<File> {
        let file = File::open(path)?;
        self.check(file.metadata()?.len())?;
        Ok(file)
    }

    /// All of `source`. A pipe or a device has no size, so the reading itself stops at the limit.
    pub fn read(self, source: impl Read) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        source.take((self.mebibytes << 20) + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len() as u64)?;
        Ok(bytes)
    }

    fn check(self, bytes: u64) -> anyhow::Result<()> {
        let Self { kind, mebibytes } = self;
        ensure!(bytes <= mebibytes << 20, "it is too long for {kind}; allowed: up to {mebibytes} MiB");
        Ok(())
    }
}

/// The bytes of a file that a flag names.
pub fn read_bytes(path: &Path, limit: Limit) -> anyhow::Result<Vec<u8>> {
    let bytes = limit.open(path).and_then(|file| limit.read(file));
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

/// Its text, without any byte-order mark.
pub fn read_text(path: &Path, limit: Limit) -> anyhow::Result<String> {
    let mut text = String::from_utf8(read_bytes(path, limit)?)
        .with_context(|| format!("cannot read {}: it is not text in UTF-8", path.display()))?;
    let mark = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..mark);
    Ok(text)
}

/// The keys of a TOML file. The paths of maps and policies in it start at its folder.
pub fn read_settings(path: &Path) -> anyhow::Result<Settings> {
    let text = read_text(path, Limit::SETTINGS)?;
    let settings = Settings::from_toml(&text).with_context(|| path.display().to_string())?;
    read_named(&settings, path.parent().unwrap_or(path))
}

/// `settings`, once the maps and policies that they name have been read from `folder`.
pub(crate) fn read_named(settings: &Settings, folder: &Path) -> anyhow::Result<Settings> {
    Ok(spell_out(&read_maps(settings, folder)?, Files::In(folder))?)
}
