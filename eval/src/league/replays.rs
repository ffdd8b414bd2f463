//! Folders of recordings, and the replays that a result's page links to.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use rayon::prelude::*;
use sidestep_agents::league::{Cell, Leaderboard};
use sidestep_agents::record::{About, Recording};
use sidestep_agents::store;

use super::folder::{REPLAYS, lock, set_aside};
use crate::files::{Limit, read_bytes};
use crate::pages::{INDEX, replay};

/// The recorded rounds that go with a result.
pub struct Rounds {
    /// They may include some of other results.
    pub recordings: Vec<Recording>,
    /// Where `--record` wants them.
    pub folder: Option<PathBuf>,
}

/// The way to the replay of one of a result's rounds.
pub struct Link {
    /// Which round it is, under the names that the result has for its players.
    pub about: About,
    /// The replay's, from the result's folder.
    pub address: String,
}

impl Rounds {
    /// Writes them into their folder, if they have one. Other files of their names are set aside.
    pub fn save(&self) -> anyhow::Result<()> {
        let Self { recordings, folder: Some(folder) } = self else { return Ok(()) };
        let _lock = lock(folder)?;
        let differs = |recording: &&Recording| {
            fs::read(folder.join(&recording.name)).is_ok_and(|earlier| earlier != recording.bytes)
        };
        set_aside(folder, recordings.iter().filter(differs).map(|recording| recording.name.as_str()))?;
        let write = |recording: &Recording| store::save(&folder.join(&recording.name), &recording.bytes);
        Ok(recordings.par_iter().try_for_each(write)?)
    }

    /// Puts those that belong to a result into its folder `out`, each with its page, beside any that are there.
    /// For a round that belongs, `find` gives a link's `about`.
    pub fn publish(&self, out: &Path, find: impl Fn(&About) -> Option<About>) -> anyhow::Result<Vec<Link>> {
        let (present, mut chosen) = (of_result(out)?, BTreeMap::new());
        for recording in self.recordings.iter().chain(&present) {
            if let Some(about) = find(&recording.about) {
                chosen.entry((about.run, about.stem())).or_insert((about, recording));
            }
        }
        let write = |((_, stem), (about, recording)): ((u32, String), (About, &Recording))| {
            let [file, address] =
                [Recording::ENDING, ".html"].map(|ending| format!("{REPLAYS}/{stem}{ending}"));
            store::save(&out.join(&file), &recording.bytes)?;
            let page = replay::page(&out.join(file), Some(&format!("../{INDEX}")))?;
            store::save(&out.join(&address), page.as_bytes())?;
            Ok(Link { about, address })
        };
        chosen.into_par_iter().map(write).collect()
    }
}

/// Names each of `recordings` by its run in `leaderboard`. Runs that were played apart were each the first.
pub(super) fn name_by_run(recordings: &mut [Recording], leaderboard: &Leaderboard) {
    for Recording { name, about, .. } in recordings {
        if let Some(&Cell { run, .. }) = leaderboard.cell_of(about) {
            *name = About { run, ..about.clone() }.stem() + Recording::ENDING;
        }
    }
}

/// The recordings in `folder`, in the order of their files' names.
pub fn read(folder: &Path) -> anyhow::Result<Vec<Recording>> {
    let files = folder.read_dir().and_then(|files| files.map(|file| Ok(file?.path())).collect());
    let mut files: Vec<_> = files.with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|file| file.to_string_lossy().ends_with(Recording::ENDING));
    files.sort();
    let open = |file: &Path| {
        let bytes = read_bytes(file, Limit::TRACE)?;
        Recording::open(bytes).with_context(|| format!("cannot read {}", file.display()))
    };
    files.iter().filter_map(|file| open(file).transpose()).collect()
}

/// The recordings of the result at `path`, if it is a folder that has any.
pub fn of_result(path: &Path) -> anyhow::Result<Vec<Recording>> {
    let folder = path.join(REPLAYS);
    if folder.is_dir() { read(&folder) } else { Ok(Vec::new()) }
}
