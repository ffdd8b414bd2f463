//! Reading the files that a user names, each within a limit on its size.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use flate2::bufread::MultiGzDecoder;

/// The file of an output folder that holds the whole result. The others are made from it.
pub const RESULT: &str = "leaderboard.json";

/// The first two bytes of every gzip file.
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// The most that one kind of file may hold. Past it, a file is taken for a mistake and is not read.
#[derive(Clone, Copy)]
pub struct Limit {
    kind: &'static str,
    mebibytes: u64,
}

impl Limit {
    /// A config, a suite or a training plan, with room for the text of many maps.
    pub const SETTINGS: Self = Self { kind: "a config or a suite", mebibytes: 16 };
    /// A map. The largest that `sidestep path` takes is 4 MiB.
    pub const MAP: Self = Self { kind: "a map", mebibytes: 8 };
    /// A Moving AI scenario: about a million problems.
    pub const SCENARIO: Self = Self { kind: "a scenario", mebibytes: 64 };
    /// A training run's `metrics.csv`.
    pub const METRICS: Self = Self { kind: "a run's metrics", mebibytes: 256 };
    /// A saved result: about three million battles.
    pub const RESULT: Self = Self { kind: "a result", mebibytes: 512 };
    /// A trace or a recorded round, both before and after it is unzipped.
    pub const TRACE: Self = Self { kind: "a trace or a recording", mebibytes: 512 };

    /// Opens a file, unless its size is already known to be too large.
    fn open(self, path: &Path) -> anyhow::Result<File> {
        let file = File::open(path)?;
        self.check(file.metadata()?.len())?;
        Ok(file)
    }

    /// All of `source`. A pipe or a device has no size, so the reading itself stops at the limit.
    fn read(self, source: impl Read) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        source.take((self.mebibytes << 20) + 1).read_to_end(&mut bytes)?;
        self.check(bytes.len() as u64)?;
        Ok(bytes)
    }

    fn check(self, bytes: u64) -> anyhow::Result<()> {
        let Self { kind, mebibytes } = self;
        ensure!(bytes <= mebibytes << 20, "it is too long for {kind}; allowed: up to {mebibytes} MiB");
        Ok(())
    }
}

/// The bytes of a file that a flag names.
pub fn read_bytes(path: &Path, limit: Limit) -> anyhow::Result<Vec<u8>> {
    let bytes = limit.open(path).and_then(|file| limit.read(file));
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

/// Its text, without any byte-order mark.
pub fn read_text(path: &Path, limit: Limit) -> anyhow::Result<String> {
    let mut text = String::from_utf8(read_bytes(path, limit)?)
        .with_context(|| format!("cannot read {}: it is not text in UTF-8", path.display()))?;
    let mark = text.len() - text.trim_start_matches('\u{feff}').len();
    text.drain(..mark);
    Ok(text)
}

/// The text of a JSON Lines file, gzipped or not.
pub fn read_lines(path: &Path) -> anyhow::Result<String> {
    let read = || {
        let mut file = io::BufReader::new(Limit::TRACE.open(path)?);
        let bytes = if file.fill_buf()?.starts_with(&GZIP) {
            Limit::TRACE.read(MultiGzDecoder::new(file)).map_err(name_a_cut)?
        } else {
            Limit::TRACE.read(file)?
        };
        String::from_utf8(bytes).ok().context("not a trace; allowed: JSON Lines in UTF-8, gzipped or not")
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn name_a_cut(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref().map(io::Error::kind) {
        Some(io::ErrorKind::UnexpectedEof) => anyhow!("the file is cut off"),
        _ => error,
    }
}
