//! Reading traces and recorded rounds from files.

use std::io::{self, BufRead};
use std::path::Path;

use anyhow::{Context, anyhow};
use flate2::bufread::MultiGzDecoder;

use crate::flags::Limit;

/// The first two bytes of every gzip file.
const GZIP: [u8; 2] = [0x1f, 0x8b];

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
