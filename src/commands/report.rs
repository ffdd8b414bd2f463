//! `sidestep report`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use sidestep_agents::league::{Leaderboard, Side};
use sidestep_core::config::Spelling;
use sidestep_robocode::rumble::Results;

use crate::flags::{Limit, read_text};
use crate::league::{OutputFlags, RESULT, UNFINISHED, read_result, replays};
use crate::pages::curves;
use crate::{output, rumble};

#[derive(clap::Args)]
pub struct Args {
    /// Results: JSON files, or folders that `--out` filled
    #[arg(required_unless_present = "curves", value_name = "RESULT")]
    results: Vec<PathBuf>,
    /// Count only the cells against these shooters [default: all]
    #[arg(long, value_name = "X,Y", value_delimiter = ',')]
    shooters: Vec<String>,
    /// A folder that `eval --record` filled, whose rounds the page is to link to; may be repeated
    #[arg(long, value_name = "DIR", requires = "out")]
    replays: Vec<PathBuf>,
    /// Instead, draw the learning curves of a training run into RUN/index.html, or beside a
    /// leaderboard into RUN/curves.html
    #[arg(long, value_name = "RUN", conflicts_with_all = ["results", "shooters", "replays", "out", "rank"])]
    curves: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        if let Some(run) = &self.curves {
            return output::saved(&curves::save(run)?, self.output.json);
        }
        let sources = sources(&self.results)?;
        // A pipe can be read only once.
        let (first, others) = (file_of(&sources[0]), &sources[1..]);
        let text = read_text(&first, Limit::RESULT)?;
        let named = || first.display().to_string();
        if let Some(results) = Results::from_json(&text) {
            return self.merge_rumbles(results.with_context(named)?, others);
        }
        let mut results =
            vec![(sources[0].display().to_string(), Leaderboard::from_json(&text).with_context(named)?)];
        drop(text);
        for path in others {
            results.push((path.display().to_string(), read_result(&file_of(path))?));
        }
        let mut leaderboard = Leaderboard::merge_named(results)?;
        if !self.shooters.is_empty() {
            let shooters = self.shooters(&leaderboard);
            leaderboard = leaderboard.only_against(&shooters)?;
        }
        let named = self.replays.iter().map(|folder| replays::read(folder));
        let own = sources.iter().filter(|_| self.output.out.is_some()).map(|path| replays::of_result(path));
        let recordings = named.chain(own).collect::<anyhow::Result<Vec<_>>>()?.concat();
        self.output.check()?;
        self.output.publish(&leaderboard, &recordings)
    }

    fn merge_rumbles(&self, mut results: Results, others: &[PathBuf]) -> anyhow::Result<()> {
        let is_plain =
            self.shooters.is_empty() && self.replays.is_empty() && self.output.rank == Side::Agents;
        ensure!(is_plain, "a rumble takes none of --shooters, --replays and --rank");
        for path in others {
            let other = rumble::read(&file_of(path))?.context("it is not a rumble's result, and another is");
            other
                .and_then(|other| results.merge(other))
                .with_context(|| format!("cannot merge {}", path.display()))?;
        }
        rumble::publish(&results, self.output.out.as_deref(), self.output.json)
    }

    /// The names of `--shooters`. As in `eval`, a comma may also stand between two options of one.
    fn shooters(&self, leaderboard: &Leaderboard) -> Vec<String> {
        let mut pieces: Vec<_> = self.shooters.iter().map(|piece| piece.trim()).collect();
        if pieces.iter().any(|piece| !piece.is_empty()) {
            pieces.retain(|piece| !piece.is_empty());
        }
        let begins_a_name =
            |text: &str| leaderboard.cells().iter().any(|cell| cell.shooter.starts_with(text));
        Spelling::split_list(pieces, begins_a_name)
    }
}

/// The results that `paths` name, the earliest saved first, whatever order they were given in.
fn sources(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut sources = Vec::new();
    for path in paths {
        for source in unfinished_in(path).unwrap_or_else(|| vec![path.clone()]) {
            let file = file_of(&source);
            let saved = fs::metadata(&file).and_then(|metadata| metadata.modified());
            let saved = saved.with_context(|| format!("cannot read {}", file.display()))?;
            // A file system's clock ticks coarsely. Within a tick, `9.json` comes before `10.json`.
            sources.push((saved, source.as_os_str().len(), source));
        }
    }
    sources.sort();
    Ok(sources.into_iter().map(|(.., source)| source).collect())
}

/// What stopped leagues have kept in a folder that has no whole result yet.
fn unfinished_in(folder: &Path) -> Option<Vec<PathBuf>> {
    let places = folder.join(UNFINISHED).read_dir().ok()?.flatten().map(|place| place.path());
    let places: Vec<_> = places.filter(|place| place.join(RESULT).exists()).collect();
    if places.is_empty() || folder.join(RESULT).exists() {
        return None;
    }
    output::note(format!("note: the league in {} is unfinished", folder.display()));
    Some(places)
}

fn file_of(source: &Path) -> PathBuf {
    if source.is_dir() { source.join(RESULT) } else { source.into() }
}
