//! A rumble's finished battles, a file to each, named by a digest of all that decides it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::Context;
use sidestep_agents::league::short_digest;
use sidestep_agents::record::Pick;
use sidestep_agents::store;

use super::battle::PlannedBattle;
use super::{Counts, Rumble, rounds};
use crate::Install;

/// The battles of one rumble in a folder. Any other rumble that has one of them takes it from there too.
#[derive(Clone)]
pub struct BattleCache {
    /// The folder.
    pub folder: PathBuf,
    /// In the order of the rumble's battles.
    pub(super) files: Vec<PathBuf>,
}

impl BattleCache {
    /// The files in `folder` for the battles of `rumble` in `install`, whether or not they exist yet.
    pub fn new(folder: PathBuf, rumble: &Rumble, install: &Install) -> anyhow::Result<Self> {
        let (engine, program) = (install.stamp()?, store::stamp(&env::current_exe()?)?);
        let file = |(_, planned)| {
            let PlannedBattle { agent, opponent, enemy, config, challenge, seed, battle } = planned;
            // Another build may play our robots differently, under the same version.
            let program = agent.native().map(|_| program);
            let players = (&agent.identity, opponent, enemy.identity());
            let mut all = serde_json::json!((&engine, program, players, config, seed, battle));
            if let Some(challenge) = challenge {
                all = serde_json::json!((all, challenge.field, planned.profiled_seat()));
            }
            // A battle that was played without recording has no rounds to give, and so cannot stand in.
            let ending = if rumble.is_recorded { "-recorded.json" } else { ".json" };
            folder.join(short_digest(all.to_string().as_bytes(), 20) + ending)
        };
        Ok(Self { files: rumble.planned_battles().map(file).collect(), folder })
    }

    /// How many of the battles are there.
    pub fn battles(&self) -> usize {
        self.files.iter().filter(|file| file.exists()).count()
    }

    /// Removes them.
    pub fn clear(&self) {
        // A leftover does no harm, and the folder may hold other rumbles.
        for file in &self.files {
            let _ = fs::remove_file(file);
            Pick::ALL.iter().for_each(|&pick| drop(fs::remove_file(rounds::file_of(file, pick))));
        }
        let _ = fs::remove_dir(&self.folder);
    }
}

/// The battle in `file`, if that exists.
pub(super) fn read(file: &Path) -> anyhow::Result<Option<Counts>> {
    let read = || match fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        bytes => anyhow::Ok(Some(serde_json::from_slice(&bytes?)?)),
    };
    read().with_context(|| {
        format!("cannot carry on from {}; remove it to play that battle again", file.display())
    })
}
