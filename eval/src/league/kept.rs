//! How a league's finished battles are kept.
//!
//! What is kept is an ordinary result with its recordings, in a folder that is named by a digest of
//! all that decides the battles. So only the same league finds it again, and `report` can read it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use anyhow::Context;
use serde::Serialize;
use sidestep_agents::league::{Leaderboard, League, Scoresheet, short_digest};
use sidestep_agents::record::Recording;
use sidestep_agents::store;
use sidestep_core::Game;

use super::folder::{self, REPLAYS, UNFINISHED};
use super::{Keeper, OutputFlags, Unfinished, replays};
use crate::files::{Limit, RESULT, read_text};

struct KeptSheet {
    sheet: Arc<Scoresheet>,
    /// The folder of `--out`, or the user's cache.
    root: PathBuf,
    place: PathBuf,
    /// How many battles are in `place`.
    kept: usize,
}

/// Begins `league` on a sheet that has any battles which the same command has kept.
///
/// `players` is all else that decides the battles: the engine, and each player's name with the
/// identity of its code or weights. `tidy` is as in [`Unfinished::begin`].
pub fn begin<G: Game>(
    league: &League<G>,
    players: &impl Serialize,
    output: &OutputFlags,
    tidy: impl FnOnce() + Send + 'static,
) -> anyhow::Result<(Arc<Scoresheet>, Unfinished)> {
    let root = output.folder_for_battles();
    let place = root.join(UNFINISHED).join(key(league, players)?);
    let sheet = Arc::new(earlier(&root, &place)?.unwrap_or_else(|| league.scoresheet()));
    let unfinished =
        Unfinished::begin(KeptSheet { kept: sheet.battles(), sheet: sheet.clone(), root, place }, tidy)?;
    if output.out.is_some() {
        unfinished.keep_as_it_goes();
    }
    Ok((sheet, unfinished))
}

impl Keeper for KeptSheet {
    fn place(&self) -> &Path {
        &self.place
    }

    fn keep(&mut self) -> anyhow::Result<usize> {
        if self.sheet.battles() == self.kept {
            return Ok(self.kept);
        }
        let (result, recordings) = self.sheet.result();
        let _lock = folder::lock(&self.root)?;
        // The recordings go first, so that no kept cell is ever without its own.
        for Recording { name, bytes, .. } in &recordings {
            let file = self.place.join(REPLAYS).join(name);
            if !file.exists() {
                store::save(&file, bytes)?;
            }
        }
        folder::save_json(&self.place.join(RESULT), &result)?;
        self.kept = result.cells().iter().map(|cell| cell.battles.len()).sum();
        Ok(self.kept)
    }

    fn discard(&self) {
        if self.place.exists() {
            let _lock = folder::lock(&self.root);
            // A leftover does no harm, and the outer folder may still hold other leagues.
            let _ = fs::remove_dir_all(&self.place).and_then(|()| fs::remove_dir(self.root.join(UNFINISHED)));
        }
    }
}

/// The sheet that was kept in `place`, if any.
fn earlier(root: &Path, place: &Path) -> anyhow::Result<Option<Scoresheet>> {
    let file = place.join(RESULT);
    // The same league may be ending in another process, which removes what it kept.
    let _lock = file.exists().then(|| folder::lock(root)).transpose()?;
    let read = || {
        let result = Leaderboard::from_json(&read_text(&file, Limit::RESULT)?)?;
        anyhow::Ok(Scoresheet::new(result, replays::of_result(place)?))
    };
    let advice = || format!("cannot carry on from {}; remove it to start afresh", place.display());
    file.exists().then(read).transpose().with_context(advice)
}

/// A short digest of all that decides the battles.
fn key<G: Game>(league: &League<G>, players: &impl Serialize) -> anyhow::Result<String> {
    // Another build may play differently under the same version, as while a dodger is being written.
    let program = store::stamp(&env::current_exe()?)?;
    let fixtures: Vec<_> = league
        .fixtures()
        .iter()
        .map(|fixture| (&fixture.variant, &fixture.shooter, &fixture.config, fixture.seed, fixture.battles))
        .collect();
    Ok(short_digest(&serde_json::to_vec(&(program, G::NAME, fixtures, players))?, 12))
}
