//! `sidestep report`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use sidestep_agents::league::Leaderboard;

use crate::flags::{Limit, read_text};
use crate::league::{OutputFlags, RESULT, replays};
use crate::output;
use crate::pages::curves;

#[derive(clap::Args)]
pub struct Args {
    /// Results: JSON files, or folders that `--out` filled
    #[arg(required_unless_present = "curves", value_name = "RESULT")]
    results: Vec<PathBuf>,
    /// A folder that `eval --record` filled, whose rounds the page is to link to; may be repeated
    #[arg(long, value_name = "DIR", requires = "out")]
    replays: Vec<PathBuf>,
    /// Instead, draw the learning curves of a training run into RUN/index.html
    #[arg(long, value_name = "RUN", conflicts_with_all = ["results", "replays", "out"])]
    curves: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        if let Some(run) = &self.curves {
            return output::saved(&curves::save(run)?, self.output.json);
        }
        let results = self.results.iter().map(|path| read(path)).collect::<anyhow::Result<Vec<_>>>()?;
        let leaderboard = Leaderboard::merge(results)?;
        let named = self.replays.iter().map(|folder| replays::read(folder));
        let own =
            self.results.iter().filter(|_| self.output.out.is_some()).map(|path| replays::of_result(path));
        let recordings = named.chain(own).collect::<anyhow::Result<Vec<_>>>()?.concat();
        self.output.check()?;
        self.output.publish(&leaderboard, &recordings)
    }
}

fn read(path: &Path) -> anyhow::Result<Leaderboard> {
    let file = if path.is_dir() { path.join(RESULT) } else { path.into() };
    Leaderboard::from_json(&read_text(&file, Limit::RESULT)?).with_context(|| file.display().to_string())
}
