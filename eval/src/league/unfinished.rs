//! Keeping the battles of a league that stops early, and carrying on from them.
//!
//! What is kept is an ordinary result with its recordings, in a folder that is named by a digest of
//! all that decides the battles. So only the same league finds it again, and `report` can read it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::Context;
use serde::Serialize;
use sidestep_agents::league::{League, Scoresheet, digest};
use sidestep_agents::record::{Pick, Recording};
use sidestep_agents::store;
use sidestep_core::Game;

use super::{OutputFlags, folder, replays};
use crate::files::RESULT;
use crate::{output, signals};

/// Holds a folder for each unfinished league.
pub const FOLDER: &str = "unfinished";

/// Under `--out`, battles are also kept as the league goes, against a kill that gives no warning.
/// The wait in between doubles from the first to the longest.
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// A league that is being played. Until it is [published](Self::publish), Ctrl-C, `SIGTERM` and
/// dropping it all keep the battles on its [sheet](Self::sheet), and say so.
pub struct Unfinished(Arc<Keeper>);

struct Keeper {
    sheet: Scoresheet,
    /// The folder of `--out`, or the user's cache.
    root: PathBuf,
    place: PathBuf,
    /// How many battles are in `place`, or `None` once there is no more need to keep any.
    kept: Mutex<Option<usize>>,
}

impl Unfinished {
    /// Begins `league`, with any battles that the same command has kept.
    ///
    /// `players` is all else that decides the battles: the engine, and each player's name with the
    /// identity of its code or weights. `tidy` is called after a signal, once the battles are kept.
    pub fn begin<G: Game>(
        league: &League<G>,
        players: &impl Serialize,
        output: &OutputFlags,
        tidy: impl FnOnce() + Send + 'static,
    ) -> anyhow::Result<Self> {
        let root = output.out.clone().unwrap_or_else(cache);
        let place = root.join(FOLDER).join(key(league, players)?);
        let sheet = earlier(&root, &place)?.unwrap_or_else(|| league.scoresheet());
        let kept = sheet.battles();
        if kept > 0 {
            output::note(format!("note: carrying on from {} in {}", finished_battles(kept), place.display()));
        }
        let keeper = Arc::new(Keeper { sheet, root, place, kept: Mutex::new(Some(kept)) });
        let watched = keeper.clone();
        signals::before_stopping(move || {
            watched.give_up();
            tidy();
        })?;
        if output.out.is_some() {
            let watched = keeper.clone();
            thread::spawn(move || watched.keep_as_it_goes());
        }
        Ok(Self(keeper))
    }

    /// Where to enter battles as they end.
    pub fn sheet(&self) -> &Scoresheet {
        &self.0.sheet
    }

    /// Saves and prints the sheet's result. With `record`, those picks of its recordings also go into
    /// that folder. What was kept is removed once all is safe.
    pub fn publish(self, output: &OutputFlags, record: Option<(&Path, &[Pick])>) -> anyhow::Result<()> {
        let (leaderboard, mut recordings) = self.sheet().result();
        recordings.retain(|recording| record.is_some_and(|(_, picks)| picks.contains(&recording.about.pick)));
        let leaderboard = output.view(leaderboard);
        let saved = output.save(&leaderboard, &recordings);
        let recorded = record.map_or(Ok(()), |(folder, _)| replays::save(folder, &recordings));
        if output.out.is_some() && saved.is_ok() && recorded.is_ok() {
            self.0.discard();
        }
        let printed = output.print(&leaderboard);
        saved.and(recorded).and(printed)?;
        self.0.discard();
        Ok(())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        self.0.give_up();
    }
}

impl Keeper {
    fn keep_as_it_goes(&self) {
        let mut wait = FIRST_WAIT;
        loop {
            thread::sleep(wait);
            wait = LONGEST_WAIT.min(2 * wait);
            let mut kept = self.kept.lock().expect(UNPOISONED);
            let Some(count) = kept.as_mut() else { return };
            // A failure here loses nothing yet, and is told if it comes again when it matters.
            *count = self.keep(*count).unwrap_or(*count);
        }
    }

    /// Keeps the battles for the last time, and says where.
    fn give_up(&self) {
        let mut kept = self.kept.lock().expect(UNPOISONED);
        match kept.take().map(|count| self.keep(count)) {
            None | Some(Ok(0)) => {}
            Some(Ok(count)) => output::note(format!(
                "note: kept {} in {}; the same command carries on from there",
                finished_battles(count),
                self.place.display()
            )),
            Some(Err(error)) => output::note(format!("warning: the finished battles are lost: {error:#}")),
        }
    }

    /// Writes the sheet if it has more than the battles that are `kept`. Returns how many now are.
    fn keep(&self, kept: usize) -> anyhow::Result<usize> {
        if self.sheet.battles() == kept {
            return Ok(kept);
        }
        let (result, recordings) = self.sheet.result();
        let _lock = folder::lock(&self.root)?;
        // The recordings go first, so that no kept cell is ever without its own.
        for Recording { name, bytes, .. } in &recordings {
            let file = self.place.join(replays::FOLDER).join(name);
            if !file.exists() {
                store::save(&file, bytes)?;
            }
        }
        folder::save_json(&self.place.join(RESULT), &result)?;
        Ok(result.cells().iter().map(|cell| cell.battles.len()).sum())
    }

    fn discard(&self) {
        let mut kept = self.kept.lock().expect(UNPOISONED);
        if kept.take().is_some() && self.place.exists() {
            let _lock = folder::lock(&self.root);
            // A leftover does no harm, and the outer folder may still hold other leagues.
            let _ = fs::remove_dir_all(&self.place).and_then(|()| fs::remove_dir(self.root.join(FOLDER)));
        }
    }
}

const UNPOISONED: &str = "nothing panics while battles are kept";

/// The sheet that was kept in `place`, if any.
fn earlier(root: &Path, place: &Path) -> anyhow::Result<Option<Scoresheet>> {
    let file = place.join(RESULT);
    // The same league may be ending in another process, which removes what it kept.
    let _lock = file.exists().then(|| folder::lock(root)).transpose()?;
    let read = || anyhow::Ok(Scoresheet::new(folder::read(&file)?, replays::of_result(place)?));
    let advice = || format!("cannot carry on from {}; remove it to start afresh", place.display());
    file.exists().then(read).transpose().with_context(advice)
}

/// A short digest of all that decides the battles.
fn key<G: Game>(league: &League<G>, players: &impl Serialize) -> anyhow::Result<String> {
    // Another build may play differently under the same version, as while a dodger is being written.
    let program = env::current_exe()?.metadata()?;
    let fixtures: Vec<_> = league
        .fixtures()
        .iter()
        .map(|fixture| (&fixture.variant, &fixture.shooter, &fixture.config, fixture.seed, fixture.battles))
        .collect();
    let digest =
        digest(&serde_json::to_vec(&(program.len(), program.modified()?, G::NAME, fixtures, players))?);
    Ok(digest[digest.len() - 12..].into())
}

/// Where a league without `--out` is kept.
pub fn cache() -> PathBuf {
    let named = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    named.unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache")).join("sidestep")
}

/// Such as "3 finished battles".
pub fn finished_battles(count: usize) -> String {
    format!("{count} finished {}", if count == 1 { "battle" } else { "battles" })
}
