//! The folder that `--out` fills.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Context;
use serde::Serialize;
use sidestep_agents::store;

use crate::files::{Limit, RESULT, read_text};
use crate::output;
use crate::pages::INDEX;
use crate::tables::Medium;

const CSV: &str = "leaderboard.csv";
const MARKDOWN: &str = "leaderboard.md";
/// Holds the result's recordings and their pages.
pub(super) const REPLAYS: &str = "replays";
/// Holds a folder for each unfinished league.
pub const UNFINISHED: &str = "unfinished";

/// A result in each of the forms that it is printed and saved in.
pub trait Report {
    /// The whole of it, as `--json` prints it.
    fn document(&self) -> &impl Serialize;

    /// Whether a saved document, `json`, has the same battles.
    fn is_saved_as(&self, json: &str) -> bool;

    /// Its tables.
    fn markdown(&self, medium: Medium) -> String;

    /// A row for each agent against each opponent.
    fn csv(&self) -> anyhow::Result<Vec<u8>>;

    /// Its web page, once any files that this links to have been written into `folder`.
    fn page(&self, folder: &Path) -> anyhow::Result<String>;

    /// Saves whatever goes to another folder than that of `--out`.
    fn save_elsewhere(&self) -> anyhow::Result<()> {
        Ok(())
    }
}

/// Makes `folder`, clears it of half-written files, and tries that it can be locked and written to.
pub fn check(folder: &Path) -> anyhow::Result<()> {
    let _lock = lock(folder)?;
    let leagues =
        folder.join(UNFINISHED).read_dir().into_iter().flatten().flatten().map(|place| place.path());
    for place in leagues.chain([folder.into()]) {
        store::sweep(&place);
        store::sweep(&place.join(REPLAYS));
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

/// Writes `report` in every form. A different result that is there is set aside first.
pub(super) fn save(folder: &Path, report: &impl Report) -> anyhow::Result<()> {
    let _lock = lock(folder)?;
    let file = folder.join(RESULT);
    if !read_text(&file, Limit::RESULT).is_ok_and(|saved| report.is_saved_as(&saved)) {
        set_aside(
            folder,
            [RESULT, CSV, MARKDOWN, INDEX].into_iter().chain(file.exists().then_some(REPLAYS)),
        )?;
    }
    save_json(&file, report.document())?;
    store::save(&folder.join(CSV), &report.csv()?)?;
    store::save(&folder.join(MARKDOWN), (report.markdown(Medium::File) + "\n").as_bytes())?;
    Ok(store::save(&folder.join(INDEX), report.page(folder)?.as_bytes())?)
}

/// Writes a `document` as one line of JSON.
pub(super) fn save_json(file: &Path, document: &impl Serialize) -> std::io::Result<()> {
    store::save_with(file, |writer| {
        serde_json::to_writer(&mut *writer, document)?;
        writeln!(writer)
    })
}

/// Moves those of `names` that exist to a new folder under `earlier`, and says so. The caller must
/// hold the folder's [`lock`].
pub fn set_aside<'a>(folder: &Path, names: impl Iterator<Item = &'a str>) -> anyhow::Result<()> {
    let present: Vec<_> = names.filter(|name| folder.join(name).exists()).collect();
    if present.is_empty() {
        return Ok(());
    }
    let mut places = (1..).map(|number| folder.join(store::EARLIER).join(number.to_string()));
    let aside = places.find(|place| !place.exists()).expect("the numbers do not run out");
    fs::create_dir_all(&aside)
        .and_then(|()| present.iter().try_for_each(|name| fs::rename(folder.join(name), aside.join(name))))
        .with_context(|| format!("cannot move the earlier files to {}", aside.display()))?;
    output::note(format!("note: the earlier files are now in {}", aside.display()));
    Ok(())
}
