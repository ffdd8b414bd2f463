//! The flags that several commands share.

use std::path::{Path, PathBuf};

use anyhow::Context;
use sidestep_agents::GameName;
use sidestep_core::config::Settings;

use crate::maps::read_maps;

/// Which game, and its config.
#[derive(clap::Args)]
pub struct GameFlags {
    /// The game: duel or arena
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
            settings.extend(&read_maps(later, Path::new(""))?);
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

/// The text of a file that a flag names, without any byte-order mark.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

/// The keys of a TOML file. The paths of maps in it start at its folder.
pub fn read_settings(path: &Path) -> anyhow::Result<Settings> {
    let settings = Settings::from_toml(&read_text(path)?).with_context(|| path.display().to_string())?;
    read_maps(&settings, path.parent().unwrap_or(path))
}
