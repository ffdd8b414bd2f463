//! The folder that `--out` fills.

use std::fs;
use std::path::Path;

use anyhow::Context;
use sidestep_agents::league::Leaderboard;
use sidestep_agents::record::Recording;
use sidestep_agents::store;

use super::replays;
use super::tables::{self, Medium};
use crate::flags::{Limit, read_text};
use crate::pages::{INDEX, report};

/// The file that holds the whole result. The others are made from it.
pub const RESULT: &str = "leaderboard.json";

/// Makes `folder`, and tries that it can be written to.
pub fn check(folder: &Path) -> anyhow::Result<()> {
    let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe.map(drop).with_context(|| format!("cannot write to the folder {}", folder.display()))
}

/// Writes the leaderboard in every form, with a replay of each of `recordings` that belongs to it.
pub fn save(folder: &Path, leaderboard: &Leaderboard, recordings: &[Recording]) -> anyhow::Result<()> {
    let files = [
        (RESULT, serde_json::to_string(leaderboard)? + "\n"),
        ("leaderboard.csv", tables::csv(leaderboard)?),
        ("leaderboard.md", tables::markdown(leaderboard, Medium::File)),
    ];
    if !holds(folder, leaderboard) {
        let replays = folder.join(RESULT).exists().then_some(replays::FOLDER);
        set_aside(folder, files.iter().map(|(name, _)| *name).chain([INDEX]).chain(replays))?;
    }
    for (name, text) in files {
        store::save(&folder.join(name), text.as_bytes())?;
    }
    let present = replays::of_result(folder)?;
    let links = replays::publish(folder, leaderboard, recordings.iter().chain(&present))?;
    Ok(store::save(&folder.join(INDEX), report::page(leaderboard, &links)?.as_bytes())?)
}

/// Whether `folder` already has this very result, its timing aside.
fn holds(folder: &Path, leaderboard: &Leaderboard) -> bool {
    let saved = read_text(&folder.join(RESULT), Limit::RESULT)
        .ok()
        .and_then(|text| Leaderboard::from_json(&text).ok());
    saved.is_some_and(|saved| {
        (saved.cells(), &saved.variants, &saved.engine)
            == (leaderboard.cells(), &leaderboard.variants, &leaderboard.engine)
    })
}

/// Moves those of `names` that exist to a new folder under `earlier`, and says so.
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
    eprintln!("note: the earlier files are now in {}", aside.display());
    Ok(())
}
