//! The flags that several commands share, and reading the configs that they name.

use std::path::{Path, PathBuf};

use anyhow::Context;
use sidestep_agents::GameName;
use sidestep_agents::seat::{Files, spell_out};
use sidestep_core::config::Settings;

use crate::files::{Limit, read_text};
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
