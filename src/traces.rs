//! Reading traces and recorded rounds from files.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use flate2::bufread::MultiGzDecoder;

/// The most text that one round may have, in bytes.
const LIMIT: u64 = 1 << 29;

/// The text of a JSON Lines file, gzipped or not.
pub fn read_lines(path: &Path) -> anyhow::Result<String> {
    let read = || {
        let mut file = io::BufReader::new(std::fs::File::open(path)?);
        let is_gzipped = io::BufRead::fill_buf(&mut file)?.starts_with(&[0x1f, 0x8b]);
        let source: Box<dyn Read> =
            if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let mut bytes = Vec::new();
        match source.take(LIMIT + 1).read_to_end(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => bail!("the file is cut off"),
            length => {
                ensure!(length? as u64 <= LIMIT, "too long; allowed: up to {} MiB of text", LIMIT >> 20)
            }
        }
        String::from_utf8(bytes).ok().context("not a trace; allowed: JSON Lines in UTF-8, gzipped or not")
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
