//! `sidestep report`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use sidestep_agents::league::{Leaderboard, Side};
use sidestep_core::config::Spec;
use sidestep_eval::files::{Limit, RESULT, read_text};
use sidestep_eval::league::replays::Rounds;
use sidestep_eval::league::{LeagueReport, OutputFlags, UNFINISHED, replays};
use sidestep_eval::output;
use sidestep_eval::pages::curves;
use sidestep_robocode::rumble::Results;

use crate::rumble::RumbleReport;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("kept").args(["out", "record"]).multiple(true))]
pub struct Args {
    /// Results: JSON files, or folders that `--out` filled
    #[arg(required_unless_present = "curves", value_name = "RESULT")]
    results: Vec<PathBuf>,
    /// Count only the cells against these shooters [default: all]
    #[arg(long, value_name = "X,Y", value_delimiter = ',')]
    shooters: Vec<String>,
    /// A folder that `--record` filled, whose rounds the page is to link to; may be repeated
    #[arg(long, value_name = "DIR", requires = "kept")]
    replays: Vec<PathBuf>,
    /// For the Python package: save the rounds of --replays here, as `eval --record` does
    #[arg(long, hide = true)]
    record: Option<PathBuf>,
    /// Instead, draw the learning curves of a training run into RUN/index.html, or beside a
    /// leaderboard into RUN/curves.html
    #[arg(long, value_name = "RUN", conflicts_with_all = ["results", "shooters", "replays", "out", "rank"])]
    curves: Option<PathBuf>,
    /// Whom to rank: agents, or shooters by how badly the agents do against them
    #[arg(long, value_name = "WHOM", default_value_t)]
    rank: Side,
    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        if let Some(run) = &self.curves {
            return output::saved(&curves::save(run)?, self.output.json);
        }
        let sources = sources(&self.results)?;
        let (mut leagues, mut rumbles) = (Vec::new(), Vec::new());
        for source in &sources {
            let (name, file) = (source.display().to_string(), file_of(source));
            let text = read_text(&file, Limit::RESULT)?;
            let named = || file.display().to_string();
            match Results::from_json(&text) {
                Some(results) => rumbles.push((name, results.with_context(named)?)),
                None => leagues.push((name, Leaderboard::from_json(&text).with_context(named)?)),
            }
        }
        if let Some(((league, _), (rumble, _))) = leagues.first().zip(rumbles.first()) {
            bail!("cannot merge {league}: it is not a rumble's result, and {rumble} is");
        }
        if leagues.is_empty() {
            self.merge_rumbles(rumbles, &sources)
        } else {
            self.merge_leagues(leagues, &sources)
        }
    }

    fn merge_leagues(&self, results: Vec<(String, Leaderboard)>, sources: &[PathBuf]) -> anyhow::Result<()> {
        let players = |result: &Leaderboard| -> BTreeSet<String> {
            result.cells().iter().flat_map(|cell| [&cell.agent, &cell.shooter]).cloned().collect()
        };
        let given = results.iter().flat_map(|(_, result)| players(result)).collect();
        let mut leaderboard = Leaderboard::merge_named(results)?;
        note_new_names(&given, &players(&leaderboard));
        if !self.shooters.is_empty() {
            let shooters = self.shooters(&leaderboard);
            leaderboard = leaderboard.only_against(&shooters)?;
        }
        let rounds = self.rounds(sources)?;
        self.output.check()?;
        self.output.publish(&LeagueReport::new(leaderboard, self.rank, rounds))
    }

    /// Those of `--replays`, and those that the `sources` have.
    fn rounds(&self, sources: &[PathBuf]) -> anyhow::Result<Rounds> {
        let named = self.replays.iter().map(|folder| replays::read(folder));
        let own = sources.iter().filter(|_| self.output.out.is_some()).map(|path| replays::of_result(path));
        let recordings = named.chain(own).collect::<anyhow::Result<Vec<_>>>()?.concat();
        Ok(Rounds { recordings, folder: self.record.clone() })
    }

    fn merge_rumbles(&self, results: Vec<(String, Results)>, sources: &[PathBuf]) -> anyhow::Result<()> {
        let is_plain = self.shooters.is_empty() && self.rank == Side::Agents;
        ensure!(is_plain, "a rumble takes neither --shooters nor --rank");
        let players = |result: &Results| -> BTreeSet<String> {
            result.identities.keys().chain(result.opponent_identities.keys()).cloned().collect()
        };
        let given = results.iter().flat_map(|(_, result)| players(result)).collect();
        let merged = Results::merge(results)?;
        note_new_names(&given, &players(&merged));
        self.output.publish(&RumbleReport::new(&merged, self.rounds(sources)?))
    }

    /// The names of `--shooters`. As in `eval`, a comma may also stand between two options of one.
    fn shooters(&self, leaderboard: &Leaderboard) -> Vec<String> {
        let mut pieces: Vec<_> = self.shooters.iter().map(|piece| piece.trim()).collect();
        if pieces.iter().any(|piece| !piece.is_empty()) {
            pieces.retain(|piece| !piece.is_empty());
        }
        let begins_a_name =
            |text: &str| leaderboard.cells().iter().any(|cell| cell.shooter.starts_with(text));
        Spec::split_list(pieces, begins_a_name)
    }
}

fn note_new_names(given: &BTreeSet<String>, merged: &BTreeSet<String>) {
    let new: Vec<_> = merged.difference(given).map(String::as_str).collect();
    if !new.is_empty() {
        output::note(format!("note: different players had one name, and are now {}", new.join(", ")));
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
