//! The finished battles, a file to each, named by a digest of all that decides it.

use std::path::PathBuf;
use std::time::SystemTime;
use std::{env, fs, io};

use anyhow::Context;
use sidestep_agents::league::digest;
use sidestep_agents::store;

use super::battle::Bout;
use super::{Counts, Rumble};
use crate::Install;

/// A folder of finished battles. Any rumble that has one of them takes it from here.
pub struct Diary {
    folder: PathBuf,
    engine: (PathBuf, SystemTime),
    /// Another build may play our robots differently, under the same version.
    program: (u64, SystemTime),
}

impl Diary {
    /// The one in `folder`, for battles in `install`.
    pub fn new(folder: PathBuf, install: &Install) -> anyhow::Result<Self> {
        let program = env::current_exe()?.metadata()?;
        let engine = (install.jar.clone(), install.jar.metadata()?.modified()?);
        Ok(Self { folder, engine, program: (program.len(), program.modified()?) })
    }

    /// Removes the battles of `rumble`.
    pub fn forget(&self, rumble: &Rumble) {
        // A leftover does no harm, and the folder may hold other rumbles.
        rumble.bouts().for_each(|(_, bout)| drop(fs::remove_file(self.file(&bout))));
        let _ = fs::remove_dir(&self.folder);
    }

    pub(super) fn has(&self, bout: &Bout<'_>) -> bool {
        self.file(bout).exists()
    }

    pub(super) fn read(&self, bout: &Bout<'_>) -> anyhow::Result<Option<Counts>> {
        let file = self.file(bout);
        let read = || match fs::read(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => anyhow::Ok(Some(serde_json::from_slice(&bytes?)?)),
        };
        read().with_context(|| {
            format!("cannot carry on from {}; remove it to play that battle again", file.display())
        })
    }

    pub(super) fn write(&self, bout: &Bout<'_>, counts: &Counts) -> anyhow::Result<()> {
        Ok(store::save(&self.file(bout), &serde_json::to_vec(counts)?)?)
    }

    fn file(&self, &Bout { agent, opponent, enemy, config, seed, battle }: &Bout<'_>) -> PathBuf {
        let program = agent.java().is_none().then_some(self.program);
        let players = (&agent.identity, opponent, enemy.identity());
        let all = (self.engine.0.to_string_lossy(), self.engine.1, program, players, config, seed, battle);
        let key = digest(serde_json::json!(all).to_string().as_bytes());
        self.folder.join(format!("{}.json", &key[key.len() - 20..]))
    }
}
