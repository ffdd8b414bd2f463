//! `sidestep verify`: replays traces through the rules, and scores the shot detector on them.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use rayon::prelude::*;
use serde::Serialize;
use sidestep_core::duel::trace::{DetectorScore, Divergence, Trace, Verdict};

use sidestep_eval::files::read_lines;
use sidestep_eval::output;

#[derive(clap::Args)]
pub struct Args {
    /// Traces of either rule set (.jsonl or .jsonl.gz), or folders of them
    #[arg(value_name = "TRACE", required = true)]
    traces: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Summary {
    traces: usize,
    turns: u64,
    max_error: f64,
    diverged: Vec<Diverged>,
    detector: DetectorScore,
}

#[derive(Serialize)]
struct Diverged {
    trace: String,
    #[serde(flatten)]
    divergence: Divergence,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut files = Vec::new();
        for path in self.traces {
            if path.is_dir() {
                let found = traces_in(&path).with_context(|| format!("cannot read {}", path.display()))?;
                ensure!(
                    !found.is_empty(),
                    "{} holds no trace; allowed: .jsonl and .jsonl.gz files",
                    path.display()
                );
                files.extend(found);
            } else {
                files.push(path);
            }
        }

        let verdicts: Vec<_> = files.par_iter().map(|file| verify(file)).collect();
        let mut summary = Summary { traces: files.len(), ..Summary::default() };
        for (file, verdict) in files.iter().zip(verdicts) {
            let Verdict { turns, max_error, divergence, detector } = verdict?;
            summary.turns += turns;
            summary.max_error = summary.max_error.max(max_error);
            summary.diverged.extend(
                divergence.map(|divergence| Diverged { trace: file.display().to_string(), divergence }),
            );
            summary.detector += detector;
        }
        if self.json { output::print_json(&summary) } else { summary.print() }?;
        Ok(if summary.diverged.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl Summary {
    fn print(&self) -> anyhow::Result<()> {
        let Self { traces, turns, max_error, diverged, detector } = self;
        for Diverged { trace, divergence } in diverged {
            output::print(format!("{trace} diverges at {divergence}"))?;
        }
        let (diverged, DetectorScore { shots, missed, phantom, wrong_power }) = (diverged.len(), detector);
        output::print(format!(
            "traces: {traces}, turns: {turns}, diverged: {diverged}, largest error: {max_error:.1e}\n\
             detector: {shots} shots, {missed} missed, {phantom} phantom, {wrong_power} with the wrong power"
        ))
    }
}

fn verify(file: &Path) -> anyhow::Result<Verdict> {
    let trace: Trace = read_lines(file)?.parse().with_context(|| file.display().to_string())?;
    ensure!(
        !trace.is_observed(),
        "{} was recorded in the real engine, and has no commands to check; allowed: a trace, or a round of `eval`",
        file.display()
    );
    Ok(trace.verify())
}

/// The traces in `folder` and the folders within it, sorted by path.
fn traces_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.file_type()?.is_dir() {
            files.extend(traces_in(&entry.path())?);
        } else if name.ends_with(".jsonl") || name.ends_with(".jsonl.gz") {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
