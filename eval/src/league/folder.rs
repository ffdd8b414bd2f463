//! The folder that `--out` fills.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Context;
use sidestep_agents::league::Leaderboard;
use sidestep_agents::record::Recording;
use sidestep_agents::store;

use super::{UNFINISHED, replays};
use crate::files::{Limit, RESULT, read_text};
use crate::output;
use crate::pages::{INDEX, report};
use crate::tables::{self, Medium};

/// The result with a row for each cell.
pub const CSV: &str = "leaderboard.csv";
/// The result as tables.
pub const MARKDOWN: &str = "leaderboard.md";

/// Makes `folder`, clears it of half-written files, and tries that it can be locked and written to.
pub fn check(folder: &Path) -> anyhow::Result<()> {
    let _lock = lock(folder)?;
    let leagues =
        folder.join(UNFINISHED).read_dir().into_iter().flatten().flatten().map(|place| place.path());
    for place in leagues.chain([folder.into()]) {
        store::sweep(&place);
        store::sweep(&place.join(replays::FOLDER));
    }
    tempfile::tempfile_in(folder).map(drop).with_context(|| unwritable(folder))
}

/// Makes `folder`, and waits until no other command is writing to it. It is ours until the value
/// is dropped. The lock is on the folder itself, so it leaves no file, and it ends with the process.
pub fn lock(folder: &Path) -> anyhow::Result<File> {
    let open = fs::create_dir_all(folder).and_then(|()| File::open(folder));
    open.and_then(|file| file.lock().map(|()| file)).with_context(|| unwritable(folder))
}

fn unwritable(folder: &Path) -> String {
    format!("cannot write to the folder {}", folder.display())
}

/// The result in a JSON file.
pub fn read(file: &Path) -> anyhow::Result<Leaderboard> {
    Leaderboard::from_json(&read_text(file, Limit::RESULT)?).with_context(|| file.display().to_string())
}

/// Writes the leaderboard in every form, with a replay of each of `recordings` that belongs to it.
pub fn save(folder: &Path, leaderboard: &Leaderboard, recordings: &[Recording]) -> anyhow::Result<()> {
    let _lock = lock(folder)?;
    if !holds(folder, leaderboard) {
        let replays = folder.join(RESULT).exists().then_some(replays::FOLDER);
        set_aside(folder, [RESULT, CSV, MARKDOWN, INDEX].into_iter().chain(replays))?;
    }
    save_json(&folder.join(RESULT), leaderboard)?;
    store::save(&folder.join(CSV), tables::csv(leaderboard)?.as_bytes())?;
    store::save(&folder.join(MARKDOWN), tables::markdown(leaderboard, Medium::File).as_bytes())?;
    let present = replays::of_result(folder)?;
    let links = replays::publish(folder, leaderboard, recordings.iter().chain(&present))?;
    Ok(store::save(&folder.join(INDEX), report::page(leaderboard, &links)?.as_bytes())?)
}

/// Writes the leaderboard as JSON alone.
pub fn save_json(file: &Path, leaderboard: &Leaderboard) -> std::io::Result<()> {
    store::save_with(file, |writer| {
        serde_json::to_writer(&mut *writer, leaderboard)?;
        writeln!(writer)
    })
}

/// Whether `folder` already has this very result, its timing aside.
fn holds(folder: &Path, leaderboard: &Leaderboard) -> bool {
    read(&folder.join(RESULT)).is_ok_and(|saved| saved.has_the_battles_of(leaderboard))
}

/// Moves those of `names` that exist to a new folder under `earlier`, and says so. The caller must
/// hold the folder's [`lock`].
pub fn set_aside<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> anyhow::Result<()> {
    let present: Vec<_> = names.filter(|name| folder.join(name).exists()).collect();
    if present.is_empty() {
        return Ok(());
    }
    let mut places = (1..).map(|number| folder.join("earlier").join(number.to_string()));
    let aside = places.find(|place| !place.exists()).expect("the numbers do not run out");
    fs::create_dir_all(&aside)
        .and_then(|()| present.iter().try_for_each(|name| fs::rename(folder.join(name), aside.join(name))))
        .with_context(|| format!("cannot move the earlier files to {}", aside.display()))?;
    output::note(format!("note: the earlier files are now in {}", aside.display()));
    Ok(())
}
