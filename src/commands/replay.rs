//! `sidestep replay`.

use std::path::PathBuf;

use anyhow::ensure;
use sidestep_agents::store;
use sidestep_eval::output;
use sidestep_eval::pages::{self, replay};

#[derive(clap::Args)]
pub struct Args {
    /// A round that `--record` saved, or a real engine's trace (.jsonl or .jsonl.gz)
    file: PathBuf,
    /// The page to write, which needs no server and no network [default: FILE, ending in .html]
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let page = replay::page(&self.file, None)?;
        let unzipped = self.file.with_extension("");
        let stem =
            if unzipped.extension().is_some_and(|ending| ending == "jsonl") { &unzipped } else { &self.file };
        let out = self.html.unwrap_or_else(|| stem.with_extension("html"));
        ensure!(
            pages::may_replace(&out, replay::SIGNATURE),
            "the page would replace {}, which is not a replay's page; give --html another name",
            out.display()
        );
        store::save(&out, page.as_bytes())?;
        output::saved(&out, self.json)
    }
}
