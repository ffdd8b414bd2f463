//! `sidestep report`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use sidestep_agents::league::Leaderboard;

use crate::flags::read_text;
use crate::league::{OutputFlags, RESULT};

#[derive(clap::Args)]
pub struct Args {
    /// Results: JSON files, or folders that `--out` filled
    #[arg(required = true, value_name = "RESULT")]
    results: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let results = self.results.iter().map(|path| read(path)).collect::<anyhow::Result<Vec<_>>>()?;
        let leaderboard = Leaderboard::merge(results)?;
        self.output.check()?;
        self.output.publish(&leaderboard)
    }
}

fn read(path: &Path) -> anyhow::Result<Leaderboard> {
    let file = if path.is_dir() { path.join(RESULT) } else { path.into() };
    Leaderboard::from_json(&read_text(&file)?).with_context(|| file.display().to_string())
}
